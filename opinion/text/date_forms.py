"""The spellings of dates, times and zones, as patterns."""

import re

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
ZONE_HOURS = {
    "Z": 0,
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "IST": 5.5,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}
ZONES_WITH_SUMMER_TIME = {"ET": "America/New_York", "CT": "America/Chicago", "PT": "America/Los_Angeles"}
UNIT_SECONDS = {
    **dict.fromkeys(["秒", "sec", "second", "s"], 1),
    **dict.fromkeys(["分", "min", "minute", "m"], 60),
    **dict.fromkeys(["小时", "小時", "hr", "hour", "h"], 3600),
    **dict.fromkeys(["天", "日", "day", "d"], 86400),
    **dict.fromkeys(["周", "週", "星期", "week", "w"], 7 * 86400),
    **dict.fromkeys(["月", "month", "mo"], 30 * 86400),
    **dict.fromkeys(["年", "year", "yr", "y"], 365 * 86400),
}
DAYS_BACK = {"今天": 0, "今日": 0, "today": 0, "昨天": 1, "昨日": 1, "yesterday": 1, "前天": 2}
DIGITS = str.maketrans("〇○零ＯO一二两兩三四五六七八九", "0000012223456789")

_YEAR = r"(?:19|20|１９|２０)\d\d"
_MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SHORT_YEAR = r"['’]?\d\d(?= \d\d:)|(?<=-[a-z]{3}-)\d\d(?!:)"  # Before a time, or as Excel writes it: 3-May-26.
_NUMERAL = "[一二两兩三四五六七八九十]{1,3}"
_NUMBER_START = r"(?<![\d.])(?<!\d[-/:])"
_NUMBER_END = r"(?![\d%万亿元岁]|[-/.]\d)"
_FORMS = {
    "ymd": rf"(?<!\d)({_YEAR}) ?[-/.年–－／] ?(\d\d?) ?[-/.月–－／] ?(\d\d?)(?: ?[日号號]|(?!\d)|(?=\d\d:\d\d))",
    "stacked": rf"(?<![\d-])({_YEAR}) (\d\d)/(\d\d)(?![\d/])",  # The year set above the day, as on a calendar leaf.
    "republic": r"民[国國] ?(\d{2,3}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日",
    "numerals": rf"([一二][〇○零ＯO0一二三四五六七八九]{{3}})年({_NUMERAL})月({_NUMERAL})日",
    "year_last": rf"{_NUMBER_START}(\d\d?)([-/.])(\d\d?)[-/.]({_YEAR})(?!\d)",
    "short_year": rf"{_NUMBER_START}(\d\d)(?:[-/](\d\d?)[-/](\d\d?){_NUMBER_END}|年(\d\d?)月(\d\d?)日)",
    "day_month": rf"(?<![\d:])({_DAY})[ -]?(?:of )?({_MONTH})(?:,?[ -]?({_YEAR}|{_SHORT_YEAR})(?!\d))?",
    "month_day": rf"({_MONTH}) ?({_DAY})(?![\d:])(?:(?:,? ?|(?= [\d:]{{8}} ))(?:({_YEAR}|['’]\d\d)(?!\d))?)",
    "yearless": rf"{_NUMBER_START}(?:(\d\d?) ?月 ?(\d\d?) ?[日号號]"
    rf"|(\d\d|\d(?=[-/]\d\d? \d\d?:))[-/](\d\d?(?= \d\d?:)|\d\d){_NUMBER_END})",
    "ago": rf"(\d{{1,3}}|半|{_NUMERAL}|\ban?) ?[个個]?({'|'.join(UNIT_SECONDS)})(?:[钟鐘]?[之以]?前|s? ago\b)",
    "named_day": r"(昨天|前天|\byesterday\b|(?:今天|[今昨]日|\btoday)(?=,? ?(?:at |[上下]午)? ?\d\d?:\d\d|$))",
    "just_now": r"(刚刚|剛剛|\bjust now)(?![^\s|·])",
}
_WORDED = ("day_month", "month_day", "ago", "named_day", "just_now", "republic", "numerals")
ANY_FORM = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()), re.IGNORECASE)
# Trying every form at every character is slow, and most texts can hold only those that begin with a digit.
NUMERIC = re.compile(
    r"(?=\d)(?:" + "|".join(f"(?P<{n}>{form})" for n, form in _FORMS.items() if n not in _WORDED) + ")"
)
NUMERIC_HINT = re.compile(r"\d ?[-/.年月–－／] ?\d")
WORD_HINT = re.compile(rf"前(?<![当目]前)|昨|今|刚|剛|民[国國]|年[一二三四五六七八九十]|ago|day|now|{'|'.join(MONTHS)}")
TIME = re.compile(
    r"(?:[\sT,|·@_-]|at|[(（]?(?:星期|周|週)[一二三四五六日天][)）]?){0,6}(?P<part>[上中下]午|凌晨|早上|晚上)? ?"
    r"(?P<hour>[012]?\d)[:：时時点](?P<minute>[0-5]\d)(?:[:：分](?P<second>[0-5]\d)(?:\.\d+)?秒?|分)?"
    r"(?: ?(?P<half>[AaPp])\.?[Mm]\b\.?)?"
    rf"(?: ?(?:GMT|UTC)?(?P<offset>(?:[+-](?:0\d|1[0-4]):?(?:00|30|45)|\+[01]?\d|(?<=[TC])-[01]?\d)(?![\d:]))"
    rf"| ?(?P<zone>{'|'.join([*ZONE_HOURS, *ZONES_WITH_SUMMER_TIME])})\b)?(?: (?P<year>{_YEAR})$)?"
)
HOUR_RANGE = re.compile(r"[^T\d]*\d+:\d\d ?-\d+:\d\d")  # 10:00-12:00 names no zone.
COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(Z)?)?")
EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
URL_DATE = re.compile(
    rf"(?<![\da-f])({_YEAR})[-/_](\d\d?)[-/_](\d\d?)(?![\da-z])"
    rf"|/({_YEAR})[-/_](\d\d)(\d\d)(?=[/_-])|/({_YEAR})(\d\d)[-/](\d\d)(?=/)"
    rf"|(?:[/_-]|/[a-z]|date=)({_YEAR})(\d\d)(\d\d)(?=[/_-])"
)
