"""Chinese and English text as words."""

from functools import cache
from typing import Any

from opinion.text.normalise import normalise

_CHINESE = """
我们 你们 他们 她们 它们 自己 大家 这个 那个 这些 那些 这种 这样 那样 这里 那里 这是 这么 那么 什么 怎么 如何 为何
为什么 哪些 一个 一些 一种 一样 一直 一定 一般 一起 一下 一家 一名 一位 一次 其中 其他 其实 以及 或者 而且 并且
但是 不过 然而 因为 所以 因此 如果 虽然 即使 只要 只有 只是 就是 还是 也是 都是 不是 没有 不能 不会 不要 可以 可能
应该 能够 需要 已经 正在 曾经 还有 对于 关于 通过 根据 按照 由于 为了 作为 随着 除了 此外 另外 同时 目前 现在 今天
昨天 昨日 今日 近日 日前 今年 去年 当时 之后 之前 以后 以前 以来 以上 以下 之间 期间 时候 非常 十分 比较 更加 很多
许多 不少 部分 有些 有的 所有 是否 甚至 不仅 进行 表示 认为 介绍 告诉 指出 记者 报道 来源 编辑 责任编辑 本报 消息
据悉 了解 相关 有关 方面 情况 进一步 真的 觉得 知道 看到 起来 出来 成为 开始 发现 用户
"""
_ENGLISH = """
about after again against all also am an and any are as at be because been before being between both but by can could
did do does during each few for from had has have he her here him his how if in into is it its just may me more most
much must my new no nor not now of off on once one only or other our out over own said same say says she should so some
such than that the their them then there these they this those through to too two under until up us very was we were
what when where which while who why will with would year years you your
"""
STOP_WORDS = frozenset((_CHINESE + _ENGLISH).split())


@cache
def segmenter() -> Any:
    """rjieba's own, which its import builds: a second would take 25 MB more. It is shared, so add no words to it."""
    import rjieba

    return rjieba


def cut(text: str) -> list[str]:
    """Every token, marks and spaces too: joined, they give the text."""
    tokens: list[str] = segmenter().cut(text.encode(errors="replace").decode())
    return tokens


def is_content_word(word: str) -> bool:
    return len(word) > 1 and word[0].isalpha() and word not in STOP_WORDS


def words(text: str) -> list[str]:
    """The normalised words that carry meaning, in order."""
    return [word for word in cut(normalise(text)) if is_content_word(word)]
