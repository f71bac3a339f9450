"""From an inflected form to its lemma."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.dataset._sorted import ByWord
from lexkit.language import Language
from lexkit.text._grammar import grammar_of

CACHED_FORMS = 1 << 16
_GUESSES = 64  # are kept, since a form is asked for under each part of speech in turn
_SHORTEST_STEM = 3  # letters after a prefix, as in a Semitic root
_OWN_WORD = 1  # A form that is commoner than its lemma by more Zipf units than this is a word of its own.
_MOST_ENCLITICS = 2
_HOST = re.compile(
    "[áéíóú]|[aei][rd]$|^[^aeiou]+[aeiou][^aeiou]?$"
)  # stressed, an infinitive, or one syllable
_UNSTRESSED = str.maketrans("áéíóú", "aeiou")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")  # as in "gutted"
_UNINFLECTED = re.compile(r"^.{,3}(?<!s)$|^..$|ss$")  # "bed" is no past tense, and "us" and "boss" no plurals


class Lemmatizer:
    """Finds lemmas by the table `inflections` and, for the forms that it lacks, by endings or a library.

    `senses` needs the columns word, pos and count, and `pos` needs word and label. Any table may be None.
    Forms are spelt, and parts of speech named, as in the tables.
    """

    def __init__(
        self,
        language: Language,
        *,
        senses: pd.DataFrame | None = None,
        pos: pd.DataFrame | None = None,
        inflections: pd.DataFrame | None = None,
    ) -> None:
        self._noun, self._verb = language.tag("noun"), language.tag("verb")
        self._guess = lru_cache(_GUESSES)(language.lemma) if language.separator else str
        self._language, self._grammar = language, grammar_of(language)
        pronouns = "|".join(self._grammar.enclitics.split()) or "(?!)"
        self._enclitic = re.compile(f"(?<=..)(?:{pronouns})$")
        self._own_lemmas = set(grammar_of(language).own_lemmas.split())
        self._prefixes = tuple(grammar_of(language).prefixes.split())
        self._prefixed = set(map(language.tag, grammar_of(language).prefixed.split()))
        self._endings = {
            language.tag(name): [rule.split(":") for rule in rules.split()]
            for name, rules in grammar_of(language).endings.items()
        }
        self._senses = ByWord.by_text(senses, "word", ["pos", "count"])
        self._tags = ByWord.by_text(pos, "word", ["label"])
        self._inflections = ByWord.by_text(inflections, "form", ["pos", "lemma"])
        self.frequencies = lru_cache(CACHED_FORMS)(self._frequencies)
        self._listed = lru_cache(_GUESSES)(self._inflections.__getitem__)

    def lemma(self, form: str, pos: str) -> str | None:
        """Return the most frequent of the lemmas that a form can have as this part of speech."""
        lemmas = [stem for stem in self.stems(form, pos) if pos in self.frequencies(stem)]
        return max(lemmas, key=lambda lemma: self.frequency(lemma, pos)) if lemmas else None

    def commonest_lemma(self, form: str, tags: Iterable[str]) -> str:
        """Return the most frequent lemma under any of these parts of speech, or else the form."""
        found = [(self.frequency(lemma, pos), lemma) for pos in tags if (lemma := self.lemma(form, pos))]
        return max(found)[1] if found else form

    def stems(self, form: str, pos: str) -> list[str]:
        """Return a form and what it might be an inflection of, whether or not the tables have that."""
        if form in self._own_lemmas or (form.startswith(self._prefixes) and pos not in self._prefixed):
            return [form]
        if listed := self.listed_lemmas(form, pos):
            return [form, *listed]
        if " " in form:
            return [form, *self._phrase_stems(form, pos)]
        stems = list(dict.fromkeys([form, self._guess_as(form, pos)]))
        if pos == self._verb and not any(pos in self.frequencies(stem) for stem in stems):
            stems += [] if self.frequencies(form) else self._under_pronouns(form)
        for prefix in self._prefixes:
            is_prefixed = form.startswith(prefix) and pos not in self.frequencies(form)
            if is_prefixed and len(stem := form.removeprefix(prefix)) >= _SHORTEST_STEM:
                stems += [stem, self._guess(stem)]
        for ending, replacement in self._endings.get(pos, ()):
            if form.endswith(ending) and not _UNINFLECTED.search(form):
                stem = form.removesuffix(ending)
                stems.append(stem + replacement)
                if not replacement and _DOUBLED.search(stem):
                    stems.append(stem[:-1])
        return stems

    def guesses(self, form: str, pos: str) -> list[str]:
        """Return the lemmas that the table and the library suggest for a form of this part of speech."""
        found = [*self.listed_lemmas(form, pos), self._guess_as(form, pos)]
        if pos == self._verb:
            found = [*found, *self._as_verb(form), *self._under_pronouns(form)]
        return list(dict.fromkeys(found))

    def _guess_as(self, form: str, pos: str) -> str:
        if pos == self._noun and self._language.capitalises_nouns:
            return self._language.lemma(form, is_noun=True)
        guess = self._guess(form)
        # To Simplemma "llámame" is "llama", but no noun takes a pronoun.
        return form if guess != form and guess in self._hosts(form) and pos != self._verb else guess

    def _as_verb(self, form: str) -> list[str]:
        """Simplemma has one lemma for a form: "cuenta" is a noun to it, but "cuentan" gives the verb."""
        ending = self._grammar.verb_ending
        return [lemma] if ending and (lemma := self._guess(form + ending)) != form + ending else []

    def _under_pronouns(self, form: str) -> list[str]:
        """Return the verbs that a form is, if it ends in pronouns: "cuéntamelo" is "contar"."""
        hosts = self._hosts(form)
        verbs = (verb for host in hosts for verb in (self._guess(host), *self._as_verb(host)))
        return [verb for verb in verbs if self._verb in self.frequencies(verb)]

    def _hosts(self, form: str) -> list[str]:
        """Return what is left without one pronoun or two. "Animales" has none, or it would mark stress."""
        hosts: list[str] = []
        while len(hosts) < _MOST_ENCLITICS and (found := self._enclitic.search(form)):
            hosts.append(form := form[: found.start()])
        return [host.translate(_UNSTRESSED) for host in hosts if _HOST.search(host)]

    def listed_lemmas(self, form: str, pos: str) -> tuple[str, ...]:
        return tuple(lemma for tag, lemma in self._listed(form) if tag == pos)

    def listed_forms(self) -> set[str]:
        return set(self._inflections.words)

    def frequency(self, lemma: str, pos: str) -> int:
        """Return the number of a lemma's senses, and of their uses in tagged text."""
        return self.frequencies(lemma).get(pos, 0)

    def _frequencies(self, lemma: str) -> dict[str, int]:
        """Return the frequency in each of a lemma's parts of speech, in the order of the `pos` table."""
        frequencies = {tag: 0 for (tag,) in self._tags[lemma]}
        for tag, count in self._senses[lemma]:
            frequencies[tag] = frequencies.get(tag, 0) + count + 1
        return frequencies

    def _phrase_stems(self, phrase: str, pos: str) -> list[str]:
        """A verb inflects its first word, and a noun its last or, as in "heads of state", its first."""
        (first, _, tail), (front, _, last) = phrase.partition(" "), phrase.rpartition(" ")
        at_first = [f"{stem} {tail}" for stem in self.stems(first, pos)[1:]]
        at_last = [f"{front} {stem}" for stem in self.stems(last, pos)[1:]]
        return {self._verb: at_first + at_last, self._noun: at_last + at_first}.get(pos, [])


def lemmas_by_form(dataset: Dataset) -> pd.Series:
    """Return the commonest lemma of each listed form, for text that has no parts of speech.

    A form that is far commoner than its lemmas, such as "species", or that is its own lemma, is left out.
    """
    if not dataset.has("inflections"):
        return pd.Series(dtype="str")
    zipf = dataset.table("words", ["word", "zipf"]).set_index("word")["zipf"]
    rows = dataset.table("inflections", ["form", "lemma"])
    rows["zipf"] = zipf.reindex(rows["lemma"]).to_numpy()
    rows = rows[rows["zipf"] + _OWN_WORD >= zipf.reindex(rows["form"], fill_value=0).to_numpy()]
    rows = rows.sort_values("zipf", kind="stable").drop_duplicates("form", keep="last")
    return rows[rows["form"] != rows["lemma"]].set_index("form")["lemma"]
