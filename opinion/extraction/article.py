"""Read a page as an article or a thread, or say what else it is."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from opinion.extraction.articles.body import find_core, weigh
from opinion.extraction.articles.credits import find_byline, find_credit
from opinion.extraction.articles.datelines import has_dateline
from opinion.extraction.articles.extent import widen
from opinion.extraction.articles.footer import find_footer
from opinion.extraction.articles.headline import Headline, choose_headline, find_candidates
from opinion.extraction.articles.kinds import (
    count_stories,
    is_service_page,
    is_teaser,
    lists_stories,
    shows_only_pictures,
    stands_alone,
)
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.paragraphs import kept_lines, render
from opinion.extraction.articles.parts import next_part
from opinion.extraction.articles.problems import find_problem, needs_scripts, shows_loading_note
from opinion.extraction.articles.published import find_published
from opinion.extraction.articles.threads import is_forum, read_comments, read_thread
from opinion.extraction.page import Page, given_page
from opinion.extraction.parsing import parse_html
from opinion.model import Reason, Reply

_MARKUP = re.compile(r"<(?:!doctype|html|head|body|meta|title|div|p|h[1-3]|table|script|article)[\s>]", re.IGNORECASE)
_THIN = 450  # Bytes. With less text than this, the rest may be in a script.
_SURE_INDEX = 25  # Links to stories.
_BEYOND_DOUBT = 4.5  # A headline's points.


@dataclass(frozen=True, slots=True)
class Article:
    kind: str  # "article", "thread", "index" or "other"; only the first two have a body or a date.
    title: str = ""
    published: datetime | None = None
    body: str = ""  # One paragraph or table row a line, with tabs between cells.
    byline: str = ""
    credit: str = ""  # The outlet named as its origin (来源).
    problem: Reason | None = None
    replies: list[Reply] = field(default_factory=list)
    next_part: str | None = None  # The address of the article's next page.


def extract_article(
    html: bytes | str, url: str, encoding: str | None = None, fetched: datetime | None = None
) -> Article:
    """`encoding` is the charset of the HTTP header. Relative dates count back from `fetched`, by default from now."""
    return read_article(given_page(html, url, encoding, fetched))


def read_article(page: Page) -> Article:
    if page.too_large:
        return Article("other", problem=Reason.TOO_LARGE)
    if not _MARKUP.search(page.text):
        return Article("other")
    outline = Outline(page)
    shown = _read_shown(outline)
    if shown.kind == "thread" or len(shown.body.encode()) >= _THIN or shown.problem not in (None, Reason.NEEDS_SCRIPTS):
        return shown
    if shown.kind == "index" and count_stories(outline) > _SURE_INDEX:
        return shown
    return _read_embedded(outline, shown) or shown


def _read_shown(outline: Outline) -> Article:
    known = find_candidates(outline)
    headline = known[0] if known else None
    if headline:
        outline.set_aside(find_footer(outline, headline))
    weights = weigh(outline)
    core = find_core(outline, weights, headline)
    if core:
        headline = choose_headline(outline, known, core.first)
    title = headline.text if headline else outline.titles.main
    text = kept_lines(outline, widen(outline, weights, core, headline), core.first, title) if core else []
    span = range(text[0], text[-1] + 1) if text else _nothing_below(headline)
    dated = has_dateline(outline, headline, span)

    subject = next((candidate for candidate in known if candidate.agrees), None)
    in_forum = is_forum(outline)
    posts = read_thread(outline, core, subject, in_forum)
    if len(posts) < 2 and (problem := find_problem(outline, title, [outline.lines[index] for index in text], dated)):
        return Article("other", title, problem=problem)
    if posts:
        return _thread(outline, subject, posts)
    if core and not (dated and headline and headline.points > _BEYOND_DOUBT) and is_teaser(outline, core, headline):
        return Article("index", outline.titles.main)
    if is_service_page(title):
        return Article("other", title)
    if not (dated or (stands_alone(outline, headline, text) if text else shows_only_pictures(outline, headline))):
        return _without_text(outline, title)
    if headline and not text and shows_loading_note(outline.lines[headline.end : headline.end + 6]):
        return Article("other", title, problem=Reason.NEEDS_SCRIPTS)
    article = _article(outline, headline, title, text, span)
    if text and in_forum:
        return _thread(outline, headline, [Reply(article.body, article.published), *article.replies])
    return article


def _nothing_below(headline: Headline | None) -> range:
    """Where the text would begin, after a few lines of small print."""
    start = headline.end + 3 if headline else 0
    return range(start, start)


def _thread(outline: Outline, subject: Headline | None, posts: list[Reply]) -> Article:
    """The subject opens the body, since it is often the whole question."""
    title = subject.text if subject else outline.titles.main
    said = "\n".join(post.text for post in posts)
    published = posts[0].published or find_published(outline, subject, _nothing_below(subject))
    body = said if said.startswith(title) else f"{title}\n{said}"
    return Article("thread", title, published, body, replies=posts[1:])


def _without_text(outline: Outline, title: str) -> Article:
    if lists_stories(outline):
        return Article("index", title)
    return Article("other", title, problem=Reason.NEEDS_SCRIPTS if needs_scripts(outline) else None)


def _article(outline: Outline, headline: Headline | None, title: str, text: list[int], span: range) -> Article:
    top = headline.start if headline and headline.start <= span.start else span.start - 4
    above = outline.lines[max(top - 1, 0) : min(span.start + 1, top + 20)]
    small_print = above + [line for line in outline.lines[span.stop - 1 : span.stop + 3] if line.size < 60]
    return Article(
        kind="article",
        title=title,
        published=find_published(outline, headline, span),
        body=render(outline, text),
        byline=find_byline(outline, small_print),
        credit=find_credit(outline, small_print),
        replies=read_comments(outline, span.stop),
        next_part=next_part(outline, span.stop),
    )


def _read_embedded(outline: Outline, shown: Article) -> Article | None:
    from opinion.extraction.articles.embedded import find_embedded  # Few pages need its patterns compiled.

    embedded = find_embedded(outline, shown.body[:6] if shown.body.count("\n") or len(shown.body) > 25 else "")
    if embedded is None or embedded.size < len(shown.body.encode()) / 2:
        return None
    headline = next(iter(find_candidates(outline)), None)
    displayed = shown.kind == "article" or (headline and headline.points > _BEYOND_DOUBT and not embedded.title)
    title = shown.title if displayed else embedded.title or outline.titles.main
    inner = Outline(replace(outline.page, root=parse_html(f"<div>{embedded.markup}</div>")))
    text = kept_lines(inner, range(len(inner.lines)), len(inner.lines) // 2, title)
    body = render(inner, text)
    if shown.kind == "article" and not _is_same_story(shown, embedded.title, body):
        return None
    published = shown.published or embedded.published or find_published(outline, headline, _nothing_below(headline))
    return replace(shown, kind="article", title=title, published=published, body=body, problem=None)


def _is_same_story(shown: Article, title: str, body: str) -> bool:
    """A script may hold the rest of a short text, or the next story."""
    return shown.body[:12] in body or title == shown.title if shown.body else title[:6] in shown.title
