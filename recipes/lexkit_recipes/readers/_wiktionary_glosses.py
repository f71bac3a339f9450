"""The French and German Wiktionaries, from extracts that have only headwords and the text of their senses.

The extracts have lost the words that stood in templates, and give no parts of speech.
"""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lexkit import Language

_ADDRESS = re.compile(r"\[+(?:https?:)?//.*|\{\{(?:Literatur|source|Internetquelle|[Rr]ef).*")
_PICTURE = re.compile(r"(?:vignette|thumb|mini)\|.*")
_MARKUP = re.compile(r"[][{}|<>_#†]|https?:|www\.|&\w+;|''|\(\W*\)|\( | \)| ,|,[,.;]|^[^\w(„«\"]|\bISBN\b")
_LONGEST = 400  # characters; what is longer is an article or a quotation

_FRENCH_END = re.compile(r"(?<=[a-zà-ÿ)»]{3}\.)(?<!\bapr\.) ?(?=[A-ZÀ-Ý(—→])|(?<=\.) —| — (?=[A-Z]|$)|→")
_FRENCH_LABEL = re.compile(r"\(([^()]{1,60})\),? (?=[A-ZÀ-Ý])")
_FRENCH_EMPTY = re.compile(
    r"""(?ix) ^(?:
        (?:(?:ancien(?:ne)?|autre|mauvaise)[ ])?
        (?: variante | (?:quasi-)?synonyme | orthographe | graphie | abréviation | apocope | aphérèse | sigle
          | acronyme | ellipse | verlan | pluriel | féminin | masculin | participe
        ) (?:[ ]\S+){0,3}?[ ](?:d[eu]s?\b|d'|pour)
      | autre[ ](?:nom|forme|appellation|écriture) | (?:diminutif|contraction)[ ]de[ ]\S+$
      | forme[ ](?:\S+[ ])?(?:féminine|pronominale|abrégée|élidée|ancienne|courte)
      | (?:première|deuxième|troisième)[ ]personne[ ]du | voir[ ](?:aussi\b|\S+$) | cf\. | note\b
      | nom[ ]de[ ]famille | patronyme\W*$ | prénom\b | définition[ ]manquante
      | (?:il[ ])?(?:s'emploie|se[ ]dit|s'utilise)[ ](?:aussi|surtout|également)\W*$ | \([^()]*\)\W*$
    )"""
)
# A function word that has lost its noun.
_FRENCH_GAP = re.compile(
    r"""(?x) \b(?:de|du|des|le|la|les|une?|aux?|à|en|par|pour|sur|dans|et|ou|comme|que|avec|sous)[ ]?[.;:)]?$
      | \b(?:de|du|des|la|les|aux?|à|en|et|ou)[ ]?[.)] | \b[ldLD]'(?:[ .,)]|$) | :\W*$ | \([^)]*$
      | \b(?:de|du|des|les|la|le|aux?)[ ](?:et|du|des|dans|sur|à)[ ]
      | \b(?:du|des|aux?|les?|la)[ ](?:de|qui|en)[ ] | À[ ]rapprocher
    """
)
_FRENCH_OPENINGS = {
    "adj": r"qui|dont|relati(?:f|ve)|qualifie|que l'on|qu'on|propre (?:à|aux?)|en rapport|à qui|où",
    "adv": r"(?:d'une|de) (?:manière|façon)|d'un point de vue|du point de vue",
    "noun": r"une?|le|la|les|l(?=')|ce|celui|celle|action|personne|fait d[e']|sorte|ensemble|nom|partie|état"
    r"|qualité|caractère|habitante?|espèce|genre|type|femme|homme|lieu|pièce|instrument|petite?|membre",
}
_FRENCH_PRONOUN = re.compile(r"^(?:ne (?:pas |plus )?|se |s'|n')+")
_ROUNDS = 3

