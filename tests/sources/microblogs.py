"""Synthetic stand-ins for Weibo and X, written from their documented behaviour."""

from datetime import datetime, timedelta

from opinion.model import CHINA
from tests.sources.web import NOW, Reply

COOKIE, TOKEN = "SUB=synthetic-cookie; SUBP=2", "synthetic-token"


class Weibo:
    def __init__(self, site):
        self.posts, self.page_cap, self.cookie = [], 50, COOKIE
        routes = {
            "/ajax/statuses/search": lambda request: {"ok": 1, "statuses": self.page(request, self.desktop)},
            "/ajax/statuses/longtext": self.long_text,
            "/ajax/statuses/show": lambda request: self.desktop(self.find(request)) | {"ok": 1},
            "/api/container/getIndex": self.cards,
            "/statuses/extend": self.long_text,
            "/statuses/show": lambda request: {"ok": 1, "data": self.mobile(self.find(request))},
            "/weibo": self.search_page,
        }
        site.pages |= {path: self.logged_in(route) for path, route in routes.items()}

    def publish(self, text, at=NOW, **fields):
        self.posts.insert(0, {"id": 5000 + len(self.posts), "text": text, "at": at, "likes": 0, **fields})
        return self.posts[0]

    def logged_in(self, route):
        refusal = {"ok": -100, "url": "https://passport.weibo.com/sso/signin"}
        return lambda request: route(request) if request.headers["Cookie"] == self.cookie else refusal

    def find(self, request):
        return next(post for post in self.posts if str(post["id"]) == request["id"].lstrip("B"))

    def long_text(self, request):
        return {"ok": 1, "data": {"longTextContent": self.find(request)["text"]}}

    def page(self, request, shape):
        number = int(request["page"])
        return [shape(post) for post in self.posts[(number - 1) * 10 : number * 10]] if number <= self.page_cap else []

    def status(self, post, shape):
        return {
            "mid": str(post["id"]),
            "created_at": f"{post['at']:%a %b %d %H:%M:%S %z %Y}",
            "user": {"id": 77, "screen_name": "用户甲", "followers_count": "3万", "location": "北京"},
            "isLongText": len(post["text"]) > 140,
            "reposts_count": post.get("reposts", 0),
            "comments_count": 2,
            "attitudes_count": post["likes"],
        } | ({"retweeted_status": shape(post["original"])} if "original" in post else {})

    def desktop(self, post):
        cut = {"continue_tag": {}} if len(post["text"]) > 140 else {}
        return self.status(post, self.desktop) | {"mblogid": f"B{post['id']}", "text_raw": post["text"][:140]} | cut

    def mobile(self, post):
        more = '...<a href="/status/1">全文</a>' if len(post["text"]) > 140 else ""
        return self.status(post, self.mobile) | {"bid": f"B{post['id']}", "text": post["text"][:140] + more}

    def cards(self, request):
        assert request["containerid"].startswith("100103type=61&q=")
        cards = [{"card_type": 9, "mblog": status} for status in self.page(request, self.mobile)]
        if not cards:
            return {"ok": 0, "msg": "这里还没有内容", "data": {"cards": []}}
        return {"ok": 1, "data": {"cards": [{"card_type": 4}, cards[0], {"card_type": 11, "card_group": cards[1:]}]}}

    def search_page(self, request):
        start, end = (
            datetime(*map(int, hour.split("-")), tzinfo=CHINA) for hour in request["timescope"].split(":")[1:]
        )
        posts, number = [post for post in self.posts if start <= post["at"] < end], int(request["page"])
        cards = "".join(
            f"""<div class="card-wrap" mid="{post["id"]}"><div class="info"><a nick-name="用户甲">用户甲</a></div>
            <p class="txt">{post["text"][:5]}<a>展开<i>c</i></a></p>
            <p class="txt" node-type="feed_list_content_full">{post["text"]}<a>收起<i>d</i></a></p>
            <div class="from"><a href="//weibo.com/77/B{post["id"]}?refer_flag=1">{post["at"]:%m月%d日 %H:%M}</a></div>
            <a action-type="feed_list_forward">转发</a><a action-type="feed_list_like">{post["likes"]}</a></div>"""
            for post in posts[(number - 1) * 10 : number * 10]
        )
        following = '<a class="next">下一页</a>' if number * 10 < len(posts) else ""
        return f'<meta charset="utf-8">{cards or "<div class=card-no-result></div>"}{following}'


class X:
    def __init__(self, site):
        self.posts, self.billed, self.token, self.oldest_allowed = [], 0, TOKEN, 0
        site.pages |= {"/2/tweets/search/recent": self.search, "/2/tweets": self.look_up}

    def publish(self, text, at=NOW, count=1):
        for _ in range(count):
            post_id = (int(at.timestamp() * 1000) - 1288834974657 << 22) + len(self.posts)
            metrics = {"retweet_count": 3, "quote_count": 1, "reply_count": 2, "like_count": 5}
            post = {"id": str(post_id), "text": text[:280], "created_at": at.isoformat(), "public_metrics": metrics}
            self.posts.insert(0, post | ({"note_tweet": {"text": text}} if len(text) > 280 else {}))
            at += timedelta(milliseconds=1)
        return self.posts[0]

    def search(self, request):
        asked = request.fields()
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return Reply({"title": "Unauthorized", "detail": f"Bad {request.headers['Authorization']}"}, 401)
        size, skip = int(asked["max_results"]), int(asked.get("next_token", 0))
        if len(asked["query"]) > 512 or not 10 <= size <= 100:
            return Reply({"errors": [{"message": "invalid"}]}, 400)
        if int(asked.get("since_id", 2**64)) < self.oldest_allowed:
            return Reply({"errors": [{"parameters": {"since_id": [asked["since_id"]]}, "message": "too old"}]}, 400)
        low, high = int(asked.get("since_id", 0)), int(asked.get("until_id", 2**64))
        matches = [post for post in self.posts if low < int(post["id"]) < high]
        data = matches[skip : skip + size]
        self.billed += len(data)
        following = {"next_token": str(skip + size)} if skip + size < len(matches) else {}
        return {"meta": {"result_count": len(data), **following}} | ({"data": data} if data else {})

    def look_up(self, request):
        data = [post for post in self.posts if post["id"] in request["ids"].split(",")]
        self.billed += len(data)
        return {"data": data} if data else {"errors": [{"title": "Not Found Error"}]}
