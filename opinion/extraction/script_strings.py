"""The string literals of JavaScript and JSON."""

import re
from urllib.parse import unquote

STRING = r"""(?<!\\)(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`)"""
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)


def unescape(text: str) -> str:
    """The value of a JavaScript or JSON string, given without its quotes."""

    def character(found: re.Match[str]) -> str:
        code = found[1] or found[2]
        return chr(int(code, 16)) if code else {"n": "\n", "r": "", "t": " "}.get(found[3], found[3])

    if "\\" in text:
        text = _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unquote(text) if text.startswith(("%3C", "%7B")) else text
