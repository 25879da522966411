"""Whether a page's text is one article, or only the small print of a list of others."""

import re

from opinion.extraction.articles.body import Core
from opinion.extraction.articles.cues import is_prose
from opinion.extraction.articles.headline import Headline, elements_below
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.teasers import is_headline_link, is_led_by_link, row_around
from opinion.extraction.layout import Box

_SERVICE_TITLE = re.compile(
    r"[关關][于於](?:我[们們]|本[站网])|[联聯][系絡繫](?:我[们們]|方式)|(?:版权|法律|免责|网站|隐私)(?:声明|政策|条款|保护)|广告(?:服务|合作|刊例)|[网網]站地[图圖]"
    r"|(?:用户|服务|使用)(?:协议|条款)|帮助中心|友情链接|加入我们|意见反馈"
    r"|about(?: us)?|contact(?: us)?|privacy(?: policy| notice)?"
    r"|terms (?:of (?:use|service)|and conditions)|cookie policy|site ?map",
    re.IGNORECASE,
)
_FRONT_PAGE = re.compile(r"https?://[^/]+/?(?:(?:index|default)\.\w+)?")
_MANY_STORIES = 20


def is_service_page(title: str) -> bool:
    return _SERVICE_TITLE.fullmatch(title) is not None


def count_stories(outline: Outline) -> int:
    """Links to other stories, outside sidebars and menus."""
    return sum(is_headline_link(line) and not outline.aside(line.box) for line in outline.lines)


def lists_stories(outline: Outline) -> bool:
    links = [line for line in outline.lines if is_headline_link(line)]
    main = sum(not (aside := outline.aside(line.box)) or _is_most_of_page(outline, aside) for line in links)
    return main >= 2 or len(links) >= _MANY_STORIES


def is_teaser(outline: Outline, core: Core, headline: Headline | None) -> bool:
    """Whether the best text is a summary under a linked headline, among others like it."""
    lines = outline.lines
    own = range(headline.start, headline.end) if headline and lines[headline.start].linked < 0.5 else range(0)
    prose = [index for index in range(core.first, core.last + 1) if is_prose(lines[index])] or [core.last]
    is_channel = headline is None or len(headline.text.encode()) < 40
    introduces = (
        is_channel and core.weight < 100 and any(row_around(line, core.first) for line in lines[core.last + 1 :][:1])
    )
    sample = prose[:: len(prose) // 4 + 1]
    if introduces or (core.weight < 400 * len(prose) and all(row_around(lines[index], None) for index in sample)):
        return True
    led = sum(is_led_by_link(lines, index, own) for index in prose)
    if len(prose) >= 3:
        return led >= 0.6 * len(prose)
    if not led or core.weight > 400:
        return False
    around = range(max(core.first - 14, 0), min(core.last + 14, len(lines)))
    alike = [i for i in around if _same_kind(lines[i].box, lines[prose[0]].box) and lines[i].linked < 0.6]
    return sum(is_led_by_link(lines, index, own) for index in alike) >= 2


def shows_only_pictures(outline: Outline, headline: Headline | None) -> bool:
    if headline is None or not headline.agrees or len(headline.text.encode()) < 27:
        return False
    images = (image for below in elements_below(outline, headline) for image in below.iter("img"))
    return any(next(image.iterancestors("a"), None) is None for image in images)


def stands_alone(outline: Outline, headline: Headline | None, text: list[int]) -> bool:
    """Whether a text with no dateline is weighty enough, beside the page's links, to be what the page is for."""
    lines = outline.lines
    size = sum(lines[index].size for index in text if lines[index].linked < 0.6)
    prose = sum(lines[index].size for index in text if is_prose(lines[index]))
    if prose >= 400:
        return True
    front = _FRONT_PAGE.fullmatch(outline.page.url)
    stories = count_stories(outline)
    if headline is None or not text or headline.start > text[0]:
        return prose >= 60 + 15 * stories
    if headline.agrees and prose >= 150 and len(headline.text) > 9:
        return True
    if sum(map(is_headline_link, lines[headline.end : text[0]])) > 2:
        return prose >= 150 + 5 * stories
    if len(headline.text.encode()) < 21 or front:  # As short as a channel's name.
        return prose >= 40 + 12 * stories
    return size >= 15


def _same_kind(one: Box, other: Box) -> bool:
    return one.tag == other.tag and one.element.get("class") == other.element.get("class")


def _is_most_of_page(outline: Outline, box: Box) -> bool:
    return (box.end - box.start) * 2 > len(outline.lines)
