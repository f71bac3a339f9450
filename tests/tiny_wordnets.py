"""Small model-written wordnets of other languages, linked to the one in `tiny_english`."""

import gzip
from xml.sax.saxutils import escape, quoteattr

import tiny_english
import tiny_treebanks
from tiny_english import SYNSETS, address, ili

# By file: rows of a synset, a kind and a text.
TABS = {
    "fra/wn-data-fra.tab": [
        ("animal", "lemma", "animal"),
        ("dog", "fra:lemma", "chien"),
        ("cat", "fra:lemma", "chat"),
        ("book", "fra:lemma", "livre"),
        ("ledger", "fra:lemma", "livre"),
        ("ledger", "fra:lemma", "livre_d’achats"),
        ("us", "fra:lemma", "États-Unis"),
        ("stamina", "fra:lemma", "coeur"),
        ("stamen", "fra:lemma", "étamine"),
        ("animal", "fra:lemma", "fœtus"),
        ("road", "fra:lemma", "autoroute"),
        ("drive", "fra:lemma", "conduire"),
        ("honest", "fra:lemma", "honnête"),
        ("stamina", "fra:lemma", "peut"),
    ],
    "jpn/wn-data-jpn.tab": [
        ("dog", "jpn:lemma", "犬"),
        ("dog", "jpn:def\t0", "吠えるペット"),
        ("dog", "jpn:def\t1", "世界中にいる"),
        ("dog", "eng:def\t0", "repeated from WordNet"),
        ("dog", "jpn:exe\t0", "犬が走った"),
        ("cat", "jpn:lemma", "ペルシャ猫"),
        ("cat", "jpn:def\t0", "喉を鳴らすペット"),
        ("drive", "jpn:lemma", "運転+する"),
        ("drive", "jpn:lemma", "走らせる"),
        ("drive", "jpn:def\t0", "車を操る"),
        ("reserve", "jpn:lemma", "頼む"),
        ("us", "jpn:lemma", "ＵＳＡ"),
    ],
    "heb/wn-data-heb.tab": [
        ("book", "heb:lemma", "סִפּוּר"),
        ("book", "heb:def\t0", "יצירה כתובה"),
        ("book", "heb:def\t1", "קראתי אותו אתמול"),
        ("dog", "heb:lemma", "!כֶּלֶב"),
        ("cat", "heb:lemma", "GAP!"),
        ("ledger", "heb:lemma", 'דו"ח'),
    ],
    "arb/wn-data-arb.tab": [
        ("book", "arb:lemma", "كِتَاب"),
        ("book", "arb:lemma:root", "كتب"),
        ("us", "arb:lemma", "أَمْرِيكا"),
    ],
    "ell/wn-data-ell.tab": [("road", "ell:lemma", "οδός"), ("dog", "ell:lemma", "σκύλος")],
    "tha/wn-data-tha.tab": [
        ("cat", "lemma", "แมว"),
        ("reserve", "lemma", "กิน"),
        ("stamen", "lemma", "ข้าว"),
        ("road", "lemma", "ถนน"),
        ("stamina", "lemma", "น้ำอดน้ำทน"),
    ],
}
WIKTIONARY_LINKS = {
    "wn-wikt-fra.tab": [("dog", "fra:lemma", "chien"), ("cat", "fra:lemma", "chat")],
    "wn-wikt-spa.tab": [("dog", "spa:lemma", "perro")],
    "wn-wikt-deu.tab": [
        ("dog", "deu:lemma", "Hund"),
        ("road", "deu:lemma", "Straße"),
        ("animal", "deu:lemma", "Leben"),
        ("drive", "deu:lemma", "leben"),
    ],
}
GLOSSES = {
    "fr": {
        "chien": "Animal qui aboie. — Il se dit aussi au figuré. | Synonyme de cabot. | Pièce de , .",
        "falloir": "Être nécessaire.[https://example.org/falloir Source] | {{term|vieilli}} Manquer.",
        "pouvoir": "Avoir la force de faire quelque chose.",
        "peut": "Laid.",
        "seau": "(Maison) Sorte de vase à anse.",
        "Seau": "Hameau du nord.",
        "Dupont": "Nom de famille.",
        "Marseille": "Grand port du sud de la France.",
        "clef": "Variante orthographique de clé.",
        "zzxqier": "Mot que personne n’écrit.",
    },
    "de": {
        "Leben": "die Zeit von der Geburt bis zum Tod | kurz für: Lebenslauf",
        "leben": "nicht tot sein",
        "Baum": "Botanik: hohe Pflanze mit einem Stamm | ein Bild von [1]",
        "Bus": "großer Wagen für viele Fahrgäste",
        "Buße": "Strafe für ein Vergehen",
        "Köter": "abwertend: hässlicher Hund",
        "stehen": "aufrecht auf den Füßen sein",
        "Bäumen": "ein Dorf im Süden",
        "Müller": "deutscher Nachname",
    },
}


