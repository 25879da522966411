"""Requests to Weibo with the operator's cookie, and the many ways in which it says no."""

import re
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote, urlencode

from opinion.config import Config
from opinion.sources.posts import credential
from opinion.sources.protocol import Fetch, Fetched, Steps
from opinion.sources.replies import check_status, dig, excerpt, parse_json
from opinion.sources.trouble import SourceFailed, Trouble
from opinion.sources.visit import Visit

DELAY = 10.0
DESKTOP, MOBILE, SEARCH = "https://weibo.com", "https://m.weibo.cn", "https://s.weibo.com"
_LOGIN = re.compile(r"passport\.weibo\.|login\.sina\.|/login")


def weibo_address(config: Config, site: str) -> str:
    return (config.get("OPINION_WEIBO_URL") or site).rstrip("/")


@dataclass(frozen=True)
class Session:
    visit: Visit
    mobile: bool = False

    @classmethod
    def logged_in(cls, visit: Visit) -> Self:
        """A cookie works only on the site that it came from, so it decides which is used."""
        for session in (cls(visit), cls(visit, mobile=True)):
            if visit.config.get(session.setting):
                return session
        advice = "Set OPINION_WEIBO_COOKIE (from weibo.com) or OPINION_WEIBO_MOBILE_COOKIE (from m.weibo.cn)"
        raise SourceFailed(Trouble.LOGIN, f"Weibo's search needs your own login. {advice}")

    @property
    def setting(self) -> str:
        return "OPINION_WEIBO_MOBILE_COOKIE" if self.mobile else "OPINION_WEIBO_COOKIE"

    def get(self, site: str, path: str, **parameters: object) -> Steps[Fetched]:
        headers = {"Referer": f"{site}/", "X-Requested-With": "XMLHttpRequest"}
        if self.mobile:
            headers["MWeibo-Pwa"] = "1"
        if cookie := credential(self.visit, self.setting, "cookie:"):
            headers["Cookie"] = cookie
        url = f"{weibo_address(self.visit.config, site)}{path}?{urlencode(parameters, quote_via=quote)}".rstrip("?")
        reply = yield from self.visit.send(Fetch(url, headers=headers, follow_redirects=False, delay=DELAY))
        if reply.status == 401 or _LOGIN.search(reply.headers.get("location", "")):
            raise self.expired()
        if 300 <= reply.status < 400:
            raise SourceFailed(Trouble.BLOCKED, "Weibo redirects elsewhere. Look for a captcha in your browser")
        if reply.status in (403, 414, 418):
            raise SourceFailed(Trouble.THROTTLED, f"Weibo answered HTTP {reply.status}: too many requests")
        check_status(reply, self.visit.clock())
        return reply

    def json(self, path: str, **parameters: object) -> Steps[Any]:
        reply = yield from self.get(MOBILE if self.mobile else DESKTOP, path, **parameters)
        data = parse_json(reply.text())
        if not isinstance(data, dict):
            raise self.unexpected(reply)
        if data.get("ok") == -100 and _LOGIN.search(str(data.get("url") or "/login")):
            raise self.expired()
        if data.get("url") and not data.get("data") and "text" not in data:
            raise SourceFailed(Trouble.BLOCKED, "Weibo asks for a captcha. Clear it in your browser")
        if "频繁" in (said := excerpt(dig(data, "msg") or dig(data, "message"))):
            raise SourceFailed(Trouble.THROTTLED, f"Weibo answered: {said}")
        return data

    def json_if_any(self, path: str, **parameters: object) -> Steps[Any]:
        """For one post, which may have been deleted. Only a refusal stops the poll."""
        try:
            return (yield from self.json(path, **parameters))
        except SourceFailed as failure:
            if failure.trouble not in (Trouble.ERROR, Trouble.UNREACHABLE):
                raise
            return None

    def expired(self) -> SourceFailed:
        site = MOBILE if self.mobile else DESKTOP
        return SourceFailed(Trouble.LOGIN, f"the Weibo login has expired. Log in at {site} and renew {self.setting}")

    def unexpected(self, reply: Fetched) -> SourceFailed:
        if re.search(r"<title>[^<]*(?:新浪通行证|Sina Visitor System|登录)", reply.text()):
            return self.expired()
        return SourceFailed(Trouble.BLOCKED, "Weibo answered with something other than posts; it may want a captcha")
