"""Where data lives, and the operator's secrets: from the environment, or a `.env` file in the home folder."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

from opinion.model import OpinionError

# How cmd and PowerShell set a variable.
_SHELL_PREFIX = re.compile(r"^[ \t]*(?:set[ \t]+(?=\w+=)|\$env:)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Config:
    home: Path
    values: Mapping[str, str] = field(default_factory=dict, repr=False)

    def get(self, name: str) -> str | None:
        """A setting's value; an empty one counts as unset."""
        return self.values.get(name, "").strip() or None

    def writable_home(self) -> Path:
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise self._unwritable(error.strerror) from error
        if not os.access(self.home, os.W_OK):
            raise self._unwritable("Permission denied")
        return self.home

    def _unwritable(self, cause: str | None) -> OpinionError:
        return OpinionError(
            f"The home folder {self.home} cannot be written ({cause}). Set OPINION_HOME to a folder of your own."
        )


def load_config(overrides: Mapping[str, str] | None = None) -> Config:
    """Overrides (Scrapy settings) win over the environment, and that over the `.env` file."""
    values = {**os.environ, **(overrides or {})}
    if chosen := values.get("OPINION_HOME"):
        home = Path(chosen).expanduser().absolute()
    else:
        from platformdirs import user_data_path

        home = user_data_path("opinion", appauthor=False)
    # Notepad adds .txt to the name, and Explorer hides that.
    if file := next(filter(Path.is_file, (home / ".env", home / ".env.txt")), None):
        values = _read_env_file(file) | values
    return Config(home, values)


def _read_env_file(file: Path) -> dict[str, str]:
    """A line that was passed over could send the documents to the wrong store, so it is refused."""
    from dotenv.parser import parse_stream

    from opinion.files.text import read_text

    text = _SHELL_PREFIX.sub("", read_text(file).replace("\xa0", " "))
    saved = {}
    for binding in parse_stream(StringIO(text)):
        if binding.error or (binding.key and not (binding.key.isidentifier() and binding.value is not None)):
            written, line = binding.original
            line += written.count("\n") - written.lstrip().count("\n")
            raise OpinionError(f"{file}, line {line} cannot be read. Write it as NAME=value, or put # before it.")
        if binding.key and binding.value:
            saved[binding.key.upper()] = binding.value
    return saved
