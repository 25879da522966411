"""`opinion report`: a report on a period or on one event, as a Word file."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

from opinion.analysis.update import horizon
from opinion.cli.analyse import catch_up
from opinion.cli.options import moment
from opinion.config import load_config
from opinion.delivery.drafts import first_picks, get_draft, new_draft
from opinion.delivery.report import report_filename, write_report
from opinion.files.output import replacing
from opinion.model import CHINA, OpinionError, wall_clock
from opinion.store import open_store
from opinion.store.topics import current_topic


def report(
    topic: Annotated[str | None, typer.Option(help="The topic to report on.")] = None,
    weekly: Annotated[bool, typer.Option("--weekly/--daily", help="Seven days, or one.")] = False,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="The first day of any other period.")] = None,
    day: Annotated[
        str | None, typer.Option("--day", "--until", metavar="DATE", help="The last day (default today, in UTC+8).")
    ] = None,
    event: Annotated[str | None, typer.Option(help="Report on this one event, from `opinion events`.")] = None,
    saved: Annotated[str | None, typer.Option(help="The key of a report edited on the website.")] = None,
    language: Annotated[str | None, typer.Option(help="zh (default) or en.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The file or folder to write to.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file of that name.")] = False,
) -> None:
    """Bring the analysis up to date, then write a report as an editable Word file."""
    if sum(map(bool, (weekly, since, event, saved))) > 1:
        raise OpinionError("Give only one of --weekly, --since, --event and --saved.")
    config, now = load_config(), wall_clock()
    with open_store(config) as store:
        if saved:
            draft = get_draft(store, saved)
        elif topic:
            followed = current_topic(store, topic, config)
            kind = "event" if event else "period" if since else "weekly" if weekly else "daily"
            first, last = _day(since, "--since", now), _day(day, "--day", now)
            draft = new_draft(store, followed.name, kind, now, day=last, first_day=first, event=event)
            is_archived = draft.period()[0].timestamp() < horizon(now)
            if catch_up(store, followed, now, everything=is_archived).documents and not event:
                draft.picks = first_picks(store, draft)
        else:
            raise OpinionError("Say what to report on: --topic NAME, or --saved KEY.")
        draft.language = (language or draft.language).lower()
        content = write_report(store, config, draft, now)
    path = output if output and not output.is_dir() else (output or Path()) / report_filename(draft)
    if path.exists() and not force:
        raise OpinionError(f"{path} exists, and may have been edited. Name another with -o, or add --force.")
    with replacing(path) as file:
        file.write(content)
    print(path)


def _day(text: str | None, option: str, now: datetime) -> date | None:
    return given.astimezone(CHINA).date() if (given := moment(text, option, now)) else None
