"""What a box is for, going by its tag, its names and what it holds."""

import re
from enum import Enum
from functools import lru_cache

from opinion.extraction.layout import Box, Line
from opinion.extraction.markup import AD_LABELS, hides


class Role(Enum):
    PLAIN = "plain"
    CONTENT = "content"
    TITLE = "title"
    CAPTION = "caption"
    COMMENTS = "comments"
    FURNITURE = "furniture"
    HIDDEN = "hidden"


ASIDE = (Role.COMMENTS, Role.FURNITURE, Role.HIDDEN)

_LONG_TEXT = 450
_TAG_ROLES = {
    **dict.fromkeys(["aside", "dialog", "footer", "marquee", "menu", "nav"], Role.FURNITURE),
    "figcaption": Role.CAPTION,
    "article": Role.CONTENT,
}
_LANDMARKS = frozenset({"alertdialog", "complementary", "contentinfo", "dialog", "navigation", "tooltip"})
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "dn", "none", "visually-hidden", "sr-only"})
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Names that describe a state or a style, not the box: has-sidebar, comments-open, margin-bottom.
_MODIFIER = re.compile(
    r"(?:^|[-_])(?:has|with|no|margin|padding|border|align)[-_]|^(?:is|tag|category|topic|format)-"
    r"|[-_](?:open|enabled|free|layout)$"
)
_NAME_ROLES = {
    Role.COMMENTS: "comment comments pinglun liuyan disqus cmt reply replies discuss",
    Role.FURNITURE: (
        "ad ads advert advertisement banquan bio breadcrumb breadcrumbs byline carousel consent cookie copyright"
        " crumb crumbs cta dialog diaocha disclaimer ewm foot footer gallery gg guanggao login menu mianze modal"
        " nav navbar newsletter outbrain pager pagination player poll popover popular popup promo qr qrcode rank"
        " ranking recommend recommended recommendations relate related share sharing shengming side sidebar signup"
        " slideshow social sponsor sponsored statement subscribe subscription survey taboola tags tool toolbar"
        " tools tooltip trending tuijian vote xiangguan"
    ),
    Role.CAPTION: "caption credit credits",
    Role.TITLE: "title headline biaoti tit bt subject",
    Role.CONTENT: "content article zhengwen editor zoom text txt body entry story post detail zw nr",
}
_ROLE_OF_WORD = {word: role for role, words in _NAME_ROLES.items() for word in words.split()}
_STEM = re.compile(r"comment(?!ar)|footer|copyright|sidebar|related|recommend|breadcrumb|share|title|content|article")
_FURNITURE_NAME = re.compile(
    r"^(?:ft|bottom)$|author[-_]*(?:info|box|desc|profile)|about[-_]?author|read[-_]?next", re.IGNORECASE
)
_CARD_LABEL = re.compile(r"索\s?引\s?号|[发發][布文]机[构关]|(?:成文|发布|发文|公开)日期|发文字号|主题分类|公开方式")


def role_of(box: Box, lines: list[Line]) -> Role:
    """`lines` are those of the whole page."""
    tag, attributes = box.tag, dict(box.element.items())
    if "hidden" in attributes or ("style" in attributes and hides(attributes["style"])):
        return Role.HIDDEN
    if attributes.get("role") in _LANDMARKS or (tag in ("form", "table") and _is_poll_or_card(box, lines)):
        return Role.FURNITURE
    if tag in ("div", "section", "form") and box.end - box.start <= 4 and _is_advertisement(box, lines):
        return Role.FURNITURE
    role = _named_role(tag, attributes.get("class"), attributes.get("id"))
    return Role.PLAIN if role is Role.FURNITURE and _is_long_text(box, lines) else role


@lru_cache(maxsize=4096)
def _named_role(tag: str, classes: str | None, identifier: str | None) -> Role:
    by_tag = _TAG_ROLES.get(tag, Role.PLAIN)
    if by_tag is Role.FURNITURE or not (classes or identifier) or tag in ("body", "html"):
        return by_tag
    if classes and _HIDING_CLASSES.intersection(classes.split()) and ":" not in classes and "-block" not in classes:
        return Role.HIDDEN  # Unless another class shows it on some screens.
    roles = {role for name in f"{classes or ''} {identifier or ''}".split() for role in _roles_in(name)}
    return next((role for role in _NAME_ROLES if role in roles), by_tag)


@lru_cache(maxsize=8192)
def _roles_in(name: str) -> tuple[Role | None, ...]:
    if _MODIFIER.search(name):
        return ()
    if _FURNITURE_NAME.search(name):
        return (Role.FURNITURE,)
    words = [word.lower() for word in _WORDS.findall(name)]
    if len(words) > 3:  # In a long name, such as postSidebarOrientationLeft, only the ends say what it is.
        words = [*words[:1], *words[-2:]]
    return tuple(map(_ROLE_OF_WORD.get, words + _STEM.findall(" ".join(words))))


def _is_poll_or_card(box: Box, lines: list[Line]) -> bool:
    """A readers' poll, or the table of index number, issuer and dates above a government document."""
    if box.end - box.start > 60:
        return False
    if box.tag == "form":
        return any(field.get("type") == "radio" for field in box.element.iter("input"))
    own = lines[box.start : box.end]
    labels = sum(line.size < 30 and _CARD_LABEL.search(line.text) is not None for line in own)
    return labels > 2 and not any("。" in line.text for line in own)


def _is_advertisement(box: Box, lines: list[Line]) -> bool:
    """A small box that is labelled as one, or asks for a mail address."""
    own = lines[box.start : box.end]
    if own and (own[0].pieces[0].strip() in AD_LABELS or own[-1].pieces[-1].strip() in AD_LABELS):
        return len(own) < 3 or any(line.linked for line in own)
    return any(field.get("type") == "email" for field in box.element.iter("input"))


def _is_long_text(box: Box, lines: list[Line]) -> bool:
    """A misleading name, or a box that was never closed, does not make furniture of many paragraphs."""
    if box.tag not in ("article", "div", "section") or box.end - box.start < 3:
        return False
    own = lines[box.start : box.end]
    told = [line for line in own if line.size > 25 and line.linked < 0.3 and line.box.tag == "p"]
    if sum(line.size for line in told) < _LONG_TEXT:
        return False
    links = sum(line.linked > 0.5 for line in own)
    return links * 2 < len(told) or sum(line.size for line in told if line.box.parent is box) > _LONG_TEXT
