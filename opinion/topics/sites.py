"""Site weights: reading them, and finding the one that applies to a host."""

import re
from collections.abc import Mapping
from pathlib import Path

from opinion.files.text import refuse_larger
from opinion.text.normalise import normalise
from opinion.topics.errors import TopicError
from opinion.topics.files import LARGEST_FILE
from opinion.urls import host_of, web_url

UNLISTED = 0.4
_COLUMNS = {  # The earliest heading wins, since a 网站 column beside a 域名 one holds the site's name.
    "host": ("domain", "url", "域名", "网址", "網址", "site", "website", "网站", "站点"),
    "weight": ("site weight", "score", "权重", "權重", "权值"),
}
_PAIR = re.compile(r"(\S+\.\S+?)(?:\s*[=：]\s*|:?\s+)([\d.]+%?)")  # As typed in a text file: qq.com 0.8


def site_host(text: str) -> str:
    """The host that a name or an address stands for. A site's weight covers it with and without "www."."""
    name = normalise(text).strip().removeprefix("*").removeprefix(".")
    host = host_of(web_url(name if "://" in name else f"http://{name}") or "").rstrip(".")
    if not re.fullmatch(r"[\w.-]+|\[.+\]", host) or not ("." in host or name.isascii()):
        raise ValueError(f'"{text}" is not a host. Use a name such as news.example.org')
    return host.removeprefix("www.") if host.count(".") > 1 and not re.fullmatch(r"www\.\w{2,3}\.cn", host) else host


def weight_of_site(host: str, sites: Mapping[str, float]) -> float:
    """Subdomains inherit from the closest listed name."""
    while host:
        if host in sites:
            return sites[host]
        host = host.partition(".")[2]
    return UNLISTED


def parse_weight(text: object, lowest: float = 0) -> float | None:
    """A weight as people type it (0.8, 0,8 or 80%), or None if it is no number from `lowest` to 1."""
    plain = normalise(str(text)).replace(",", ".").replace("−", "-").replace(" ", "")
    try:
        weight = float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)
    except ValueError:
        return None
    return weight if lowest <= weight <= 1 else None


def read_site_weights(path: Path) -> dict[str, float]:
    from opinion.files.tables import limited, read_table

    refuse_larger(path, LARGEST_FILE)
    sites: dict[str, float] = {}
    for line, row in limited(read_table(path, _COLUMNS, required=("host", "weight"), headerless=True), path):
        if not row["weight"] and (pair := _PAIR.fullmatch(row["host"][:300])):
            row["host"], row["weight"] = pair.groups()
        is_title = not (sites or re.search(r"\w\.\w", row["host"], re.ASCII) or re.search(r"\d", row["weight"]))
        if is_title or row["host"].startswith("#"):
            continue
        try:
            host = site_host(row["host"])
        except ValueError as error:
            raise TopicError(f"{path}, line {line}: {error}.") from error
        if (weight := parse_weight(given := row["weight"])) is None:
            raise TopicError(f'{path}, line {line}: "{given}" is not a site weight. Use a number from 0 to 1.')
        if sites.setdefault(host, weight) != weight:
            raise TopicError(f"{path}, line {line}: {host} already has the weight {sites[host]}. Keep one of the two.")
    if not sites:
        raise TopicError(f"{path} holds no site weights. Put a host and its weight in each row.")
    return sites
