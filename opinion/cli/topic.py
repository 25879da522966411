"""`opinion topic`: create, check and edit topics."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from opinion.cli import topic_terms
from opinion.cli.terminal import printable
from opinion.cli.topic_terms import Name, opened
from opinion.config import Config, load_config
from opinion.store import topic_edits, topics
from opinion.topics.checking import doubts_about, faults_of
from opinion.topics.definition import check_definition, split_words
from opinion.topics.errors import TopicError
from opinion.topics.files import find_files, names_on_disk
from opinion.topics.loading import load_topic
from opinion.topics.ontology import Ontology
from opinion.topics.topic import Topic

app = typer.Typer(help="Create, check and improve topics.", no_args_is_help=True)
Words = Annotated[list[str] | None, typer.Option(metavar="WORDS", help="Words between commas; may be repeated.")]


def _words(given: list[str] | None) -> tuple[str, ...]:
    return tuple(word for each in given or () for word in split_words(each))


@app.command("list")
def list_topics() -> None:
    """List the topics."""
    with opened() as (store, config):
        enabled = topics.enabled_topics(store, config)
        titles = topics.topic_titles(store, config)
        for name in topics.topic_names(store, config):
            title = titles[name][0] if name in titles else f"broken; see `opinion topic check {name}`"
            print(f"{name:<24}{'enabled' if name in enabled else '':<10}{printable(title)}")


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Letters, digits, _ and -.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[KEYWORD]...")] = None,
    keywords: Words = None,
    table: Annotated[Path | None, typer.Option(help="CSV or xlsx: term, class, synonyms, weight, english.")] = None,
    owl: Annotated[Path | None, typer.Option(help="An ontology as Protégé saves it.")] = None,
    title: Annotated[str, typer.Option(help="Its name on the website and in messages.")] = "",
) -> None:
    """Make a topic from keywords, a term table or an OWL file, or several of these."""
    for word in _words(words):
        if word.lower().endswith((".owl", ".ttl", ".rdf", ".owx", ".csv", ".tsv", ".xlsx", ".xls", ".txt")):
            raise TopicError(f"{word} looks like a file, not a keyword. Put --table or --owl before it.")
    with opened() as (store, config):
        paths = topic_edits.create_topic(store, name, config, _words(words) + _words(keywords), title, table, owl)
        print(_summary(topics.current_topic(store, name, config)))
    print(*(f"Wrote {path}" for path in paths), sep="\n")
    print(f"Next: `opinion topic learn {name} EXAMPLES` and `opinion source add URL --topic {name}`.")


def _summary(topic: Topic) -> str:
    counts = {
        "terms": topic.ontology.terms,
        "sections": topic.sections,
        "keywords": topic.keywords.alternative,
        "watchlist": topic.watchlist,
        "sources": topic.sources,
    }
    return f"{topic.name}: " + ", ".join(f"{what} {len(members)}" for what, members in counts.items())


@app.command()
def check(names: Annotated[list[str] | None, typer.Argument(help="Names or files; by default all.")] = None) -> None:
    """Name each fault in a topic's files, and its place."""
    config, faults = load_config(), []
    for name in names or sorted(names_on_disk(config)):
        try:
            topic = _as_written(name, config)
        except TopicError as error:
            faults.append(str(error))
            continue
        faults += [f"{name}: {fault}" for fault in faults_of(topic)]
        print(_summary(topic), *(f"  note: {doubt}" for doubt in doubts_about(topic)), sep="\n")
    if faults:
        raise TopicError("\n".join(faults))


def _as_written(name: str, config: Config) -> Topic:
    """From its files, which needs no store; or from the store, if it was made on another machine."""
    if find_files(name, config):
        return load_topic(name, config)
    with opened() as (store, _):
        return topics.current_topic(store, name, config)


