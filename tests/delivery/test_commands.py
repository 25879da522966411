from datetime import timedelta

import docx

from opinion.model import wall_clock
from tests.delivery.desk import POISONING, TOPIC


def test_subscribe_preview_send_and_remove(desk, robot, home, opinion):
    (home / ".env").write_text(f"OPINION_ROBOT_DUTY={desk.config.get('OPINION_ROBOT_DUTY')}\n")
    desk.now = wall_clock()
    desk.publish(*POISONING, analysed=False)
    assert POISONING[0] in opinion("digest", "--preview", "--topic", TOPIC).stdout

    options = ("--topic", TOPIC, "--at", "8点,17:30", "--region", "浙江", "--no-alerts")
    added = opinion("subscription", "add", "feishu", "OPINION_ROBOT_DUTY", *options).stdout
    assert "浙江省; digests at 08:00, 17:30 Asia/Shanghai; no alerts" in added
    key = added.split()[0]
    assert "浙江省" not in opinion("subscription", "change", key, "--region", "none").stdout

    robot.script.append((200, {"code": 19001}, {}))
    assert "1 failed" in opinion("digest", "--now", check=False).stderr
    assert "token in its URL is wrong" in opinion("subscription", "outbox").stdout
    opinion("subscription", "test", key)
    assert opinion("digest").stdout == "1 sent, 0 waiting.\n"
    assert POISONING[0] in robot.text
    opinion("subscription", "remove", key)
    assert "No subscriptions" in opinion("subscription", "list").stdout


def test_a_report_never_replaces_an_edited_file(desk, opinion, tmp_path):
    desk.publish(*POISONING)
    command = ("report", "--topic", TOPIC, "--weekly", "--day", "2026/6/1", "--language", "EN", "-o", tmp_path)
    opinion(*command)
    paragraphs = docx.Document(tmp_path / "food_safety-weekly-2026-06-01.docx").paragraphs
    assert paragraphs[1].text.startswith("2026-05-26 to 2026-06-01")
    assert "--force" in opinion(*command, check=False).stderr


def test_a_report_on_an_archive_analyses_it_first(desk, opinion, tmp_path):
    desk.publish(*POISONING, published=desk.now - timedelta(days=800), analysed=False)
    opinion("report", "--topic", TOPIC, "--since", "2024-01-01", "--until", "2024-12-31", "-o", tmp_path)
    paragraphs = docx.Document(tmp_path / "food_safety-2024-01-01-2024-12-31.docx").paragraphs
    assert f"1. {POISONING[0]}" in [paragraph.text for paragraph in paragraphs]
