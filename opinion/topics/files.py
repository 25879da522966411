"""Where a topic's files are: the user's own in the home folder, else the shipped ones."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from opinion.config import Config
from opinion.files.output import replacing
from opinion.files.text import read_text, refuse_larger
from opinion.model import OpinionError
from opinion.topics.errors import TopicError

SUFFIXES = {"definition": ".toml", "ontology": ".owl", "model": ".model.json"}
LARGEST_FILE = 20_000_000  # Bytes.
_FENCE = re.compile(r"^```.*", re.MULTILINE)  # Around text that was pasted from a chat or a web page.
_DECLARED_ENCODING = re.compile(r"""^(\s*<\?xml[^>]*encoding=["'])[^"']*""")
_NAME = re.compile(r"\w[\w-]{0,63}")


@dataclass(frozen=True)
class TopicText:
    """The contents of one of a topic's files."""

    place: str  # For messages.
    text: str


@dataclass(frozen=True)
class TopicFile:
    path: Traversable
    own: bool  # The user's, not shipped.

    def read(self) -> TopicText:
        if not self.own:
            return TopicText(f"ontologies/{self.path.name}", self.path.read_text(encoding="utf-8"))
        return read_own(Path(str(self.path)))


def read_own(path: Path) -> TopicText:
    try:
        refuse_larger(path, LARGEST_FILE)
        return TopicText(str(path), _FENCE.sub("", read_text(path)))
    except OpinionError as error:
        raise TopicError(str(error)) from error


def shipped_folder() -> Traversable:
    return files("opinion.ontologies")


def own_folder(config: Config) -> Path:
    return config.home / "topics"


def is_path(name: str) -> bool:
    return name.lower().endswith((".toml", ".owl")) or "/" in name or "\\" in name


def topic_name(name: str) -> str:
    """The topic that a name or a path stands for."""
    stem = Path(name).stem if is_path(name) else name
    if not _NAME.fullmatch(stem):
        raise TopicError(f'"{stem}" cannot name a topic. Use up to 64 letters, digits, "_" and "-", such as ev_safety.')
    return stem


def find_files(name: str, config: Config) -> dict[str, TopicFile]:
    """Each part that has a file here. A topic needs a definition or an ontology; the rest is optional."""
    stem = topic_name(name)
    folders: list[tuple[Traversable, bool]] = [(shipped_folder(), False), (own_folder(config), True)]
    if is_path(name):
        folders = [(Path(name).expanduser().parent, True)]
    found = {
        part: TopicFile(path, own)
        for folder, own in folders
        for part, suffix in SUFFIXES.items()
        for path in (folder / f"{stem}{suffix.upper()}", folder / f"{stem}{suffix}")
        if path.is_file()
    }
    if is_path(name) and found.keys() <= {"model"}:
        raise TopicError(f"There is no topic file at {name}. Give the path of a .toml or .owl file.")
    return found if found.keys() - {"model"} else {}


def names_on_disk(config: Config) -> set[str]:
    folders: list[Traversable] = [shipped_folder(), own_folder(config)]
    paths = (Path(file.name) for folder in folders if folder.is_dir() for file in folder.iterdir())
    return {path.stem for path in paths if path.suffix.lower() in (".toml", ".owl") and _NAME.fullmatch(path.stem)}


def no_such_topic(name: str, known: set[str]) -> TopicError:
    return TopicError(
        f'There is no topic "{name}". Choose from {", ".join(sorted(known))}, or make it with `opinion topic new`.'
    )


def write_files(folder: Path, name: str, texts: Mapping[str, str]) -> list[Path]:
    """Each file appears whole, since running workers may read it at any moment."""
    paths = [folder / f"{name}{SUFFIXES[part]}" for part in texts]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in zip(paths, texts.values(), strict=True):
            with replacing(path) as file:
                file.write(_DECLARED_ENCODING.sub(r"\1UTF-8", text).encode())
    except OSError as error:
        raise TopicError(f"{folder} cannot be written ({error.strerror}). Choose a folder of your own.") from error
    return paths