@app.command()
def show(name: Name, terms: Annotated[bool, typer.Option("--terms", help="Print the ontology too.")] = False) -> None:
    """Show a topic with every edit in it."""
    with opened() as (store, config):
        topic = topics.current_topic(store, name, config)
    lines = {
        "title": [topic.title],
        "thresholds": [f"alpha {topic.alpha}", f"beta {topic.beta}", f"gamma {topic.gamma}"],
        "alternative": topic.keywords.alternative,
        "required": topic.keywords.required,
        "excluded": topic.keywords.excluded,
        "watchlist": [" / ".join((entry.name, *entry.aliases)) for entry in topic.watchlist],
        "sections": [section.name for section in topic.sections],
        "sites": [f"{host} {weight}" for host, weight in topic.sites.items()],
    }
    print(_summary(topic))
    for heading, values in lines.items():
        print(f"  {heading:<13}{printable(', '.join(values)) or '-'}")
    if terms:
        print("", *_tree(topic.ontology, None, 0), sep="\n")


def _tree(ontology: Ontology, parent: str | None, depth: int) -> Iterator[str]:
    for term in ontology.children(parent):
        yield f"{'  ' * depth}{printable(' / '.join(term.labels))}  {term.weight:g}"
        yield from _tree(ontology, term.name, depth + 1)


@app.command()
def judge(name: Name, title: str, body: Annotated[str, typer.Argument()] = "") -> None:
    """Try the topic on a headline, or on a title and a body."""
    with opened() as (store, config):
        judgment = topics.current_topic(store, name, config).judge(title, body)
    print(f"{'On' if judgment.relevant else 'Off'} topic, relevance {judgment.relevance:.2f}")
    terms = ", ".join(f"{term} {share:.0%}" for term, share in judgment.terms.items())
    for heading, text in {
        "terms": terms,
        "watchlist": ", ".join(judgment.watched),
        "excluded": judgment.excluded,
    }.items():
        if text:
            print(f"  {heading}: {printable(text)}")


@app.command()
def keywords(name: Name, add: Words = None, require: Words = None, exclude: Words = None, remove: Words = None) -> None:
    """Add alternative, required or excluded keywords, or remove any."""
    with opened() as (store, config):
        now = topics.current_topic(store, name, config).keywords
        lists = [(*now.alternative, *_words(add)), now.required + _words(require), now.excluded + _words(exclude)]
        if unknown := set(_words(remove)).difference(*lists):
            raise TopicError(f"Not a keyword of {name}: {', '.join(sorted(unknown))}. See `opinion topic show {name}`.")
        kept = ([word for word in words if word not in _words(remove)] for words in lists)
        topic_edits.set_keywords(store, name, config, *kept)
    show(name)


@app.command()
def watch(
    name: Name,
    entry: Annotated[str, typer.Argument(help="An organisation, brand or product.")],
    alias: Words = None,
    exclude: Words = None,
) -> None:
    """Keep every document that names this, even with no topic term in it."""
    given = {"name": entry, "aliases": _words(alias), "exclusions": _words(exclude)}
    with opened() as (store, config):
        topic_edits.watch(store, name, config, check_definition({"watchlist": [given]}, name).watchlist[0])
    print(f"Watching {entry}.")


@app.command()
def unwatch(name: Name, entry: str) -> None:
    """Take an entry off the watchlist."""
    with opened() as (store, config):
        topic_edits.unwatch(store, name, config, entry)
    print(f"No longer watching {entry}.")


@app.command()
def enable(name: Name) -> None:
    """Have `opinion run` keep this topic up to date."""
    with opened() as (store, config):
        topics.enable(store, name, config)
    print(f"Enabled {name}.")


@app.command()
def disable(name: Name) -> None:
    """Have `opinion run` leave this topic alone. Its documents stay."""
    with opened() as (store, config):
        topics.enable(store, name, config, enabled=False)
    print(f"Disabled {name}.")


@app.command()
def export(name: Name, folder: Annotated[Path, typer.Argument()] = Path()) -> None:
    """Write a topic out as its TOML and OWL files, with every edit in them."""
    with opened() as (store, config):
        print(*(f"Wrote {path}" for path in topic_edits.export_topic(store, name, config, folder)), sep="\n")


@app.command()
def reset(name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Drop the edits made on the website and the command line, and go back to the topic's files."""
    if not yes:
        typer.confirm(f"Drop every edit of {name}'s keywords, watchlist and sources?", abort=True)
    with opened() as (store, config):
        topics.reset_topic(store, name, config)
        print(_summary(topics.current_topic(store, name, config)))


for command in (topic_terms.learn, topic_terms.expand, topic_terms.proposals, topic_terms.accept, topic_terms.reject):
    app.command()(command)
