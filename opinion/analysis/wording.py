"""What a story's wording says of its kind, its gravity and its tone. The words are in `cues.toml`."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files

from opinion.analysis.passages import Passages
from opinion.text.language import is_english
from opinion.text.matching import TermMatcher

# How grave a story is. Each step up is an escalation.
ROUTINE, SERIOUS, CASUALTIES, DEATHS = range(4)

_HEADLINE = 3  # A cue in the headline counts as this many in the opening.
_LEAD = 200  # Characters in which a report gives its toll.
_BAD = ("harm", "wrongdoing", "prosecution", "failure", "recall")
_DENIED = re.compile(
    r"(?:(?<!毫)无(?![锡证照良])|未(?![成来经按])|没有|并非|不存在|不会|不含|预防|防止|防范|严防|严禁|杜绝|避免|防治|零|防)"
    r"(?:人员?|发现|发生|出现|造成|导致|检出|接到|收到|任何|一[例人起]|重大|群体性|食物|食品安全|学生|的|和|或|及|、){0,4}$"
    r"|\b(?:no|not|never|without|nobody|zero|prevent\w*|avoid\w*|free (?:of|from)) (?:[\w-]+ ){0,3}$"
)
_HYPOTHETICAL = re.compile(
    r"演练|演习|模拟|预案|培训|如何|怎么办|怎样|哪些|当心|科普|提示|提醒|建议|周年|每年|每天有|死亡率"
    r"|十大|盘点|回顾|典型案例"
    r"|\b(?:drill|how to|tips|anniversary|each year|every year)\b"
)
_RUNNING_TOTALS = re.compile("确诊|累计|新增")
_REPORTING = re.compile(
    r"记者|通报|报道|\d月\d+日|近日|日前|昨日|官方|回应|监管|消费者|\b(?:officials?|reports?|said)\b"
)
_NUMBER = r"(?:\d[\d,]*|[一二两三四五六七八九十百千万数多上几]+)[余多]?"
_PEOPLE = rf"{_NUMBER}(?:[人名位例]|个?(?:学生|孩子|儿童|幼儿|师生|工人|村民|游客))[^,。;!?\n\d]{{0,14}}?"
_COUNTED = r"\b(?:\d[\d,]*|one|two|three|four|five|six|seven|eight|nine|ten|dozens|scores|hundreds|thousands)\b"
_NO_TOLL = re.compile("[未没]|无(?!效)|^0|社会性|可能|或将")
_BYGONE = re.compile(r"曾|去年|每年|年前|年以来|\b(?:last year|years ago|a year|annually)\b")
_TOLLS = {
    DEATHS: re.compile(
        rf"{_PEOPLE}(?:死亡|身亡|丧生|遇难|罹难)|{_NUMBER}死{_NUMBER}伤|致{_NUMBER}死|(?:中毒|不治|抢救无效|坠楼|溺水|不幸|用后)(?:身亡|死亡)"
        rf"|中毒致死|死亡{_NUMBER}人|{_COUNTED} (?:[\w-]+ ){{0,3}}(?:dead|died|die|killed|deaths?)\b"
        rf"|\bkill(?:s|ed|ing)? (?:at least )?{_COUNTED}|\bdeath toll\b|\b(?:dies|died) (?:after|from|of)\b"
    ),
    CASUALTIES: re.compile(
        rf"{_PEOPLE}(?:中毒|送医|就医|住院|入院|送往医院|受伤|重伤|伤亡|失联|呕吐|腹泻|上吐下泻)|集体(?:食物)?(?:中毒|呕吐|腹泻)|群体性?中毒"
        rf"|{_COUNTED} (?:[\w-]+ ){{0,4}}(?:hospitali[sz]ed|sickened|injured|poisoned|ill|sick)\b"
        rf"|\b(?:sicken|injure|hospitali[sz]e)(?:s|d|ed)? (?:at least )?{_COUNTED}"
    ),
}


@cache
def _cues() -> tuple[TermMatcher, dict[str, list[str]]]:
    kinds: dict[str, list[str]] = {}
    for kind, table in tomllib.loads(files("opinion.analysis").joinpath("cues.toml").read_text("utf-8")).items():
        for word in table["words"].split():
            kinds.setdefault(word.replace("_", " "), []).append(kind)
    return TermMatcher(kinds), kinds


def _is_denied(text: str, start: int) -> bool:
    """Whether the words just before say that it did not happen: 未发现超标, no one was injured."""
    return bool(_DENIED.search(text, max(start - (40 if text[start].isascii() else 12), 0), start))


class Wording:
    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._found: dict[str, dict[str, int]] = {}
        matcher, kinds = _cues()
        for text, weight in ((passages.opening, 1), (passages.headline, _HEADLINE if passages.titled else 2)):
            for index, start, _ in matcher.find(text):
                word = matcher.terms[index]
                for kind in kinds[word]:
                    if kind in ("rebuttal", "policy", "inspection") or not _is_denied(text, start):
                        self._found.setdefault(kind, {})[word] = weight
        self._is_hypothetical = bool(_HYPOTHETICAL.search(passages.headline))
        self.toll = ("", ROUTINE) if self._is_hypothetical else self._toll()
        self.genre = self._genre()

    def strength(self, *kinds: str) -> float:
        """Cues in the headline count in full; those of the opening count for less and less."""
        weights = list(self._weights(*kinds).values())
        return float(sum(weight for weight in weights if weight > 1) + weights.count(1) ** 0.7)

    def _weights(self, *kinds: str) -> dict[str, int]:
        return {word: weight for kind in kinds for word, weight in self._found.get(kind, {}).items()}

    def _toll(self) -> tuple[str, int]:
        opening = self._passages.opening
        text = f"{self._passages.headline}\n{opening[: _LEAD * 3 if is_english(opening) else _LEAD]}"
        for gravity, pattern in _TOLLS.items():
            for found in pattern.finditer(text):
                sentence = re.split("[。!?\n]", text[: found.end()])[-1]
                if not (_NO_TOLL.search(found[0]) or _BYGONE.search(sentence) or _is_denied(text, found.start())):
                    return found[0], gravity
        return "", ROUTINE

    def _genre(self) -> str:
        if self.strength("rebuttal") >= 2:
            return "rebuttal"
        trouble = self.strength("harm", "wrongdoing", "prosecution") + 3 * bool(self.toll[1])
        notice = self.strength("inspection", "recall")
        failure = self.strength("failure")
        scores = {
            "inspection": 1.5 * notice + failure if notice else 0.8 * failure * (not self._is_hypothetical),
            "incident": 0 if self._is_hypothetical else trouble + 0.5 * failure,
            "policy": 1.2 * self.strength("policy"),
            "promotion": 1.2 * self.strength("promotion"),
        }
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] >= 2 else "other"

    def gravity(self, serious_terms: Collection[str]) -> tuple[int, str]:
        """How grave it is, and the words that show it. `serious_terms` are the topic's own, named in the story."""
        if self.genre not in ("incident", "inspection") or self.tone() != "negative":
            return ROUTINE, ""
        if self.toll[1]:
            return self.toll[1], self.toll[0]
        # In a post, 爽到爆炸 is a figure of speech.
        is_literal = self._passages.titled or len(self._weights(*_BAD)) > 1
        headline = self._weights("recall", "grave_harm") if is_literal else self._weights("recall")
        evidence = [word for word, weight in headline.items() if weight > 1]
        evidence += self._found.get("prosecution", ()) if self.genre == "incident" else ()
        evidence += serious_terms if self._weights(*_BAD) else ()
        evidence = [word for word in dict.fromkeys(evidence) if not any(word in other != word for other in evidence)]
        return (SERIOUS, ", ".join(evidence[:3])) if evidence else (ROUTINE, "")

    def tone(self) -> str:
        """Whether the news is good or bad for its subject, however calmly it is told."""
        bad = self.strength(*_BAD) + 0.7 * self.strength("worry") + 3 * bool(self.toll[1])
        good = self.strength("praise")
        if self.genre in ("policy", "rebuttal") or self._is_hypothetical:
            bad, good = bad / 2, good / 2  # Rules and advice name the ills that they are against.
        elif self.genre == "promotion":
            bad, good = bad / 2, good + 1
        if bad >= 1.5 and bad >= 0.8 * good:
            return "negative"
        return "positive" if good >= 2.5 and good > 1.5 * bad else "neutral"

    def reports_trouble(self) -> bool:
        """Whether a post, however calm, tells of a particular incident, failed test or recall."""
        opening = self._passages.opening
        if self.tone() != "negative" or _RUNNING_TOTALS.search(opening):
            return False
        is_report = _REPORTING.search(opening) and self._weights("wrongdoing", "prosecution", "failure")
        return bool(is_report or self.gravity(())[0] or self.strength("failure") >= 2 or self.strength(*_BAD) > 3)
