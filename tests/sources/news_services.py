"""Synthetic stand-ins for the news search services, written from their documented behaviour."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC
from urllib.parse import quote

from opinion.sources import engines
from tests.sources.web import newest_first, rss, title, when


@dataclass
class NewsServices:
    """Each method answers for one service, with results numbered from `top` down to 1."""

    link: Callable
    top: int

    def bing(self, request):
        def wrapped(n):
            return f"http://www.bing.com/news/apiclick.aspx?ref=FexRss&amp;url={quote(self.link(n), safe='')}&amp;c=1"

        first = min(int(request["first"]), 21)  # The last page repeats for ever.
        return rss(newest_first(self.top, first // 10 + 1), link=lambda n: wrapped(n) if n % 2 else self.link(n))

    def baidu(self, request):
        numbers = newest_first(self.top, int(request["pn"]) // 10 + 1)
        data = (
            {"title": f"<em>{title(n)}</em>", "titleUrl": self.link(n), "dispTime": f"{when(n):%Y年%m月%d日 %H:%M}"}
            for n in numbers
        )
        results = "".join(f'<div tpl="news-normal"><!--s-data:{json.dumps(item)}--></div>' for item in data)
        return f'<meta charset="utf-8">{results}' + ('<a class="n">下一页 &gt;</a>' if numbers[-1] > 1 else "")

    def sina(self, request):
        dates = ("dataTime", "ctime")
        numbers = newest_first(self.top, int(request["page"]))
        rows = [{"title": f"<font>{title(n)}</font>", "url": self.link(n), dates[n % 2]: str(when(n))} for n in numbers]
        return {"code": 0, "data": {"list": rows or None}}

    def chinanews(self, request):
        numbers = newest_first(self.top, int(request["pageNum"]))
        rows = [{"title": title(n), "url": self.link(n), "pubtime": f"{when(n):%Y-%m-%d %H:%M:%S}"} for n in numbers]
        return f"<html><script>var docArr = {json.dumps(rows)}; var other = [1];</script></html>"

    def searxng(self, request):
        numbers = newest_first(self.top, int(request["pageno"]))
        rows = [{"title": title(n), "url": self.link(n), "publishedDate": when(n).isoformat()} for n in numbers]
        return {"results": rows, "unresponsive_engines": []}

    def gdelt(self, request):
        end = request.fields().get("enddatetime", "9")
        seen = {n: when(n).astimezone(UTC) for n in range(self.top, 0, -1)}
        rows = [
            {"title": title(n), "url": self.link(n), "seendate": f"{time:%Y%m%dT%H%M%SZ}"}
            for n, time in seen.items()
            if f"{time:%Y%m%d%H%M%S}" < end
        ]
        return {"articles": rows[: engines.GDELT_CAP]}
