"""The next page of a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from opinion.extraction.markup import Element
from opinion.extraction.page import Page, once_per_page
from opinion.extraction.pagers.controls import box_of, controls_in, is_disabled, is_in_a_pager, turns_something_else
from opinion.extraction.pagers.numbers import Numbers, drop_down_next, number_in, numbered_pager, runs_past_the_end
from opinion.extraction.pagers.scripts import scripted_next
from opinion.extraction.resolving import Resolver, resolver_of
from opinion.urls import canonical, domain_of, host_of

Controls = dict[str, list[Element]]

_PAGE_PART = re.compile(
    r"[?&](?:\w*page\w*|pn?|start|offset|cursor|after|before)=\w|^/?page/\d|^/?(?:index|list)?[_-]\d{1,4}\.\w+$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pager:
    element: Element | None = None  # Where it stands in the page, which is beside the main list.
    next_page: str | None = None


def next_page(page: Page) -> str | None:
    """None on the last page, even if its pager links to itself or back to the first."""
    return pager_of(page).next_page


@once_per_page
def pager_of(page: Page) -> Pager:
    return find_pager(page.root, resolver_of(page))


def find_pager(root: Element, resolver: Resolver) -> Pager:
    controls = controls_in(root)
    numbers = numbered_pager(controls.get("number", []), resolver)
    behind = {canonical(url) for url in (resolver.here, *(numbers.earlier if numbers else ()))}
    for control, url in _offers(root, controls, numbers, resolver):
        if url and canonical(url) not in behind and _leads_on(control, url, controls, resolver):
            return Pager(None if control.tag == "link" else control, url)
    dead = [
        control
        for role in ("next", "more", "back")
        for control in controls.get(role, [])
        if not turns_something_else(control)
    ]
    return Pager(numbers.element if numbers else next(iter(dead), scripted_next(root)[0]))


def _offers(
    root: Element, controls: Controls, numbers: Numbers | None, resolver: Resolver
) -> Iterator[tuple[Element, str | None]]:
    """What may lead to the next page, the surest first."""
    for control in (
        *sorted(controls.get("next", []), key=lambda control: not is_in_a_pager(control)),
        *controls.get("more", []),
    ):
        yield control, resolver.target(control)
    if numbers:  # They come before arrows, which may jump a whole group of pages.
        yield numbers.element, numbers.following
    for link in root.iter("link"):
        if "next" in (link.get("rel") or "").lower().split() and not link.get("title"):  # A title names the next post.
            yield link, resolver.target(link)
    script, href = scripted_next(root)
    if script is not None:
        yield script, resolver.resolve(href)
    yield from drop_down_next(root, resolver)
    for role in ("step", "leap", "vague"):
        for control in controls.get(role, []):
            url = resolver.target(control)
            if url and (_continues(resolver.here, url) or (role == "step" and is_in_a_pager(control))):
                yield control, url


def _leads_on(control: Element, url: str, controls: Controls, resolver: Resolver) -> bool:
    here = resolver.here
    site = domain_of(host_of(here))  # A saved page may not know its own.
    if (
        (site != domain_of(host_of(url)) and not site.endswith(".invalid"))
        or is_disabled(control)
        or turns_something_else(control)
    ):
        return False
    now, then = number_in(here), number_in(url)
    if now is not None and then is not None and (then == now or then <= 1 < now):
        return False
    if control.tag in ("link", "script"):
        return True
    box = box_of(control) if control.tag in ("a", "button", "input") else control

    def targets(*roles: str) -> set[str]:
        beside = (other for role in roles for other in controls.get(role, []) if box in other.iterancestors())
        return {canonical(target) for other in beside if (target := resolver.target(other))}

    return not (
        canonical(url) in targets("back", "first") or canonical(here) in targets("last") or runs_past_the_end(box, then)
    )


def _continues(here: str, url: str) -> bool:
    """Whether the address is another page of this list, and not another list."""
    stem = re.sub(r"(?:/page/\d+|/index(?:[_-]\d+)?\.\w+|(?:[_-]\d+)?\.\w+)?/?$", "", here.partition("?")[0])
    rest = url.removeprefix(stem)
    return (
        rest != url and bool(_PAGE_PART.search(rest)) and rest.partition("?")[0].replace("/page/", "").count("/") <= 1
    )