def glosses(entries):
    lines = "".join(f"{word}\t{senses}\n" for word, senses in entries.items())
    return {"glosses.txt.gz": gzip.compress(lines.encode(), mtime=0)}


def tab(rows):
    return "# A wordnet\n" + "".join(f"{address(name)}\t{kind}\t{text}\n" for name, kind, text in rows)


def sources():
    english = tiny_english.sources()
    return english | {
        "omw": {file: tab(rows) for file, rows in TABS.items()},
        "omw-wiktionary": {file: tab(rows) for file, rows in WIKTIONARY_LINKS.items()},
        **{f"wiktionary-{code}": glosses(entries) for code, entries in GLOSSES.items()},
        **{f"ud-{code}": tiny_treebanks.source(code) for code in ("fr", "es", "de", "zh")},
    }


def lmf(code, entries, synsets, licence="https://creativecommons.org/licenses/by/4.0/"):
    """An entry is a lemma, a part of speech, synsets and forms. A synset: id, attributes, elements."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?><LexicalResource>',
        f'<Lexicon id="own" label="Own Wordnet" language="{code}" version="2" license="{licence}">',
    ]
    for number, (lemma, pos, own, *forms) in enumerate(entries):
        lines += [
            f'<LexicalEntry id="w{number}"><Lemma writtenForm={quoteattr(lemma)} partOfSpeech="{pos}"/>',
            *(f'<Form writtenForm="{form}"/>' for form in forms),
            *(f'<Sense id="w{number}-{name}" synset="{name}"/>' for name in own.split()),
            "</LexicalEntry>",
        ]
    lines += [f'<Synset id="{name}" {attributes}>{inside}</Synset>' for name, attributes, inside in synsets]
    return "\n".join([*lines, "</Lexicon></LexicalResource>"])


def welsh(**options):
    """The corgi is no concept of the index."""
    entries = [("ci", "n", "s1", "cŵn"), ("corgi", "n", "s2"), ("ffordd", "n", "s3")]
    below_dog = '<Definition>ci bach</Definition><SynsetRelation relType="hypernym" target="s1"/>'
    synsets = [
        ("s1", f'ili="{ili("dog")}" partOfSpeech="n"', "<Definition>anifail sy'n cyfarth</Definition>"),
        ("s2", 'ili="in" partOfSpeech="n"', below_dog),
        ("s3", f'ili="{ili("road")}" partOfSpeech="n"', ""),
    ]
    return lmf("cy", entries, synsets, **options)


def later_english():
    """The tiny WordNet as WN-LMF, with one more word and one more concept."""
    names = [name for name, (kind, *_) in SYNSETS.items() if kind == "n"]
    entries = [(lemma, "n", name) for name in names for lemma in SYNSETS[name][2].split()]
    synsets = [
        (
            name,
            f'ili="{ili(name)}" partOfSpeech="n" lexfile="noun.Tops"',
            f"<Definition>{escape(SYNSETS[name][3].split(';')[0])}</Definition>",
        )
        for name in names
    ]
    selfie = "selfie", 'ili="in" partOfSpeech="n" lexfile="noun.artifact"', "<Definition>a photo</Definition>"
    return lmf("en", [*entries, ("doggo", "n", "dog"), ("selfie", "n", "selfie")], [*synsets, selfie])
