"""What Windows users meet, as far as another system can show it."""

import json
import os
import subprocess
import sys

import pytest

from opinion.cli.main import COMMANDS
from opinion.config import load_config
from tests.crawl.web import PROJECT, headline, paragraphs

OWN_CODE = bytes(PROJECT / "opinion")


def test_a_gbk_console_a_chinese_home_and_no_zone_data(tmp_path):
    home = tmp_path / "舆情 数据"
    home.mkdir()
    (home / ".env").write_text("OPINION_ROBOT_TEAM=http://127.0.0.1:9/robot\r\n", "utf-8-sig")
    row = {"title": f"{headline(1)}🌶", "body": "".join(paragraphs(1))}
    (file := home / "文章.jsonl").write_text(json.dumps(row), "utf-8")
    environment = os.environ | {"OPINION_HOME": str(home), "PYTHONIOENCODING": "gbk", "PYTHONTZPATH": ""}
    environment |= {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "always::EncodingWarning"}

    def opinion(*arguments):
        command = [sys.executable, "-m", "opinion", *map(str, arguments), "--topic", "food_safety"]
        done = subprocess.run(command, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode("gbk")
        assert not [line for line in done.stderr.splitlines() if b"EncodingWarning" in line and OWN_CODE in line]
        return done.stdout

    opinion("import", file)
    opinion("analyse")
    assert f"{headline(1)}?" in opinion("search", "防腐剂").decode("gbk")
    assert json.loads(opinion("export", "--format", "jsonl"))["title"] == row["title"]
    assert "Europe/Berlin" in opinion(
        "subscription", "add", "wecom", "OPINION_ROBOT_TEAM", "--zone", "Europe/Berlin"
    ).decode("gbk")


def test_the_environment_wins_over_the_env_file(home, monkeypatch):
    home.mkdir()
    (home / ".env").write_text('OPINION_A="file"\nOPINION_B=pa${ss}\n', "utf-8")
    monkeypatch.setenv("OPINION_A", "environment")
    config = load_config()
    assert (config.get("OPINION_A"), config.get("OPINION_B")) == ("environment", "pa${ss}")
    assert "pa$" not in repr(config)


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_an_env_file_that_powershell_or_notepad_wrote_is_read(home, encoding):
    home.mkdir()
    (home / ".env").write_text("# 邮件服务器的设置，由管理员填写\r\nOPINION_A=value\r\n", encoding)
    assert load_config().get("OPINION_A") == "value"


def test_help_lists_every_command_without_importing_one(opinion):
    done = opinion("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    assert not any(heavy in done.stderr for heavy in ("scrapy", "pydantic", "numpy", "opinion.store"))
