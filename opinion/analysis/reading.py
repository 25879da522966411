"""Everything that the analysis takes from one document's text."""

from dataclasses import dataclass

from opinion.analysis.entities import named_entities
from opinion.analysis.passages import OPENING, Passages, passages_of
from opinion.analysis.places import Place, named_places
from opinion.analysis.profiles import Profile
from opinion.analysis.sentiment import sentiment_of
from opinion.analysis.times import DAY, time_of
from opinion.analysis.vectors import Vocabulary
from opinion.analysis.wording import Wording
from opinion.store.base import Row
from opinion.topics.topic import Topic

_NAMES_WITHIN = 5 * OPENING
_ARTICLE_WORDS = 1000  # Whatever its length, an article is not drawn into an event just because all talk of it.
_ANGLES = {"incident": "trouble", "inspection": "trouble", "policy": "policy", "promotion": "promotion"}
_CHINA_OFFSET = 1 / 3  # Of a day.


@dataclass(frozen=True)
class Reading:
    labels: Row  # For the document's row.
    profile: Profile


def read_document(document: Row, topic: Topic, vocabulary: Vocabulary) -> Reading:
    passages = passages_of(document)
    wording = Wording(passages)
    terms = document["terms"]
    gravity, evidence = wording.gravity([term for term in list(terms)[:3] if topic.is_serious(term)])
    places = named_places(f"{passages.headline}\n{passages.opening}")
    text = f"{document['title']}\n{document['body'][:_NAMES_WITHIN]}".encode(errors="replace").decode()
    labels = {
        "section": topic.section_of(terms),
        "sentiment": sentiment_of(passages, wording),
        "genre": wording.genre,
        "gravity": gravity,
        "gravity_evidence": evidence,
        "places": list(dict.fromkeys(part for place in places for part in place)),
        "entities": named_entities(topic, terms, text),
    }
    return Reading(labels, _profile(document | labels, passages, places, vocabulary))


def _profile(document: Row, passages: Passages, places: list[Place], vocabulary: Vocabulary) -> Profile:
    headline = f"{passages.headline}\n" * 2 if passages.titled or document["title"] not in document["body"] else ""
    vector, words = vocabulary.vector(headline + passages.opening, passages.titled)
    day = time_of(document) / DAY + _CHINA_OFFSET
    is_local = 0 < len({place[0] for place in places}) < 3
    return Profile(
        stories=1,
        articles=passages.article,
        words=_ARTICLE_WORDS if passages.titled or document["gravity"] else words,
        days=day,
        days_squared=day * day,
        vector=vector,
        provinces={places[0][0]: 1.0} if is_local else {},
        angles={angle: 1.0} if passages.titled and (angle := _ANGLES.get(document["genre"])) else {},
    )
