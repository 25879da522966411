"""The hazards, products and organisations that a document names."""

import re
from collections import Counter
from collections.abc import Iterable

from opinion.text.segment import segmenter
from opinion.topics.topic import Topic

KINDS = {"hazard": "hazards", "product": "products", "organisation": "organisations"}

_MOST = 8
_LONGEST_NAME = 24
_ENDING = re.compile(
    r"(?:股份|集团|控股)*有限(?:责任)?公司|集团(?!化|军)|大学(?![生城])|学院|[中小]学(?![生校])|幼儿园|医院|研究[院所]|协会|委员会|消保委"
    r"|(?:管理|监管|监督|市监|教育|公安|环境|气象|农村|卫生|海关|质检)(?:总局|总署|[局厅部](?![门分长署]))|卫健委|疾控中心|食品厂"
)
_ENGLISH = re.compile(
    r"\b(?:[A-Z][\w&'’-]+ (?:(?:and|&|of|for) )?){1,5}"
    r"(?:Inc|Ltd|LLC|Corp|Corporation|Company|Co|Group|Foods|Farms|University|College|Institute|Hospital|Agency"
    r"|Administration|Authority|Commission|Organi[sz]ation|Association|Council)\b"
    r"|\b(?:University|Ministry|Department) of(?: [A-Z][a-z]+){1,3}"
)
_STARTS_A_NAME = ("ns", "nr", "nz", "nt")
_BREAKS_A_NAME = frozenset({"p", "c", "r", "d", "t", "f", "u", "uj", "ul", "uz", "ug", "y", "q"})
_NO_PART_OF_A_NAME = re.compile(
    "标称|标注|生产商?|销售|经销商?|经营|委托|供应商|厂家|涉事|记者|来自|位于|联合|责令|要求|约谈|联系|致电|采访|发现"
    "|显示|通报|发布|获悉|表示|报道|送往|前往|进入|考入|考上|就读|毕业|成立|召开|举办|主办|处罚|查处|检查|调查|包括"
    "|涉及|属于|作为|旗下|知名|校友|[一多][家所]|[某是有到称为等家所一]"
)
_BRACKETS = frozenset("（）()")


def named_entities(topic: Topic, terms: Iterable[str], text: str) -> dict[str, list[str]]:
    """From the topic's terms that the document matched, and the names in its text."""
    named: dict[str, list[str]] = {kind: [] for kind in KINDS.values()}
    named["organisations"] = organisations(text)
    for term in terms:
        kind = KINDS.get(topic.role_of(term) or "")
        is_a_sort = kind == "organisations" and topic.ontology.terms[term].kind != "individual"  # 高校, not 北京大学.
        if kind and not is_a_sort and not any(label in name for name in named[kind] for label in topic.labels_of(term)):
            named[kind].append(term)
    return {kind: names[:_MOST] for kind, names in named.items()}


def organisations(text: str) -> list[str]:
    """Full names, told by their endings; the most often named first."""
    names = Counter(
        found.removeprefix("The ") for found in _ENGLISH.findall(text) if found.count(" ") > found.count("The ")
    )
    for ending in _ENDING.finditer(text):
        if name := _name_ending(text[max(ending.end() - _LONGEST_NAME, 0) : ending.end()], len(ending[0])):
            names[name] += 1
    return [name for name, _ in names.most_common() if not any(name in other != name for other in names)]


def _name_ending(text: str, ending: int) -> str | None:
    """Walk back from the ending to the farthest proper name, stopping at words that no name holds."""
    name, taken = None, ""
    for word, tag in reversed(segmenter().tag(text)):
        if word in _BRACKETS and "有限" in taken and (taken.startswith("有限") or _BRACKETS & set(taken)):
            taken = word + taken  # As in 禾丰食品（上海）有限公司.
            continue
        if len(taken) >= ending and (not word.isalpha() or tag in _BREAKS_A_NAME or _NO_PART_OF_A_NAME.fullmatch(word)):
            break
        taken = word + taken
        is_proper = tag.startswith(_STARTS_A_NAME) or word == "国家" or "有限" in taken
        if is_proper and len(taken) >= ending + 2:
            name = taken
    return name
