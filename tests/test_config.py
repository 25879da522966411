import pytest

from opinion.config import load_config
from opinion.model import OpinionError


def read(home, text, name=".env", encoding="utf-8"):
    (home / name).write_text(text, encoding)
    return load_config({"OPINION_HOME": str(home)})


@pytest.mark.parametrize(
    "text",
    [
        "OPINION_MAIL_FROM=舆情 监测",
        "\n# The sender\r\nopinion_mail_from = 舆情\xa0监测\r\n",
        'export OPINION_MAIL_FROM="舆情 监测"',
        "SET OPINION_MAIL_FROM=舆情 监测",
        '$env:OPINION_MAIL_FROM = "舆情 监测"',
    ],
)
def test_a_setting_as_people_type_it(tmp_path, text):
    assert read(tmp_path, text).get("OPINION_MAIL_FROM") == "舆情 监测"


def test_a_file_as_notepad_saves_it(tmp_path):
    assert read(tmp_path, "OPINION_KEEP_DAYS=90\r\n", ".env.txt", "utf-16").get("OPINION_KEEP_DAYS") == "90"


@pytest.mark.parametrize(
    "line", ["MONGO_URI: mongodb://u:secret@db", "mongodb://u:secret@db/?w=1", 'A="secret', "secret"]
)
def test_a_line_that_sets_nothing_is_named_but_not_quoted(tmp_path, line):
    with pytest.raises(OpinionError, match="line 3 cannot be read") as refusal:
        read(tmp_path, f"OPINION_KEEP_DAYS=90\n\n{line}\n")
    assert "secret" not in str(refusal.value)


def test_the_environment_wins_over_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("OPINION_KEEP_DAYS", "30")
    assert read(tmp_path, "OPINION_KEEP_DAYS=90").get("OPINION_KEEP_DAYS") == "30"
