"""WN-LMF, the XML format of wordnets. It is read as a stream, and no entity is expanded."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from lexkit._errors import InputError
from lexkit.files._columns import ENTRY_COLUMNS, WORDNET_POS, Row, Wanted
from lexkit.files._file import MAX_FIELD, File, check_rows, check_size, opened
from lexkit.language import Language
from lexkit.store._places import StrPath

_MAX_ELEMENTS = 4_000_000  # the Open English WordNet has about a quarter as many
_MAX_DEPTH = 100
_MAX_TAG = 1_000_000  # bytes
_TEXTS = ("Definition", "Example", "Count")
_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(?:\?xml|!DOCTYPE|!--|LexicalResource)")


@dataclass
class WnLmf:
    """The lexicons of one language, as rows of text. An attribute that is absent is empty.

    A word's senses are in the wordnet's order, with the first sense first.
    """

    lexicons: list[dict[str, str]] = field(default_factory=list)  # their attributes
    senses: list[tuple[str, ...]] = field(default_factory=list)  # id, lemma, pos, synset, identifier
    forms: list[tuple[str, ...]] = field(default_factory=list)  # form, lemma, pos
    synsets: list[tuple[str, ...]] = field(default_factory=list)  # id, ili, pos, lexfile, members
    links: list[tuple[str, ...]] = field(default_factory=list)  # a sense or a synset, relation, target
    texts: list[tuple[str, ...]] = field(default_factory=list)  # a sense or a synset, element, language, text


class _Entry(NamedTuple):
    lemma: str = ""
    pos: str = ""
    index_form: str = ""  # entries that share it number their senses together, as "god" and "God" do


class _Sense(NamedTuple):
    id: str
    entry: int | str  # its entry's place, or the id of an entry in the lexicon that is extended
    synset: str
    identifier: str
    number: float


def read_wn_lmf(path: StrPath, language: Language) -> WnLmf:
    """Read a language's lexicons from a file, which may be compressed or in an archive."""
    with opened(Path(path), language) as file:
        return _read(file)


def is_wn_lmf(file: File, wanted: Wanted) -> bool:
    return bool(_XML.match(file.head.replace(b"\0", b"")))


