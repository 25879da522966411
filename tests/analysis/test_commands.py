import json
import os
import subprocess
import sys

from opinion.model import wall_clock
from tests.analysis.desk import HONEY, SCHOOL

TOPIC = ("--topic", "food_safety")


def test_an_analysts_round_on_the_command_line(opinion, desk):
    desk.now = wall_clock()
    desk.add("a", SCHOOL[0], hours=2)
    desk.add("b", SCHOOL[1])
    desk.add("old", (f"{HONEY[0][0]}\x1b[2J", HONEY[0][1]), hours=24 * 800)
    desk.save()

    assert "add --all" in opinion("analyse", *TOPIC).stdout
    assert "Documents analysed: 1." in opinion("analyse", *TOPIC, "--all").stdout
    listing = opinion("events", *TOPIC, "--all").stdout
    assert (HONEY[0][0] in listing, "\x1b" in listing) == (True, False)
    as_json = opinion("events", *TOPIC, "--place", "杭州", "--json", env=os.environ | {"PYTHONIOENCODING": "gbk"})
    [event] = map(json.loads, as_json.stdout.splitlines())
    shown, story = opinion("events", "show", event["id"]).stdout, desk.rows()["b"]["story"]
    assert all(text in shown for text in ("= time", "https://paper.example/a", "淳安县", story))
    assert "31名学生食物中毒" in opinion("events", "alerts", *TOPIC).stdout

    new = opinion("events", "split", event["id"], story).stdout.split()[-1].rstrip(".")
    assert desk.event("b").id == new
    opinion("events", "merge", event["id"], new)
    opinion("events", "dismiss", new)
    assert (desk.event("a").documents, desk.event("a").dismissed) == (2, True)
    assert "not a section" in opinion("events", *TOPIC, "--section", "体育", check=False).stderr
    assert "no event nope" in opinion("events", "show", "nope", check=False).stderr


def test_readers_import_nothing_heavy():
    script = "import sys, opinion.cli.events, opinion.analysis.days; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "rjieba", "jieba", "tomotopy", "opencc"} & set(modules)
