"""What a link is, going by its words and the form of its address."""

import re
from collections import Counter
from datetime import datetime

from opinion.model import Link, Reason
from opinion.scoring.leads import Role

LONGEST_URL = 2000
_MOST_PARAMETERS = 12
_HAN = re.compile(r"[\u3400-\u9fff]")
_ADDRESS = re.compile(r"[a-z]+://[^/?#]*([^?#]*)\??([^#]*)", re.IGNORECASE)
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|bmp|ico|tiff?|css|js|mp[34]|m4a|wav|avi|mov|flv|wmv|swf|m3u8|zip|rar|7z|gz|tar|exe"
    r"|apk|ipa|dmg|msi|iso|ttf|woff2?|pptx?|doc|wps|ofd|xml|rss|ics)$",
    re.IGNORECASE,
)
_SERVICE_WORDS = re.compile(
    r"关于(?:我们|本[站网])|联系(?:我们|方式)|广告|版权|招聘|诚聘|帮助|客户端|反馈|登[录陆]|注册|免责|隐私|法律声明|网站地图"
    r"|友情链接|设为首页|收藏|下载|打印|分享|订阅|邮箱|繁体|无障碍|手机版|ICP|公网安备|许可证|^搜索$"
    r"|\b(?:about(?: us)?$|contact|advertis|privacy|terms|cookie|log ?(?:in|out)|sign ?(?:in|up|out)|register|subscri"
    r"|careers|jobs|help$|sitemap|donate|share|print|accessibility)",
    re.IGNORECASE,
)
_SERVICE_PATH = re.compile(
    r"/(?:about(?:us)?|contact(?:us)?|help|log(?:in|out)|sign(?:in|up)|register|passport|account|cart|share|print"
    r"|members?|users?|authors?|profile|people|u|wp-admin|wp-login)(?:[/.]|$)",
    re.IGNORECASE,
)
_STEP = re.compile(  # Pagers and calendars: only the one link to the next page is of use.
    r"[\d\s\[\]/.年月日第页-]+|[上下前后]一?[页月年周日期]|[尾末]页|[<>«»‹›]+"
    r"|prev(?:ious)?(?: \w+)?|next(?: \w+)?|last|first",
    re.IGNORECASE,
)
_SERIAL = re.compile(r"\d{5,}|(?=[a-f]*\d)[\da-f]{6,}|(?:[a-z\d]+-){4}", re.IGNORECASE)
_POINTER = re.compile(r"\W*(?:详[细情见]|全文|阅读|查看|点击|read|continue|details?\b|full story)", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_FOLDER = re.compile(r"(?:/[a-z][a-z_-]*(?=/))+", re.IGNORECASE)


def split(url: str) -> tuple[str, str]:
    """The path and the query."""
    found = _ADDRESS.match(url)
    return (found[1], found[2]) if found else ("", "")


def is_headline(text: str) -> bool:
    return len(text) >= (7 if _HAN.search(text) else 24)


def role_of(link: Link, dated: datetime | None) -> Role:
    path, query = split(link.url)
    if path in ("", "/", "/index.html", "/index.htm", "/index.shtml") and not query:
        return Role.HOME
    numbered = dated is not None or _SERIAL.search(path + query) is not None
    if is_headline(link.context or link.anchor) and (numbered or not path.endswith("/") or len(link.anchor) > 12):
        return Role.HEADLINE
    if numbered and (not link.anchor or link.published or _POINTER.match(link.anchor)):
        return Role.BARE
    return Role.CHANNEL


def reason_by_form(link: Link, role: Role) -> Reason | None:
    """Why a link is of no use, whatever the topic."""
    path, query = split(link.url)
    if _FILE.search(path):
        return Reason.NOT_A_PAGE
    if len(link.url) > LONGEST_URL or query.count("&") >= _MOST_PARAMETERS or _repeats_itself(path):
        return Reason.TRAP
    if role is Role.CHANNEL and _STEP.fullmatch(link.anchor):
        return Reason.TRAP
    if role in (Role.CHANNEL, Role.HOME) and (_SERVICE_WORDS.search(link.anchor) or _SERVICE_PATH.search(path)):
        return Reason.OFF_TOPIC
    return None


def _repeats_itself(path: str) -> bool:
    """Relative links on a page that answers to every address breed /a/b/a/b/a/b."""
    folders = [name for name in path.split("/") if name and not name.isdigit()]
    return len(folders) > 3 and max(Counter(folders).values()) > 2


def folder_of(url: str) -> str:
    """The leading folders that are words, which usually name a channel; empty if there are none."""
    found = _FOLDER.match(split(url)[0])
    return found[0] if found else ""


def pattern_of(url: str) -> str:
    """What the addresses that one script or calendar makes have in common."""
    path, query = split(url)
    return _DIGITS.sub("0", path) + "?" * bool(query)
