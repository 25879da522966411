"""The `opinion` command. A command's module is imported only when that command runs."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from opinion.model import OpinionError

# name: (module and object in `opinion.cli`, one line of help). The object is a function or a Typer group.
COMMANDS = {
    "demo": ("demo:demo", "Crawl a bundled synthetic web, offline, and show the results."),
    "crawl": ("crawl:crawl", "Crawl one topic until nothing is waiting."),
    "run": ("run:run", "Keep all enabled topics up to date, with the website and delivery."),
    "serve": ("serve:serve", "Serve the website."),
    "status": ("status:status", "Show the five queues, stored stories, source health and recent errors."),
    "explain": ("explain:explain", "Say why a URL was stored, discarded or failed."),
    "retry": ("retry:retry", "Put the error queue back in line."),
    "topic": ("topic:app", "Create, check and improve topics."),
    "source": ("source:app", "Add, import and check sources."),
    "extract": ("extract:extract", "Show the article, records or posts of one page."),
    "rule": ("rule:app", "Show and correct the list rules of sites."),
    "import": ("importing:import_documents", "Run documents from a file through the pipelines."),
    "export": ("exporting:export_documents", "Write every stored document out."),
    "search": ("search:search", "Search the stored stories."),
    "mark": ("mark:mark", "Mark a document as relevant or not."),
    "rescore": ("rescore:rescore", "Apply a changed topic to what is stored."),
    "dedup": ("dedup:dedup", "Merge reprints into stories again, over the whole store."),
    "analyse": ("analyse:analyse", "Bring events, sections, ranks and alerts up to date."),
    "events": ("events:app", "List, explain, merge, split and dismiss events."),
    "batch": ("batch:batch", "Process an archive of saved pages, locally or on Spark."),
    "subscription": ("subscription:app", "Manage who is sent what."),
    "digest": ("digest:digest", "Send or preview what is due to subscribers."),
    "report": ("report:report", "Write a daily, weekly or single-event report as a Word file."),
    "user": ("user:app", "Manage the website's logins."),
    "backup": ("backup:backup", "Write the whole store to one file."),
    "restore": ("backup:restore", "Read a backup into the store."),
}


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        """A stand-in that is enough to print the list of commands."""
        return TyperCommand(cmd_name, help=COMMANDS[cmd_name][1]) if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        module, _, attribute = COMMANDS[str(name)][0].partition(":")
        target = getattr(import_module(f"opinion.cli.{module}"), attribute)
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=name)
        else:
            holder.command(name)(target)
        return name, typer.main.get_group(holder).commands[str(name)], rest


app = typer.Typer(
    cls=LazyCommands, add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)


@app.callback()
def opinion() -> None:
    """Follow one topic across news sites, notice boards and microblogs."""


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them reads every package's metadata.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A GBK console cannot show every crawled character.
    gc.set_threshold(5000)  # Imports make many objects and no garbage; the default would search every 700.
    try:
        app(prog_name="opinion")
    except OpinionError as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # Spares the interpreter's last search for garbage.
