"""A topic: what is followed, and its judgment of any text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Self

from opinion.model import Judgment
from opinion.text.normalise import normalise
from opinion.topics.definition import Definition, check_definition
from opinion.topics.evidence import Lexicon
from opinion.topics.filters import KeywordFilter, Watchlist
from opinion.topics.ontology import Ontology
from opinion.topics.relevance import ARTICLE, HEADLINE, probability
from opinion.topics.sites import weight_of_site

WATCHED_RELEVANCE = 0.75  # The least that a text gets for naming a watchlist entry.
_JUST_OFF_TOPIC = 0.49


class Topic:
    """Never changed once made, so threads can share it."""

    def __init__(self, name: str, definition: Definition, ontology: Ontology, version: int = 0) -> None:
        self.name, self.version, self.definition, self.ontology = name, version, definition, ontology
        self.title = definition.title or name
        self.title_en = definition.title_en or self.title
        self.alpha, self.beta, self.gamma = definition.alpha, definition.beta, definition.gamma
        self.sites, self.sources = definition.sites, definition.sources
        self.keywords, self.watchlist = definition.keywords, definition.watchlist
        self.sections = ontology.sections
        self.lexicon = Lexicon(ontology, self.keywords.alternative)
        self._filter = KeywordFilter(self.keywords)
        self._watchlist = Watchlist(self.watchlist)

    def judge(self, title: str, body: str) -> Judgment:
        title, body = normalise(title).strip(), normalise(body).strip()
        if not body:
            evidence = self.lexicon.in_headline(title)
            relevance = probability(HEADLINE, evidence.features if evidence else {})
        else:
            evidence = self.lexicon.in_article(title, body)
            relevance = probability(ARTICLE, evidence.features)
        text = f"{title}\n{body}"
        if not self._filter.has_required(text):
            relevance = min(relevance, _JUST_OFF_TOPIC)
        return self._ruled(text, relevance, evidence.terms if evidence else {})

    def judge_anchor(self, text: str) -> Judgment:
        """The chance that the page behind a headline is on topic. Required keywords may yet come in its body."""
        text = normalise(text)
        evidence = self.lexicon.in_headline(text)
        relevance = probability(HEADLINE, evidence.features if evidence else {})
        return self._ruled(text, relevance, evidence.terms if evidence else {})

    def _ruled(self, text: str, relevance: float, terms: dict[str, float]) -> Judgment:
        if excluded := self._filter.excluded_by(text):
            return Judgment(False, 0.0, terms, excluded=excluded)
        if watched := self._watchlist.named_in(text):
            relevance = max(relevance, WATCHED_RELEVANCE)
        return Judgment(relevance >= 0.5, relevance, terms, watched)

    def has_keyword(self, text: str) -> bool:
        """Whether the text answers one of the topic's queries, and holds no excluded keyword."""
        text = normalise(text)
        if self._filter.excluded_by(text):
            return False
        if self._filter.has_alternative(text) and self._filter.has_required(text):
            return True
        return bool(self._watchlist.named_in(text))

    def queries(self) -> list[str]:
        """What to ask search services for: watchlist names, then keywords by weight, then aliases."""
        weights = self.keywords.alternative
        keywords = sorted(weights, key=lambda word: -weights[word]) or [
            word.strip() for entry in self.keywords.required[:1] for word in entry.split("|")
        ]
        names = [entry.name for entry in self.watchlist]
        aliases = [alias for entry in self.watchlist for alias in entry.aliases]
        return list(dict.fromkeys(names + keywords + aliases))

    def site_weight(self, host: str) -> float:
        return weight_of_site(host, self.sites)

    def overridden(
        self,
        alpha: float | None = None,
        beta: float | None = None,
        gamma: float | None = None,
        sites: Mapping[str, float] | None = None,
    ) -> Self:
        """A copy for one run, with these thresholds and site weights over its own."""
        given = {"alpha": alpha, "beta": beta, "gamma": gamma}
        values = {name: getattr(self, name) if value is None else value for name, value in given.items()}
        checked = check_definition(values | {"sites": dict(sites or {})}, "The crawl's settings")
        topic = copy(self)
        topic.alpha, topic.beta, topic.gamma = checked.alpha, checked.beta, checked.gamma
        topic.sites = self.sites | checked.sites
        return topic

    def section_of(self, terms: Mapping[str, float] | Iterable[str]) -> str | None:
        """The section that holds most of the evidence, given a judgment's terms."""
        votes: dict[str, float] = {}
        for name, share in (terms if isinstance(terms, Mapping) else Counter(terms)).items():
            if (term := self.ontology.terms.get(name)) and term.section:
                votes[term.section] = votes.get(term.section, 0) + share
        return max(votes, key=votes.__getitem__, default=None)

    def role_of(self, name: str) -> str | None:
        """Whether a term names a "hazard", a "product" or an "organisation"."""
        return term.role if (term := self.ontology.terms.get(name)) else None

    def is_serious(self, name: str) -> bool:
        return name in self.ontology.terms and self.ontology.terms[name].serious

    def labels_of(self, name: str) -> tuple[str, ...]:
        return term.labels if (term := self.ontology.terms.get(name)) else (name,)