_GERMAN_LABEL = re.compile(r"([^:(„]{0,60}): ")
_GERMAN_SOURCE = re.compile(r"(?<=“)[,.]? ?(?:Stichwort|Seite|Band|[A-Z,]).*|(?<=[a-zß]{3})\.(?= ?[A-Z,]).*")
_GERMAN_EMPTY = re.compile(
    r"""(?ix) (?:^|[:,;][ ])(?:\w+[ ])?(?:
        (?: kurz | \w{0,30}(?:abkürzung|kurzform|kurzwort|kurzbezeichnung|schreibweise|schreibung)
          | nebenform | koseform | akronym | variante | synonym | plural | partizip[ ]\w+ | diminutiv
          | verkleinerungsform
        ) :?[ ](?:für|von|zu|des)\b
      | siehe\b | vergleiche\b | \w*(?:vorname|nachname|familienname)\b | \w*kennzeichen[ ]für
    ) | \b(?:Stichwort|Seite[ ]\d|Bedeutung[ ]\d|siehe[ ](?:oben|unten)) | :\W*$ | \([^)]*$ | ^\([^()]*\)$
      | [ ](?:der|des|dem|eine[mnrs]?|von|für|und|oder)$ | [ ]\.
    """
)
# `lookup` knows an offensive sense by its English label.
_GERMAN_OFFENCE = {
    "abwertend": "derogatory",
    "pejorativ": "pejorative",
    "derb": "vulgar",
    "vulgär": "vulgar",
    "Schimpfwort": "offensive",
    "beleidigend": "offensive",
    "diskriminierend": "offensive",
}
_GERMAN_ADVERB = re.compile(r"(?:weise|wärts|mals?|maßen|halber|dings|falls|seits)$")
_GERMAN_ADJECTIVE = re.compile(r"(?:ig|lich|isch|bar|sam|haft|los|voll|frei|reich|iv|ell|end)$")


def _french(sense: str) -> tuple[str, str]:
    """Return a sense's first sentence and its label. Later sentences are notes on grammar, and sources."""
    label = _FRENCH_LABEL.match(sense)
    text = _FRENCH_END.split(sense[label.end() :] if label else sense)[0].strip()
    plain = text.replace("’", "'")
    if _FRENCH_EMPTY.match(plain) or _FRENCH_GAP.search(plain) or " ." in text[:-2]:
        return "", ""
    return re.sub(r" \.$", ".", text), label[1] if label else ""


def _german(sense: str) -> tuple[str, str]:
    """Return a sense and its labels, which stand before a colon."""
    text, labels = _GERMAN_SOURCE.sub("", sense).strip(), list[str]()
    if _GERMAN_EMPTY.search(text):
        return "", ""
    while label := _GERMAN_LABEL.match(text):
        labels += filter(None, re.split("[,;] ", label[1]))
        text = text[label.end() :]
    labels += [english for own, english in _GERMAN_OFFENCE.items() if own in " ".join(labels).split()]
    return re.sub("^„([^„“]*)“$", r"\1", text), "; ".join(dict.fromkeys(labels))


