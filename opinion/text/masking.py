"""Phone and identity numbers are masked before storage. Service lines (12315, 400 numbers) stay readable."""

import re

_NARROW = str.maketrans("０１２３４５６７８９（）－—–＋Ｘｘ\u3000\xa0", "0123456789()---+Xx  ")
_LONG_NUMBER = re.compile(r"[0-9０-９][0-9０-９ \u3000\xa0().（）\-－—–]{5,}[0-9０-９XxＸｘ]")
_BIRTH = r"(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])"
_NOT_AN_AMOUNT = r"(?!\.\d|\ ?(?:元|万|亿|美元|吨|千克|公斤|%))"
# In each form the group is what gets masked; what is left tells the region at most.
_PERSONAL = re.compile(
    rf"""(?<!\d)(?<!0\.)(?<!\d\.(?=\d{{12}}))(?:
        [1-8]\d(\d{{4}}\ ?(?:19|20)\d\d{_BIRTH}\ ?\d{{3}}[\dXx])  # resident identity number
      | (?:(?:00)?86[ -]?)?1[3-9]\d[ -]?(\d{{4}}[ -]?\d{{4}})       # mobile
      | 0(?:10|2\d|[3-9]\d\d)\)?\ ?-{{0,2}}\ ?([1-9]\d{{2,3}}[ -]?\d{{4}})  # landline with its area code
      | 09\d\d[ -]?(\d{{3}}[ -]?\d{{3}})                           # Taiwan mobile
      | (?![48]00)[2-9]\d\d(?:\)\ ?|[.-])([2-9]\d\d[.-]\d{{4}})   # North America
      | (?<=\+)[1-9]\d?([ (-]{{0,2}}\d(?:[ ()-]{{0,2}}\d){{7,11}})  # international
      | (?<=(?<![A-Za-z])[A-Z])([12]\d{{8}})                       # Taiwan identity number
    )(?!\d){_NOT_AN_AMOUNT}""",
    re.VERBOSE | re.ASCII,
)
# Seven or eight digits, or an old identity number, look like any other number unless the text says what they are.
_LABELLED = re.compile(
    r"(?:电话|電話|手机|手機|传真|傳真|身份证|身份證|(?i:tel|phone))(?:号码|號碼|号|號)?(?:是|为|為)?[ :：.]{0,3}"
    rf"([2-9]\d{{2,3}}[ -]?\d{{4}}|[1-8]\d{{14}})(?![\d-]){_NOT_AN_AMOUNT}",
    re.ASCII,
)
_CONTEXT = 12


def mask(text: str) -> str:
    """The text with the digits of such numbers replaced by asterisks. Its length stays the same."""
    pieces: list[str] = []
    done = 0
    for run in _LONG_NUMBER.finditer(text):
        offset = max(run.start() - _CONTEXT, 0)
        window = text[offset : run.end() + 4].translate(_NARROW)
        found = (*_PERSONAL.finditer(window, run.start() - offset), *_LABELLED.finditer(window))
        for start, end in sorted(match.span(match.lastindex or 0) for match in found):
            if offset + start >= done:
                pieces += text[done : offset + start], re.sub(r"\w", "*", text[offset + start : offset + end])
                done = offset + end
    return "".join(pieces) + text[done:] if pieces else text
