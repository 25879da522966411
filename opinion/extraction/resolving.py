"""Where a link leads, worked out as a browser does."""

import re
from urllib.parse import quote

from ada_url import join_url

from opinion.extraction.markup import Element
from opinion.extraction.page import Page, once_per_page

# Most links are already in their final spelling, and this check costs a quarter of a full parse.
_PLAIN = re.compile(
    r"(https?://(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++)?(?:/[\w~,-][\w.~,-]*+)*+/?(?<![a-z]:/)(?:\?[\w=&%.+/-]*+)?",
    re.ASCII,
)
_QUOTED_ADDRESS = re.compile(
    r"""['"]((?:https?://|\.{0,2}/)[^'"\s]+|\?\w+=[^'"\s]+|[\w/.-]+\.(?:s?html?|aspx?|jsp|php|do|action|pdf)(?:\?[^'"\s]*)?)['"]\s*+(?!\+)"""
)
_NAVIGATION = re.compile(r"location|open|go|jump|link|url|page|article|detail|view|show", re.IGNORECASE)
# The script changes a setting, or builds its target from the address and a number.
_NOT_THE_TARGET = re.compile(
    r"""(?:home|homepage|favorite|bookmark|share)\w*\(|[(,]\s*['"]?\d+['"]?\s*[,)]""", re.IGNORECASE
)
_LONGEST_ADDRESS = 8192  # Servers refuse longer ones.
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class Resolver:
    def __init__(self, page: Page) -> None:
        self._encoding = "utf-8" if page.encoding.lower().startswith("utf") else page.encoding
        self._joined: dict[str, str | None] = {}
        self.base = page.url
        self.here = self._join(page.url) or page.url
        declared = next((href for base in page.root.iter("base") if (href := base.get("href")) is not None), "")
        self.base = (declared and self._join(declared)) or self.here
        self.origin = (self._join("/") or "").removesuffix("/")

    def resolve(self, href: str) -> str | None:
        """The absolute http(s) address, without a fragment unless the site routes by it."""
        if len(href) > _LONGEST_ADDRESS:
            return None
        if (plain := _PLAIN.fullmatch(href)) and href:
            if plain[1]:
                if href.startswith("/", plain.end(1)):
                    return href
            elif href[0] == "/" and self.origin:
                return self.origin + href
        href = href.strip()
        if not href or href.startswith("javascript:") or (href[0] == "#" and not href.startswith(("#/", "#!/"))):
            return None
        if href not in self._joined:
            self._joined[href] = self._join(href)
        return self._joined[href]

    def target(self, element: Element) -> str | None:
        """Where a click on the element leads: its href, or an address spelled out for a script to open."""
        href = element.get("href") or ""
        if url := self.resolve(href):
            return url
        script = f"{href} {element.get('onclick') or ''}"[:_LONGEST_ADDRESS]
        if (quoted := _QUOTED_ADDRESS.search(script)) and _NAVIGATION.search(script, 0, quoted.start()):
            return None if _NOT_THE_TARGET.search(script) else self.resolve(quoted[1])
        return self.resolve(element.get("data-href") or element.get("data-url") or "")

    def _join(self, href: str) -> str | None:
        address, mark, fragment = href.partition("#")
        if self._encoding != "utf-8" and not address.isascii():
            path, question, query = address.partition("?")
            address = path + question + _NOT_ASCII.sub(self._escape, query)
        try:
            url = join_url(self.base, address + mark + fragment if fragment.startswith(("/", "!/")) else address)
        except ValueError:
            return None
        return url if url.startswith(("http://", "https://")) else None

    def _escape(self, text: re.Match[str]) -> str:
        return quote(text[0], encoding=self._encoding, errors="xmlcharrefreplace")


resolver_of = once_per_page(Resolver)
