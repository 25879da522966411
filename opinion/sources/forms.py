"""Finding a page's search form and filling it in as a browser would. No other form is ever submitted."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

from lxml import etree
from w3lib.encoding import resolve_encoding

from opinion.extraction.page import Page
from opinion.extraction.resolving import Resolver
from opinion.sources.protocol import Fetch

_SEARCH = re.compile(r"search|query|find|搜\s*索|检\s*索|查\s*询|搜一下|关键[字词]|sousuo", re.IGNORECASE)
_QUERY_FIELD = re.compile(r"^(?:q|s|k|kw|wd|qt|key|word|srchtxt)$|query|key_?(?:word|board)|search", re.IGNORECASE)
_OTHER_PURPOSE = re.compile(
    r"log_?(?:in|on)|sign[_ -]?(?:in|up)|regist|passw|comment|reply|feedback|guestbook|subscri|newsletter|e-?mail"
    r"|(?<![a-z])(?:order|cart|checkout|pay|buy|vote|delete|phone|tel|contact|quantity|qty)(?![a-z])"
    r"|captcha|登\s*[录陆]|注\s*册|评论|留言|回复|订阅|订单|下单|购买|支付|投票|报名|验证码|手机|身份证|发表",
    re.IGNORECASE,
)
_VERB_FIELDS = ("action", "act", "a", "op", "do", "mod", "method", "cmd", "task")
_TEXT = ("text", "search", "")
_BUTTONS = ("submit", "image", "button", "reset")
_HARMLESS = (*_TEXT, *_BUTTONS, "hidden", "radio", "checkbox", "date")


@dataclass(frozen=True)
class SearchForm:
    action: str
    method: str
    encoding: str
    fields: tuple[tuple[str, str], ...]
    query_field: str

    def submit(self, query: str, **changes: str) -> Fetch:
        values = {**changes, self.query_field: query}
        fields = [(name, value) for name, value in self.fields if name not in values] + list(values.items())
        encoded = urlencode(fields, encoding=self.encoding, errors="xmlcharrefreplace")
        if self.method == "GET":
            return Fetch(f"{self.action.partition('?')[0]}?{encoded}")
        return Fetch(self.action, "POST", {"Content-Type": "application/x-www-form-urlencoded"}, encoded.encode())


def find_search_form(page: Page) -> SearchForm | None:
    forms = [form for element in page.root.iter("form") if (form := _read(page, element))]
    # A site's own search comes before a box that hands over to a search engine.
    own = page.url.split("/")[2]
    return min(forms, key=lambda form: form.action.split("/")[2] != own, default=None)


def _read(page: Page, form: etree._Element) -> SearchForm | None:
    controls = [control for control in _controls(form) if control.get("disabled") is None]
    boxes = [
        control for control in controls if control.tag == "input" and _type(control) in _TEXT and control.get("name")
    ]
    if not boxes or any(control.tag == "textarea" or _type(control) not in _HARMLESS for control in controls):
        return None
    buttons = [control for control in controls if _type(control) in _BUTTONS]
    wording = " ".join(map(_wording, [form, *boxes, *buttons]))
    box = next((box for box in boxes if _type(box) == "search" or _QUERY_FIELD.search(box.get("name", ""))), None)
    method = "POST" if form.get("method", "").strip().upper() == "POST" else "GET"
    says_search = _SEARCH.search(wording) or (box is not None and method == "GET")
    action = Resolver(page).resolve(form.get("action", "")) if form.get("action", "").strip("# ") else page.url
    verbs = [control.get("value", "") for control in controls if control.get("name", "").lower() in _VERB_FIELDS]
    if not says_search or _OTHER_PURPOSE.search(" ".join([wording, *verbs])) or not action:
        return None
    fields = [field for control in controls if _type(control) not in _BUTTONS and (field := _value(control))]
    fields += [field for button in buttons[:1] if _type(button) == "submit" and (field := _value(button))]
    charset = re.match(r"[\w-]*", form.get("accept-charset", "").strip())
    encoding = (charset and resolve_encoding(charset[0])) or page.encoding
    return SearchForm(action, method, encoding, tuple(fields), (boxes[0] if box is None else box).get("name", ""))


def _controls(form: etree._Element) -> list[etree._Element]:
    return list(form.iter("input", "select", "textarea", "button"))


def _type(control: etree._Element) -> str:
    return control.get("type", "submit" if control.tag == "button" else "").strip().lower()


def _wording(element: etree._Element) -> str:
    named = ("action", "id", "name", "class", "role", "type", "placeholder", "value", "title", "alt", "aria-label")
    text = "".join(map(str, element.itertext())) if element.tag == "button" else ""
    return " ".join([*(element.get(name, "") for name in named), text])


def _value(control: etree._Element) -> tuple[str, str] | None:
    name = control.get("name")
    if not name or (_type(control) in ("radio", "checkbox") and control.get("checked") is None):
        return None
    if control.tag != "select":
        return name, control.get("value", "on" if _type(control) in ("radio", "checkbox") else "")
    options = list(control.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None] or options
    return (name, chosen[0].get("value", (chosen[0].text or "").strip())) if chosen else None
