import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx

from opinion.delivery.heartbeat import is_collecting
from opinion.model import wall_clock
from tests.crawl.web import NOW
from tests.servers import free_port, wait_until


def children(process):
    return [
        int(pid) for path in Path(f"/proc/{process.pid}/task").glob("*/children") for pid in path.read_text().split()
    ]


def test_run_follows_enabled_topics_and_replaces_a_dead_worker(web, home, opinion, stored, store, monkeypatch):
    articles = web.add_site(web.address, range(3))
    sources = "".join(
        f'[[sources]]\nname = "{name}"\nurl = "{web.address}/{path}"\n' for name, path in (("好", ""), ("坏", "x"))
    )
    (home / "topics").mkdir()
    (home / "topics" / "food_safety.toml").write_text(f'keywords = ["食品安全"]\n{sources}', "utf-8")
    web.pages[f"{web.address}/beat"] = "OK"
    monkeypatch.setenv("OPINION_HEARTBEAT_URL", f"{web.address}/beat")
    port = free_port()
    options = f"--workers 2 --port 0 --metrics-port {port} -s DOWNLOAD_DELAY=0 -s OPINION_NOW={NOW}".split()
    with subprocess.Popen([sys.executable, "-m", "opinion", "run", *options], stdout=subprocess.PIPE, text=True) as run:
        try:
            website = re.search(r"http://\S+", run.stdout.readline())[0]
            assert "No topic is enabled" in run.stdout.readline()
            opinion("topic", "enable", "food_safety")
            wait_until(lambda: set(stored()) == articles and all(row.get("event") for row in stored().values()))
            assert "抽检" in httpx.get(f"{website}/search", params={"topic": "food_safety", "q": "防腐剂"}).text
            broken = 'opinion_source_state{source="坏",state="broken",topic="food_safety"} 1.0'
            wait_until(lambda: broken in httpx.get(f"http://127.0.0.1:{port}/metrics").text)
            assert 'opinion_documents{topic="food_safety"} 3.0' in opinion("status", "--metrics").stdout
            assert "broken: 坏" in opinion("status").stdout
            wait_until(lambda: f"{web.address}/beat" in web.fetches(), what="the heartbeat")

            victim, _ = children(run)
            os.kill(victim, signal.SIGKILL)
            workers = wait_until(lambda: victim not in (now := children(run)) and len(now) == 2 and now)
        finally:
            run.terminate()
        assert run.wait(40) == 0  # After a minute it would kill a worker that had not stopped.
    assert not [pid for pid in workers if Path(f"/proc/{pid}").exists()]
    assert not is_collecting(store, "food_safety", wall_clock())  # By the real clock, every check is long overdue.


def test_workers_stop_when_run_is_killed(web, tmp_path):
    web.add_site(web.address, [1])
    (seeds := tmp_path / "seeds.txt").write_text(f"{web.address}/")
    command = [sys.executable, "-m", "opinion", "run", "--topic", "food_safety", "--no-website", "-a", f"seeds={seeds}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_until(web.fetches)
        finally:
            run.kill()
        _, printed = run.communicate(timeout=60)  # The worker shares the pipe, so this waits for it too.
    assert "fetched" in printed
    assert "Traceback" not in printed


def test_a_worker_that_is_dismissed_before_it_has_started_stops(web, tmp_path):
    web.add_site(web.address, [1])
    (seeds := tmp_path / "seeds.txt").write_text(f"{web.address}/")
    options = ["-a", f"seeds={seeds}", "-a", "follow=1", "-s", f"OPINION_WHILE_LOCKED={tmp_path / 'released'}"]
    command = [sys.executable, "-m", "opinion", "crawl", "food_safety", *options]
    worker = subprocess.run(command, capture_output=True, text=True, timeout=40)
    assert worker.returncode == 0
    assert "Traceback" not in worker.stderr