def wn_lmf_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Rows are numbered by their place among the senses."""
    found, definitions = _read(file), defaultdict[str, list[tuple[str, str]]](list)
    for synset, element, code, text in found.texts:
        if element == "Definition":
            definitions[synset].append((code, text))
    for number, (_, word, letter, synset, _) in enumerate(found.senses, 1):
        for code, text in definitions.get(synset, [("", "")]):
            yield Row(number, ENTRY_COLUMNS, (word, text, WORDNET_POS.get(letter)), language=code)


def _read(file: File) -> WnLmf:
    path, language = file.path, file.language
    _check_limits(file)
    reader, stream = _Reader(path, language), file.stream()
    try:
        while part := stream.read(_MAX_TAG // 4):
            reader.parser.Parse(part)
            check_rows(stream.tell() - reader.parser.CurrentByteIndex, path, _MAX_TAG, "bytes in one tag")
        reader.parser.Parse(b"", True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"{path} is not a whole file of WN-LMF ({error}).") from None
    found = reader.finish()
    if not found.lexicons and reader.other_languages:
        raise InputError(
            f"{path} is a wordnet of {', '.join(sorted(reader.other_languages))}, and not of {language.code}."
        )
    if reader.extended and not found.synsets:
        raise InputError(
            f"{path} only extends the wordnet {reader.extended}. Put both lexicons in one LexicalResource."
        )
    if not found.senses:
        raise InputError(f"{path} has no word with a sense. The only XML that lexkit reads is WN-LMF.")
    return found


def _check_limits(file: File) -> None:
    """Counting takes a small part of the time that parsing does."""
    stream, elements = file.stream(), 0
    while part := stream.read(1 << 20):
        elements += part.count(b"<") - part.replace(b"\0", b"").count(b"</")
        check_size(stream.tell(), file.path)
        check_rows(elements, file.path, _MAX_ELEMENTS, "elements")


class _Reader:
    def __init__(self, path: Path, language: Language) -> None:
        self.found, self.other_languages = WnLmf(), set[str]()
        self.extended = ""  # the id of a lexicon that an extension adds to
        self._path, self._wanted = path, language
        self._is_wanted, self._owner, self._language = False, "", ""
        self._entries: dict[int | str, _Entry] = {}  # by place, and again by id
        self._entry: int | str = ""
        self._entry_attributes: dict[str, str] = {}
        self._senses: list[_Sense] = []
        self._forms: list[tuple[str, int | str]] = []
        self._other_synsets: dict[str, tuple[str, ...]] = {}  # of other languages, which an extension may use
        self._text: list[str] = []
        self._depth = self._length = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EntityDeclHandler = self._start, self._refuse_entity
        self.parser.EndElementHandler = self._end

    def finish(self) -> WnLmf:
        """Join senses and forms to their entries. An extension may come before the lexicon that has them."""
        found, entries = self.found, defaultdict(_Entry, self._entries)
        senses = [(sense, entries[sense.entry]) for sense in self._senses]
        found.senses = [
            (sense.id, entry.lemma, entry.pos, sense.synset, sense.identifier)
            for sense, entry in _in_order(senses, self._wanted)
        ]
        found.forms = [(form, *entries[entry][:2]) for form, entry in self._forms if entries[entry].lemma]
        used = dict.fromkeys(sense.synset for sense in self._senses)
        found.synsets += [self._other_synsets[synset] for synset in used if synset in self._other_synsets]
        return found

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise InputError(f"{self._path} declares the entity {name!r}. WN-LMF needs none, and none is read.")

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        found, get = self.found, attributes.get
        self._depth += 1
        check_rows(self._depth, self._path, _MAX_DEPTH, "levels of nesting")
        if element in ("Lexicon", "LexiconExtension"):
            code = self._code(get("language", ""))
            self._is_wanted = code == self._wanted.code
            found.lexicons += [attributes] * self._is_wanted
            self.other_languages.add(code)
        elif element == "Synset":
            self._owner, lexfile = get("id", ""), get("lexfile") or get("dc:subject", "")
            synset = (self._owner, get("ili", ""), get("partOfSpeech", ""), lexfile, get("members", ""))
            if self._is_wanted:
                found.synsets.append(synset)
            else:
                self._other_synsets[self._owner] = synset
        elif not self._is_wanted:
            return
        elif element in ("SynsetRelation", "SenseRelation"):
            found.links.append((self._owner, get("relType", ""), get("target", "")))
        elif element == "Sense":
            self._owner = get("id", "")
            number = float(get("n", "")) if get("n", "").isdecimal() else math.inf
            self._senses.append(
                _Sense(self._owner, self._entry, get("synset", ""), get("dc:identifier", ""), number)
            )
        elif element == "LexicalEntry":
            self._entry, self._entry_attributes = len(self._entries), attributes
        elif element == "Lemma":
            lemma, about = get("writtenForm", ""), self._entry_attributes
            entry = _Entry(lemma, get("partOfSpeech", ""), about.get("index") or lemma)
            self._entries[self._entry] = self._entries[about.get("id", "")] = entry
        elif element == "Form":
            self._forms.append((get("writtenForm", ""), self._entry))
        elif element == "ExternalLexicalEntry":
            self._entry = get("id", "")
        elif element in ("ExternalSense", "ExternalSynset"):
            self._owner = get("id", "")
        elif element == "Extends":
            self.extended = get("ref") or get("id", "")
        elif element in _TEXTS:
            # Before WN-LMF 1.0, a definition was an attribute.
            self._text, self._length, self._language = [get("gloss", "")], 0, get("language", "")
            self.parser.CharacterDataHandler = self._add_text

    def _add_text(self, text: str) -> None:
        self._text.append(text)
        self._length += len(text)
        check_rows(self._length, self._path, MAX_FIELD, "characters in one element")

    def _end(self, element: str) -> None:
        self._depth -= 1
        if element in _TEXTS and self.parser.CharacterDataHandler:
            self.parser.CharacterDataHandler = None
            if text := " ".join("".join(self._text).split()):
                self.found.texts.append((self._owner, element, self._code(self._language), text))

    def _code(self, stated: str) -> str:
        is_own = not stated or self._wanted.goes_by(stated)
        return self._wanted.code if is_own else Language.usual_code(stated)


def _in_order(senses: list[tuple[_Sense, _Entry]], language: Language) -> list[tuple[_Sense, _Entry]]:
    """Order each word's senses by their numbers. Where those do not decide, lower-case entries come first.

    Files are often sorted with capitals first, which would make the Koran the first sense of "book".
    """
    places = defaultdict[str, list[int]](list)
    for place, (_, entry) in enumerate(senses):
        places[language.normalize_word(entry.lemma)].append(place)
    ordered = senses.copy()
    for own in places.values():
        runs = defaultdict[tuple[str, str], list[tuple[_Sense, _Entry]]](list)  # each is numbered apart
        for sense, entry in sorted((senses[place] for place in own), key=lambda pair: _has_capital(pair[1])):
            runs[entry.index_form, WORDNET_POS.get(entry.pos, entry.pos)].append((sense, entry))
        numbered = (pair for run in runs.values() for pair in sorted(run, key=lambda pair: pair[0].number))
        for place, pair in zip(own, numbered, strict=True):
            ordered[place] = pair
    return ordered


def _has_capital(entry: _Entry) -> bool:
    return entry.lemma != entry.lemma.lower()
