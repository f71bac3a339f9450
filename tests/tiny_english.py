"""Small model-written stand-ins for the English sources, in the real formats."""

import hashlib
import io
import json
import tarfile
from collections import defaultdict
from dataclasses import replace

from lexkit.sources._catalogue import SOURCES

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
SHIFT_OF_31 = 31  # by which the stand-in for WordNet 3.1 moves every offset

# name: (type, lexname number, lemmas, gloss, pointers). A word's senses rank in reverse of this order.
SYNSETS = {
    "animal": ("n", 3, "animal", "a living thing that moves", ["~ dog", "~ cat"]),
    "dog": ("n", 5, "dog hound", 'a pet that barks; "the dog ran"; "a hound bayed"- A. Poet', ["@ animal"]),
    "cat": ("n", 5, "cat", "a pet that purrs", ["@ animal"]),
    "ledger": ("n", 21, "book ledger", "a record of accounts", []),
    "book": ("n", 10, "book", "a long written work", []),
    "us": ("n", 15, "US United_States", "a country in North America", []),
    "u": ("n", 27, "u", "a heavy metal", []),
    "stamina": ("n", 7, "stamina", "lasting strength", []),
    "stamen": ("n", 20, "stamen", "the part of a flower that makes pollen", []),
    "null": ("n", 23, "null none", "(informal) no amount at all", []),
    "nan": ("n", 18, "nan", "(British slang) a grandmother", []),
    "007": ("n", 18, "007", "(fiction) a secret agent", []),
    "road": ("n", 6, "road highway", "a way for cars", []),
    "driver": ("n", 18, "driver motorist", "someone who steers a car", ["+ drive"]),
    "drive": ("v", 38, "drive", "steer a car", ["+ driver"]),
    "reserve": ("v", 41, "book reserve", "arrange to have later", []),
    "be": ("v", 42, "be", "have a quality", []),
    "true": ("a", 0, "true", "agreeing with fact", ["! false", "& honest"]),
    "false": ("a", 0, "false", "not agreeing with fact", ["! true"]),
    "honest": ("s", 0, "honest(a)", "telling no lies", ["& true"]),
    "truly": ("r", 2, "truly", "in fact", ["\\ true"]),
}

WIKTIONARY = {
    "dog": {"Noun": ["(countable) A mammal kept for hunting."], "Verb": ["(transitive) To follow closely."]},
    "cat": {"Noun": ["A small feline."]},
    "dogs": {"Noun": ["plural of dog"]},
    "roads": {"Noun": ["plural of road"]},
    "Ouch": {"Interjection": ["A cry of pain."]},
    "who": {"Pronoun": ["What person."]},
    "us": {"Pronoun": ["Me and others, so that all of us and each of us is meant."]},
    "are": {"Verb": ["second-person singular simple present of be"]},
    "drove": {"Verb": ["simple past tense of drive", "(obsolete) simple past tense of reserve"]},
    "hiway": {"Noun": ["Alternative spelling of highway"]},
    "rode": {"Noun": ["Misspelling of road."]},
    "arse": {"Noun": ["(UK, vulgar) The rump, as Richard says and as Richard writes of the GPU era."]},
    "water": {"Noun": ["(chemistry) The liquid H<sub>2</sub>O."]},
}

NEW_WORDS = {"selfie": [{"p": "noun", "d": "A photograph of oneself."}]}
IDIOMS = "- {lemma: on a whim, senses: [content: Without thought .]}"

ROOTS = {
    "re-": {"class": "prefix", "meaning": "back", "example": ["reserve"]},
    "serv1": {"class": "root", "meaning": "keep", "example": ["reserve"]},
    "-er, -or": {"class": "noun-forming suffix", "meaning": "one who", "example": ["driver"]},
}

TESTS = {
    "data_test_500_rand1_seen.json": {"cat": "a pet that purrs"},
    "data_test_500_rand1_unseen.json": {"dog": "a pet that barks"},
    "data_desc_c.json": {"road": "cars go along it", "undefined": "no dictionary has it"},
}

TREEBANK = """# newdoc id = review-1
1-2\tAnna's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAnna\tAnna\tPROPN\t_\t_\t0\troot\t_\t_
2\t's\t's\tPART\t_\t_\t1\tcase\t_\t_
"""
SEMCOR = """<contextfile><s>
<wf pos="DT">The</wf><wf pos="JJ" lemma="honest" wnsn="1" lexsn="5:00:00:true(a):00">honest</wf>
<wf pos="NN" lemma="book" wnsn="2;1" lexsn="1:21:00::;1:10:00::">book</wf>
<wf pos="VB" lemma="be" wnsn="0" lexsn="2:99:00::">was</wf>
<wf pos="NNP" lemma="united_states" wnsn="1" lexsn="1:15:00::">United_States</wf><punc>.</punc>
</s></contextfile>"""
SENSEVAL = """<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="null" pos="NOUN">null</wf><instance id="d0.s0.t0" lemma="book" pos="NOUN">books</instance>
</sentence></text></corpus>"""
KEYS = "d0.s0.t0 book%1:21:00::\n"


def offset(name, shift=0):
    """Lines are padded to one length, so that an offset is a multiple of it."""
    file = [other for other, synset in SYNSETS.items() if _PARTS[synset[0]] == _PARTS[SYNSETS[name][0]]]
    return 200 * (1 + file.index(name)) + shift


def ili(name):
    return f"i{1 + list(SYNSETS).index(name)}"


def address(name, shift=0):
    return f"{offset(name, shift):08}-{SYNSETS[name][0]}"


