"""The demo: a real crawl of the synthetic web, in a home folder of its own."""

import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import tomlkit

from opinion.analysis.study import study
from opinion.analysis.update import analyse
from opinion.config import Config
from opinion.delivery.drafts import new_draft, save_draft
from opinion.delivery.subscribers import subscribe
from opinion.delivery.subscription import parse_subscription
from opinion.demo.web import DemoWeb
from opinion.model import OpinionError
from opinion.store.base import Store
from opinion.store.proposals import expand
from opinion.store.topics import current_topic, enable
from opinion.topics.files import own_folder, shipped_folder

TOPIC = "food_safety"
ROBOT = "OPINION_ROBOT_DEMO"
WATCHLIST = ("禾晨乳业", "味之舟餐饮")


def demo_config(home: Path, web: DemoWeb) -> Config:
    """None of the user's settings, and the synthetic web as the proxy for every request."""
    proxies = dict.fromkeys(("http_proxy", "https_proxy"), web.proxy)
    return Config(home, {"OPINION_HOME": str(home), ROBOT: f"{web.proxy}/robot", **proxies})


def crawl(config: Config, web: DemoWeb) -> None:
    """Run `scrapy crawl food_safety`, with the shipped ontology and the synthetic sources."""
    _write_topic(config, web)
    seeds = config.home / "seeds.txt"
    seeds.write_text("\n".join(web.seeds), encoding="utf-8")
    command = [sys.executable, "-m", "scrapy", "crawl", TOPIC, "-a", f"seeds={seeds}"]
    command += ["-s", "DOWNLOAD_DELAY=0", "-s", "OPINION_SUMMARY=0"]
    inherited = {name: value for name, value in os.environ.items() if not _is_setting(name.upper())}
    environment = {**inherited, **config.values, "SCRAPY_SETTINGS_MODULE": "opinion.settings"}
    if subprocess.run(command, env=environment, cwd=config.home, check=False).returncode:
        raise OpinionError("The demo's crawl failed. Its messages above say why.")


def analyse_crawl(store: Store, config: Config, now: datetime) -> None:
    analyse(store, current_topic(store, TOPIC, config), now)


def furnish(store: Store, config: Config, now: datetime) -> None:
    """What a running installation would also have: themes, proposed terms, a subscription and a saved report."""
    enable(store, TOPIC, config)
    study(store, current_topic(store, TOPIC, config), now, config, force=True)
    expand(store, TOPIC, config)
    subscribe(store, config, parse_subscription({"channel": "wecom", "address": ROBOT, "topics": [TOPIC]}), now)
    save_draft(store, new_draft(store, TOPIC, "weekly", now), now)


def _is_setting(name: str) -> bool:
    return name.startswith(("OPINION_", "SCRAPY_")) or name.endswith("_PROXY") or name in ("REDIS_URL", "MONGO_URI")


def _write_topic(config: Config, web: DemoWeb) -> None:
    topic = tomlkit.parse((shipped_folder() / f"{TOPIC}.toml").read_text(encoding="utf-8")).unwrap()
    topic["title"] += "（演示）"
    topic["title_en"] += " (demo)"
    topic["sites"] = {web.host(name): site.weight for name, site in web.sites.items()}
    topic["sources"] = [{"name": name, "url": url} for url, name in web.seeds.items()]
    topic["watchlist"] = [{"name": name} for name in WATCHLIST]
    own_folder(config).mkdir(parents=True)
    (own_folder(config) / f"{TOPIC}.toml").write_text(tomlkit.dumps(topic), encoding="utf-8")
