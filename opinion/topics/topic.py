"""A topic: what is followed, and its judgment of any text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from math import tanh
from typing import Any, Self

from opinion.model import Judgment
from opinion.text.language import is_english
from opinion.text.normalise import normalise
from opinion.topics.definition import Definition, check_definition, choices
from opinion.topics.evidence import Lexicon, shares
from opinion.topics.files import TopicText
from opinion.topics.filters import KeywordFilter, Watchlist
from opinion.topics.marks import Marks, text_digest
from opinion.topics.ontology import Ontology, Term
from opinion.topics.relevance import Model, first_words, opening_of, probability, read_model
from opinion.topics.sites import weight_of_site

WATCHED_RELEVANCE = 0.75  # The least that a text gets for naming a watchlist entry.
MARKED = "marked as not relevant"  # Stands in a judgment where the excluded keyword would.
_JUST_OFF_TOPIC = 0.49


class Topic:
    """Never changed once made, so threads can share it."""

    def __init__(
        self,
        name: str,
        definition: Definition,
        ontology: Ontology,
        model: TopicText | None = None,
        marks: Mapping[str, Any] | None = None,
        version: int = 0,
    ) -> None:
        self.name, self.version, self.definition, self.ontology = name, version, definition, ontology
        self.title = definition.title or name
        self.title_en = definition.title_en or self.title
        self.alpha, self.beta, self.gamma = definition.alpha, definition.beta, definition.gamma
        self.sites, self.sources = definition.sites, definition.sources
        self.keywords, self.watchlist = definition.keywords, definition.watchlist
        self.sections = ontology.sections
        required = [word for entry in self.keywords.required for word in choices(entry)]
        weights = self.keywords.alternative or ({} if ontology.terms else dict.fromkeys(required, 1.0))
        self.lexicon = Lexicon(ontology, weights)
        self._queries = sorted(weights, key=lambda word: -weights[word]) or ontology.leading_names()
        self._model = model
        self._general = read_model(None, self.lexicon.breadth)
        self._fitted = read_model(model, self.lexicon.breadth) if model else self._general
        self._marks = Marks(marks or {})
        self._filter = KeywordFilter(self.keywords, self._queries)
        self._watchlist = Watchlist(self.watchlist)

    def judge(self, title: str, body: str) -> Judgment:
        title, body = normalise(title).strip(), normalise(body).strip()
        log_odds, terms, opening = self.weigh(title, body)
        text = f"{title}\n{body}"
        if self._marks.texts and (mark := self._marks.texts.get(text_digest(title, body))) is not None:
            return Judgment(mark, float(mark), terms, self._watchlist.named_in(text), None if mark else MARKED)
        return self._conclude(log_odds, terms, opening, text, self._filter.has_required(text))

    def judge_anchor(self, text: str) -> Judgment:
        """The chance that the page behind a headline is on topic. Required keywords may yet come in its body."""
        text = normalise(text)
        features, terms = self.lexicon.in_headline(text)
        scorer = self._model_for(text).headline
        return self._conclude(scorer.log_odds(features, text) + scorer.to_anchors, terms, text, text, True)

    def weigh(self, title: str, body: str) -> tuple[float, dict[str, float], str]:
        """Normalised text's log-odds before users' marks and rules, its terms, and the part whose wording counts."""
        if not body:
            features, terms = self.lexicon.in_headline(title)
            return self._model_for(title).headline.log_odds(features, title), terms, title
        title = title or first_words(body)
        features, terms = self.lexicon.in_article(title, body)
        opening = opening_of(title, body)
        return self._model_for(opening).article.log_odds(features, title, opening), terms, opening

    def _model_for(self, text: str) -> Model:
        """The fitted model knows only Chinese wording."""
        return self._general if is_english(text) else self._fitted

    def _conclude(self, log_odds: float, terms: dict[str, float], opening: str, text: str, complete: bool) -> Judgment:
        if excluded := self._filter.excluded_by(text):
            return Judgment(False, 0.0, terms, excluded=excluded)
        if cues := self._marks.cues:
            log_odds += cues.log_odds(opening)
            if log_odds >= 0 and not terms:
                terms = shares({word: cues.weights[word] for word in cues.found(opening)})
        relevance = probability(log_odds)
        if not (terms and complete):  # Wording alone can rank a text, but it takes a term to put one on topic.
            relevance = _JUST_OFF_TOPIC * tanh(relevance / _JUST_OFF_TOPIC)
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
        names = [entry.name for entry in self.watchlist]
        aliases = [alias for entry in self.watchlist for alias in entry.aliases]
        return list(dict.fromkeys([*names, *self._queries, *aliases]))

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

    def with_terms(self, terms: Iterable[Term]) -> "Topic":
        """The topic as it would be with these terms too, and no marks."""
        ontology = Ontology([*self.ontology.terms.values(), *terms], self.ontology.rarity)
        return Topic(self.name, self.definition, ontology, self._model)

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