def _french_pos(rows: pd.DataFrame) -> list[str | None]:
    """A definition can stand in for its word, so it mostly opens with a word of the same part of speech.

    >>> senses = [("laper", "Boire à coups de langue."), ("seau", "Sorte de vase."), ("bac", "Seau large.")]
    >>> _french_pos(pd.DataFrame(senses, columns=["written", "definition"]))
    ['verb', 'noun', 'noun']
    """
    lemma, words = Language.of("fr").lemma, rows["written"].tolist()
    texts = [text.lower().replace("’", "'") for text in rows["definition"].tolist()]
    heads = [re.split("[ ,.;]", _FRENCH_PRONOUN.sub("", text))[0] for text in texts]
    opening = re.compile("|".join(rf"(?P<{tag}>{own})\b" for tag, own in _FRENCH_OPENINGS.items()))

    def conjugates(word: str) -> bool:
        stem = re.sub("(?:er|ir|oir|re)$", "", word)
        forms = (f"{stem}{ending}" for ending in ("é", "ait", "issait", "it", "u"))
        return stem != word and (word in ("être", "avoir") or any(lemma(form) == word for form in forms))

    verbs = set(filter(conjugates, {*heads, *words}))

    def evident(word: str, text: str, head: str) -> str | None:
        if word[0].isupper():
            return "noun"
        if found := opening.match(text):
            return found.lastgroup
        if word.endswith(("er", "ir", "re")) and (head in verbs or (word in verbs and head.endswith("re"))):
            return "verb"
        return "adv" if word.endswith("ment") and text.startswith(("avec ", "sans ", "en ", "par ")) else None

    tags = list(map(evident, words, texts, heads))
    for _ in range(_ROUNDS):
        votes = defaultdict[str, Counter[str]](Counter)
        for word, tag in zip(words, tags, strict=True):
            if tag and tag != "verb":
                votes[word][tag] += 1
        # "Grand vase" opens with an adjective too, so only one that stands alone counts.
        usual = {word: next(iter(own)) for word, own in votes.items() if len(own) == 1}
        for row, (text, head) in enumerate(zip(texts, heads, strict=True)):
            is_alone = text[len(head) : len(head) + 2].strip() in (",", ".", ";")
            if not tags[row] and words[row] not in verbs and (usual.get(head) == "noun" or is_alone):
                is_adverb_like = is_alone and words[row].endswith("ment")
                tags[row] = usual.get(head) if (usual.get(head) == "adv") == is_adverb_like else None
    return tags


def _german_pos(rows: pd.DataFrame) -> list[str | None]:
    """A noun has a capital, and a verb or an adjective is known by its endings.

    >>> _german_pos(pd.DataFrame({"written": ["Essen", "essen", "offen", "oben"], "definition": ""}))
    ['noun', 'verb', 'adj', None]
    """
    lemma = Language.of("de").lemma

    def tag(word: str, definition: str) -> str | None:
        if not word.islower():
            return "noun" if word[0].isupper() and " " not in word else None
        if word.endswith(("en", "ern", "eln")):
            stem = word.removesuffix("n").removesuffix("e")
            if any(lemma(stem + ending) == word for ending in ("t", "et")):
                return "verb"
        if _GERMAN_ADVERB.search(word):
            return "adv"
        if _GERMAN_ADJECTIVE.search(word) or lemma(word.removesuffix("e") + "em") == word:
            return "adj"
        is_verb = word.endswith(("en", "ern", "eln")) and definition.startswith(("etwas ", "sich ", "jemand"))
        return "verb" if is_verb else None

    return list(map(tag, rows["written"].tolist(), rows["definition"].tolist()))


@dataclass(frozen=True)
class _Edition:
    clean: Callable[[str], tuple[str, str]]
    tag: Callable[[pd.DataFrame], list[str | None]]


EDITIONS = {"fr": _Edition(_french, _french_pos), "de": _Edition(_german, _german_pos)}


def read_glosses(folder: Path, code: str, is_wanted: Callable[[str], bool]) -> pd.DataFrame:
    """Return written, definition, usage and pos for each sense that gives a wanted headword's meaning."""
    edition, found = EDITIONS[code], []
    with gzip.open(folder / "glosses.txt.gz", "rt", encoding="utf-8") as file:
        for line in file:
            written, _, senses = line.rstrip("\n").partition("\t")
            for sense in senses.split(" | ") if is_wanted(written) else ():
                text, usage = edition.clean(_ADDRESS.sub("", _PICTURE.sub("", sense)))
                is_word_itself = text.lower().rstrip(".") == written.lower()
                if 2 < len(text) <= _LONGEST and not is_word_itself and not _MARKUP.search(text):
                    found.append((written, text, usage or None))
    rows = pd.DataFrame(found, columns=["written", "definition", "usage"], dtype="str")
    return rows.assign(pos=pd.Series(edition.tag(rows), dtype="str"))