def wordnet(shift=0):
    """Return the files of a WordNet which, like Debian's, has no `lexnames`."""
    files = {
        f"data.{part}": "  1 WordNet 3.0 Copyright".ljust(199 + shift) + "\n" for part in _PARTS.values()
    }
    index, keys = defaultdict(list), []
    for name, (kind, lexname, lemmas, gloss, pointers) in SYNSETS.items():
        links = [
            f"{symbol} {offset(to, shift):08} {SYNSETS[to][0].replace('s', 'a')} "
            + ("0101" if symbol in "!+\\" else "0000")
            for symbol, to in map(str.split, pointers)
        ]
        line = f"{offset(name, shift):08} {lexname:02} {kind} {len(lemmas.split()):02x} "
        line += f"{' 0 '.join(lemmas.split())} 0 {len(links):03} {' '.join(links)} | {gloss}"
        files[f"data.{_PARTS[kind]}"] += line.ljust(199) + "\n"
        for lemma in lemmas.lower().replace("(a)", "").split():
            index[lemma, kind.replace("s", "a")].insert(0, name)
    files |= {name: "" for part in _PARTS.values() for name in (f"index.{part}", f"{part}.exc")}
    for (lemma, pos), names in sorted(index.items()):
        offsets = " ".join(f"{offset(name, shift):08}" for name in names)
        files[f"index.{_PARTS[pos]}"] += f"{lemma} {pos} {len(names)} 0 {len(names)} 0 {offsets}\n"
        for rank, name in enumerate(names, 1):
            kind, lexname = SYNSETS[name][:2]
            key = f"{lemma}%{'nvars'.index(kind) + 1}:{lexname:02}:00:{'true:00' if kind == 's' else ':'}"
            keys.append(f"{key} {offset(name, shift):08} {rank} {4 // rank}\n")
    return files | {
        "index.sense": "".join(sorted(keys)),
        "noun.exc": "stamina stamen\n",
        "verb.exc": "was be\n",
    }


def sources(new_words=NEW_WORDS, idioms=IDIOMS, antonyms=None):
    """Return the files of each source."""
    entries = {
        word: {
            "etymologies": [
                {
                    "partsOfSpeech": [
                        {"partOfSpeech": pos, "senses": [{"sense": sense} for sense in senses]}
                        for pos, senses in parts.items()
                    ]
                }
            ]
        }
        for word, parts in WIKTIONARY.items()
    }
    hownet = [
        ("dog", "{livestock|牲畜};{AnimalHuman|动物}"),
        ("cat", '{livestock|牲畜:belong="New Zealand|新西兰"}'),
        ("road", "{route|道路:belong={New_Zealand|新西兰}}"),
        ("honest", "{honest|诚实}"),
    ]
    counts = "".join(
        f"{offset(name)}n {count}\n" for name, count in (("animal", 900), ("dog", 2), ("cat", 3))
    )
    return {
        "wordnet": wordnet(),
        "cili": {
            f"ili-map-pwn{version}.tab": "".join(f"{ili(name)}\t{address(name, shift)}\n" for name in SYNSETS)
            for version, shift in (("30", 0), ("31", SHIFT_OF_31))
        },
        "wiktionary-en": {"api/a/aa.json": json.dumps(entries)},
        "wiktionary-en-2026": {
            "aa.json": json.dumps(
                {
                    word: {"w": word, "s": senses, "ant": (antonyms or {}).get(word, [])}
                    for word, senses in new_words.items()
                }
            )
        },
        "wiktionary-idioms": {"idioms.yml": idioms},
        "hownet-synsets": {
            "synsetStructed.txt": "".join(
                f"wn:{offset(name):08}{SYNSETS[name][0].replace('s', 'a')}\tbn:0\t={text}\t\r\n"
                for name, text in hownet
            )
        },
        "multird-tests": {
            file: json.dumps([{"word": word, "definitions": query} for word, query in rows.items()])
            for file, rows in TESTS.items()
        },
        "multird-words": {"all_words.json": json.dumps(["roads", "was", "null", "007"])},
        "semcor": {"brown1/tagfiles/br-a01.xml": SEMCOR},
        "ud-en": {"en_ewt-ud-dev.conllu": TREEBANK},
        "wsd-eval": {"senseval2/senseval2.data.xml": SENSEVAL, "senseval2/senseval2.gold.key.txt": KEYS},
        "wordnet-ic": dict.fromkeys(["ic-brown-add1.dat", "ic-semcor-add1.dat"], "wnver::x\n" + counts),
        "morphochallenge-2010": {
            "goldstd_combined.segmentation.eng": "drivers\tdriv:drive_V er:er_s s:+PL\n"
        },
        "sigmorphon-2022": {"eng.word.dev.tsv": "roads\troad @@s\t100\ndriving\tdrive @@ing\t100\n"},
        "ecdict-roots": {"wordroot.txt": json.dumps(ROOTS)},
        "sememe-taxonomy": {"sememe_triples_taxonomy.txt": "livestock|牲畜 hypernym AnimalHuman|动物\n"},
    }


def write_files(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder


def use_mirror(folder, monkeypatch, contents=None):
    """Write the sources as a mirror, and pin them in place of the real ones."""
    folder.mkdir(exist_ok=True)
    for source, texts in (contents or sources()).items():
        files = {
            name: text.encode() if isinstance(text, str) else text for name, text in sorted(texts.items())
        }
        with tarfile.open(folder / f"{source}.tar.xz", "w:xz", preset=0) as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
        pin = {"size": sum(map(len, files.values())), "digest": hashlib.sha256(sums.encode()).hexdigest()}
        monkeypatch.setitem(SOURCES, source, replace(SOURCES[source], **pin))
    monkeypatch.setenv("LEXKIT_MIRROR", str(folder))
