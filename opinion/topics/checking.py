"""What is legal in a topic but probably not meant."""

from collections import defaultdict
from collections.abc import Iterator

from opinion.text.matching import TermMatcher
from opinion.text.normalise import normalise
from opinion.topics.definition import choices, split_words
from opinion.topics.topic import Topic


def faults_of(topic: Topic) -> Iterator[str]:
    """What keeps a topic that loads from ever finding what it asks for."""
    keywords = topic.keywords
    if not (topic.lexicon.breadth or topic.watchlist or any(source.on_topic for source in topic.sources)):
        yield "keywords.alternative: the topic has no terms, so nothing can match. Add keywords or an OWL file."
    excluded = TermMatcher(keywords.excluded)
    wanted = {
        "keywords.alternative": keywords.alternative,
        "keywords.required": [word for word in keywords.required if len(choices(word)) == 1],
        "watchlist": [entry.name for entry in topic.watchlist],
    }
    for place, words in wanted.items():
        for word in words:
            for veto in sorted(excluded.found(normalise(word))):
                yield f'{place}: "{word}" can never match, since "{veto}" is excluded. Remove one of the two.'
    for name in ("alpha", "beta"):
        if getattr(topic, name) == 1:
            yield f"{name}: no page can be above 1. Use a lower threshold, such as 0.5."


def doubts_about(topic: Topic) -> Iterator[str]:
    if not any(source.enabled for source in topic.sources):
        yield "sources: there are none, so a crawl needs `-a seeds=FILE`. Add one with `opinion source add`."
    owners: dict[str, set[str]] = defaultdict(set)
    for term in topic.ontology.terms.values():
        for label in term.labels:
            owners[normalise(label)].add(term.name)
    for label, names in owners.items():
        if len(names) > 1:
            yield f'ontology: "{label}" is a label of {" and ".join(sorted(names))}. The weightier term gets it.'
    for word in (*topic.keywords.alternative, *topic.keywords.required, *topic.keywords.excluded):
        if len(word) == 1:
            yield f'keywords: "{word}" is one character, so it matches only where it stands as a word.'
        elif len(split_words(word)) > 1:
            yield f'keywords: "{word}" matches only as a whole, with its spaces and marks. List its words one by one.'
