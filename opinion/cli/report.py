"""`opinion report`: a daily, weekly or single-event report as a Word file."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

from opinion.analysis.update import analyse
from opinion.config import load_config
from opinion.delivery.drafts import get_draft, new_draft
from opinion.delivery.report import report_filename, write_report
from opinion.model import OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.topics import current_topic
from opinion.text.dates import parse_date


def report(
    topic: Annotated[str | None, typer.Option(help="The topic to report on.")] = None,
    weekly: Annotated[bool, typer.Option("--weekly/--daily", help="Seven days, or one.")] = False,
    day: Annotated[str | None, typer.Option(help="The period's last day (default today, in UTC+8).")] = None,
    event: Annotated[str | None, typer.Option(help="Report on this one event, from `opinion events list`.")] = None,
    saved: Annotated[str | None, typer.Option(help="The key of a report edited on the website.")] = None,
    language: Annotated[str | None, typer.Option(help="zh (default) or en.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The file or folder to write to.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file of that name.")] = False,
) -> None:
    """Write a report as an editable Word file."""
    config, now = load_config(), wall_clock()
    with open_store(config) as store:
        if saved:
            draft = get_draft(store, saved)
        elif topic:
            followed, last_day = current_topic(store, topic, config), _read_day(day, now)
            analyse(store, followed, now)
            kind = "event" if event else "weekly" if weekly else "daily"
            draft = new_draft(store, followed.name, kind, now, day=last_day, event=event)
        else:
            raise OpinionError("Say what to report on: --topic NAME, or --saved KEY.")
        draft.language = (language or draft.language).lower()
        content = write_report(store, config, draft, now)
    path = output if output and not output.is_dir() else (output or Path()) / report_filename(draft)
    try:
        with path.open("wb" if force else "xb") as file:
            file.write(content)
    except FileExistsError:
        raise OpinionError(f"{path} exists, and may have been edited. Name another with -o, or add --force.") from None
    except OSError as error:
        raise OpinionError(f"{path} cannot be written ({error.strerror}). Close it, or name another with -o.") from None
    print(path)


def _read_day(text: str | None, now: datetime) -> date | None:
    if text is None:
        return None
    if moment := parse_date(text, now):
        return moment.date()
    raise OpinionError(f"{text!r} is not a day. Write it as 2026-06-01.")
