import io
import sys

from opinion.cli.progress import progress, tracked


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_shows_the_bar(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress("Exporting", lambda: 3) as advance:
        assert list(tracked("abc", advance)) == ["a", "b", "c"]
    assert "Exporting" in terminal.getvalue()
    assert "3/3" in terminal.getvalue()


def test_a_log_stays_plain_and_nothing_is_counted(capsys):
    with progress("Exporting", lambda: 1 / 0) as advance:
        advance(1)
    assert capsys.readouterr() == ("", "")
