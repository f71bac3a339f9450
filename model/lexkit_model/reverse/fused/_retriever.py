"""The fused model's evidence: a shortlist of words for a query, and what speaks for each of them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lexkit_model.arrays import Floats, Indices, Mask, Signs, best, smallest, union
from lexkit_model.reverse._scoring import WORST_RANK, Scope, open_words
from lexkit_model.reverse.fused._components import Components, Match, Matcher
from lexkit_model.reverse.fused._kinds import Request, evidence_for, recognise
from lexkit_model.reverse.fused._signals import (
    Neighbours,
    Query,
    Signals,
    Votes,
    channel_signals,
    gloss_signals,
    prior_signals,
    relation_signals,
    spelling_signals,
    tag_signal,
    vector_signals,
)

_SHORTLIST = {"glosses": 300, "head": 100, "spelling": 30, "speller": 100, "links": 80}
# Among all glosses these lose to commoner words, and an idiom's to any whose word says what it means.
_RESERVED = {"idiom": 50, "saying": 20, "new word": 30, "informal": 15}  # places, by the glosses' trait
_ROUGH = 8  # The signs of the head's targets choose this many words for each that it may propose.
_ZIPF_WEIGHT, _COMMON = 0.03, 4  # or obscure words, which have most of the glosses, would fill it


@dataclass(frozen=True)
class Shortlist:
    word_ids: Indices
    signals: Signals
    context: Floats  # the kind of query, which the fusion's weights vary with
    labels: list[Floats]
    match: Match | None
    kind: str  # that of a `Request`, which is empty for a description
    true_of: dict[str, Indices]  # as in `Found`


class Retriever:
    """It gathers evidence on the words of one scope, from the glosses that it may read or from none."""

    def __init__(self, model: Components, scope: Scope, glosses: bool, kinds: Collection[str] = ()) -> None:
        """Queries of the `kinds` get further evidence. Any other is taken for a description."""
        self.kinds = kinds
        self.model, self.words, self.matcher = model, scope.words(model.lexicon), None
        retrievable = self.words
        if glosses:
            readable = scope.glosses(model.lexicon, model.glosses)
            self.matcher = Matcher(model.glosses, model.gloss_vectors, readable)
            self._reserved = [
                (np.flatnonzero(model.gloss_traits[name][readable]), count)
                for name, count in _RESERVED.items()
                if name in model.gloss_traits
            ]
            # The head knows the other words too little to find one that its glosses would not.
            has_no_gloss = np.bincount(model.glosses.word_ids[readable], minlength=len(self.words)) == 0
            retrievable = self.words & (model.lexicon.benchmark | has_no_gloss)
        self._retrievable = np.flatnonzero(retrievable)
        self._signs = Signs.of(model.head.targets, self._retrievable)

    def __call__(
        self,
        text: str,
        allowed: Mask | None = None,
        count: int = 0,
        hidden: Mask | None = None,
        senses: Mask | None = None,
        guessed: Floats | None = None,
    ) -> Shortlist:
        """`hidden` is for learning, as in `Match`. `senses` marks the glosses that speak for their words.

        `guessed` scores every word, and the best of them join the shortlist.
        """
        model, request = self.model, self.request(text)
        query = Query.of(model, request.text)
        special = evidence_for(model, request)
        count = _depth(count, is_filtered=allowed is not None)
        is_open = open_words(text, model.lexicon, self.words if allowed is None else allowed)
        is_open = open_words(query.text, model.lexicon, is_open)
        depth = max(count, _SHORTLIST["head"]) if self.matcher else WORST_RANK
        distances = self._signs.distances(query.predicted)
        likely, predicted = self._likely(query, distances, depth)
        highest = predicted.max()  # A filter chooses among the words, and changes nothing else.
        if allowed is not None:
            likely, predicted = self._likely(query, distances, depth, allowed)
        proposed = [likely[is_open[likely]][best(predicted[is_open[likely]], depth)]]
        proposed += self._by_spelling(query, guessed, is_open)
        proposed += [own.proposed[is_open[own.proposed]] for own in special]
        links = list(query.relatives.values())
        context = [
            np.log(len(text)),
            np.log1p(len(query.words)),
            model.content_words.weights[query.words].max(initial=0),
            highest,
        ]
        match = None
        if self.matcher:
            match = Match(self.matcher, query.text, query.vector, hidden)
            rows, scores = match.nearest(count=count)
            neighbours = Neighbours.of(model, query, match, rows, scores)
            context += [scores[:1].sum(), scores[:20].sum() / 20, match.terms.cosines(rows).max(initial=0)]
            match = match.within(senses)  # only now, since the query's own words keep all their senses
            rows, scores = (rows, scores) if allowed is None else match.nearest(allowed, count)
            proposed.append(self._by_gloss(rows, scores, is_open, max(count, _SHORTLIST["glosses"])))
            for places, reserved in self._reserved:
                proposed.append(
                    self._by_gloss(*match.nearest_among(places, _ROUGH * reserved), is_open, reserved)
                )
            links += neighbours.votes.values()

        ids = union(*proposed, self._by_link(query, links, is_open))
        vectors = model.word_vectors[ids]
        likeness = vectors @ query.word_vectors.T
        signals = channel_signals(model, query, ids, highest)
        signals |= vector_signals(query, vectors, likeness)
        signals |= spelling_signals(query, ids)
        signals |= relation_signals(query, ids)
        signals |= tag_signal(model, query, ids)
        signals |= prior_signals(model, ids)
        if match:
            signals |= neighbours.signals(ids, vectors)
            signals |= gloss_signals(model, query, match, neighbours, ids, likeness)
        for own in special:
            signals |= own.signals(ids, vectors)
        true_of = {part: words for own in special for part, words in own.true_of.items()}
        return Shortlist(
            ids, signals, np.array(context, np.float32), query.labels, match, request.kind, true_of
        )

    def request(self, text: str) -> Request:
        return recognise(self.model.corrected(text), self.model.lexicon.language, self.kinds)

    def _likely(
        self, query: Query, distances: Indices, depth: int, allowed: Mask | None = None
    ) -> tuple[Indices, Floats]:
        """Return the `allowed` words whose targets' signs are nearest, and the head's exact scores."""
        kept = slice(None) if allowed is None else allowed[self._retrievable]
        words = self._retrievable[kept][smallest(distances[kept], _ROUGH * max(depth, _SHORTLIST["glosses"]))]
        return words, self.model.head.targets.dots(words, query.predicted)

    def _by_spelling(self, query: Query, guessed: Floats | None, is_open: Mask) -> list[Indices]:
        alike = np.flatnonzero((query.spelling.shared > 0) & is_open)
        proposed: list[Indices] = [alike[best(query.spelling.cosines(alike), _SHORTLIST["spelling"])]]
        for scores in (scores for scores in (query.spelt, guessed) if scores is not None):
            words = self._retrievable[is_open[self._retrievable]]
            proposed.append(words[best(scores[words], _SHORTLIST["speller"])])
        return proposed

    def _by_gloss(self, rows: Indices, scores: Floats, is_open: Mask, count: int) -> Indices:
        owners = self.model.glosses.word_ids[rows]
        prior = _ZIPF_WEIGHT * self.model.lexicon.zipf[owners].clip(max=_COMMON)
        owners = owners[np.argsort(-scores - prior, kind="stable")]
        distinct = dict.fromkeys(owners[is_open[owners]].tolist())
        return np.array(list(distinct)[:count], np.int64)

    def _by_link(self, query: Query, links: list[Votes], is_open: Mask) -> Indices:
        words = union(*(words for words, _ in links))
        words = words[is_open[words]]
        return words[best(self.model.word_vectors.dots(words, query.vector), _SHORTLIST["links"])]


def _depth(count: int, is_filtered: bool) -> int:
    """Return the least that each source proposes. It has few values, so that more answers extend fewer."""
    usual = _SHORTLIST["glosses"]
    # A filter may leave only words that a single source knows.
    return WORST_RANK if count > usual else usual * is_filtered
