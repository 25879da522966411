"""Where data lives, and the operator's secrets: from the environment, or a `.env` file in the home folder."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

from opinion.model import OpinionError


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
    if (file := home / ".env").is_file():
        from dotenv import dotenv_values

        from opinion.files import read_text

        saved = dotenv_values(stream=StringIO(read_text(file)), interpolate=False)
        values = {name: value for name, value in saved.items() if value} | values
    return Config(home, values)
