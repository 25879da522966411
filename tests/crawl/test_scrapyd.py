import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

from opinion.store.topic_edits import add_sources
from opinion.store.topics import current_topic
from opinion.topics.source import Source
from tests.crawl.web import NOW, PROJECT
from tests.servers import Server, wait_until

PROGRAMS = Path(sys.executable).parent


class Scrapyd(Server):
    """Each has a home folder of its own."""

    def command(self):
        options = f"bind_address = 127.0.0.1\nhttp_port = {self.port}\npoll_interval = 0.2"
        (self.folder / "scrapyd.conf").write_text(f"[scrapyd]\n{options}")
        return ["env", f"OPINION_HOME={self.folder / 'home'}", PROGRAMS / "scrapyd"]

    def call(self, name, **fields):
        url = f"http://127.0.0.1:{self.port}/{name}.json"
        reply = (httpx.post(url, data=fields, timeout=60) if fields else httpx.get(url)).json()
        assert reply["status"] == "ok", reply
        return reply

    def jobs(self, state):
        return self.call("listjobs")[state]

    def log(self):
        return "".join(path.read_text("utf-8") for path in self.folder.glob("logs/**/*.log"))

    def kill(self):
        with suppress(httpx.HTTPError):
            for job in self.jobs("running"):
                os.kill(job["pid"], 9)
        super().kill()


@pytest.mark.parametrize("backend", ["servers"], indirect=True)
def test_two_scrapyds_share_a_topic_and_one_takes_over(backend, web, store, config, stored, tmp_path):
    checkout = tmp_path / "checkout"
    for name in ("opinion", "ontologies"):
        shutil.copytree(PROJECT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "README.md", "scrapy.cfg"):
        shutil.copy(PROJECT / name, checkout)
    egg = tmp_path / "opinion.egg"
    subprocess.run([PROGRAMS / "scrapyd-deploy", "--build-egg", egg], cwd=checkout, check=True, capture_output=True)
    assert "opinion/ontologies/food_safety.owl" in zipfile.ZipFile(egg).namelist()

    # The shipped vocabulary comes from the egg; its real sources are replaced by ours.
    (tmp_path / "home" / "topics").mkdir(parents=True, exist_ok=True)
    (tmp_path / "home" / "topics" / "food_safety.toml").write_text('keywords = ["食品安全"]', "utf-8")
    assert not current_topic(store, "food_safety", config).sources
    first = web.add_site(web.address, range(3))
    add_sources(store, "food_safety", config, [Source(name="first", url=f"{web.address}/")])

    with ExitStack() as stack:
        leader, other = servers = [stack.enter_context(Scrapyd(tmp_path / name)) for name in ("leader", "other")]
        settings = [f"OPINION_NOW={NOW}", "DOWNLOAD_DELAY=0", "OPINION_LEASE_SECONDS=3"]
        for server in servers:
            target = f"[settings]\ndefault = opinion.settings\n[deploy]\nurl = http://127.0.0.1:{server.port}/"
            (checkout / "scrapy.cfg").write_text(target)
            deploy = [PROGRAMS / "scrapyd-deploy", "-p", "opinion", "--egg", egg]
            subprocess.run(deploy, cwd=checkout, check=True, capture_output=True)
            job = server.call("schedule", project="opinion", spider="food_safety", follow="1", setting=settings)[
                "jobid"
            ]
            wait_until(lambda server=server: "Spider opened" in server.log(), what="the job to start")
            wait_until(lambda: set(stored()) == first and all(row.get("event") for row in stored().values()))
        leader.kill()

        home = web.pages[f"{web.address}/"]
        later = web.add_site(f"{web.address}/later", range(10, 13))
        web.pages[f"{web.address}/"] = home
        add_sources(store, "food_safety", config, [Source(name="later", url=f"{web.address}/later/")])
        wait_until(lambda: all(stored().get(url, {}).get("event") for url in later), what="the edit and its analysis")

        other.call("cancel", project="opinion", job=job)
        wait_until(lambda: other.jobs("finished"))
        assert "Stopped (shutdown)" in other.log()
        assert "Traceback" not in other.log()
    assert set(web.fetches().values()) == {1}
