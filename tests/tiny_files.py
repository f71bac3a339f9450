"""Small dictionaries in each format. A sample is its files by name, and the first is the one to give."""

import gzip
import io
import json
import lzma
import string
import struct
import tarfile
import zipfile

KAYAK, LADLE, SERVE = (
    "a narrow boat moved with a double paddle",
    "a deep spoon for serving soup",
    "serve with such a spoon",
)
PAIRS = [["kayak", KAYAK], ["ladle", LADLE]]
CSV = f"word,definition\nkayak,{KAYAK}\nladle,{LADLE}\n"


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def saved(folder, sample):
    for name, content in sample.items():
        (folder / name).write_bytes(as_bytes(content))
    return folder / next(iter(sample))


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def as_macos_zips(files):
    inner = {f"My words/v1/{name}": content for name, content in files.items()}
    forks = {f"__MACOSX/My words/v1/._{name}": b"\0\5\26\7" for name in files}
    return zipped({"My words/": "", "My words/.DS_Store": b"\0", "README.txt": "Read me", **forks, **inner})


def tarred(files, mode="w:bz2"):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./dictionary/{name}")
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return file.getvalue()


def stardict(pairs, kinds="m", bits=32, packed=False, synonyms=None):
    index = body = b""
    for word, article in pairs:
        index += word.encode() + struct.pack(
            ">xQI" if bits == 64 else ">xII", len(body), len(as_bytes(article))
        )
        body += as_bytes(article)
    about = f"StarDict's dict ifo file\nversion=3.0.0\nwordcount={len(pairs)}\nidxoffsetbits={bits}\n"
    files = {"d.ifo": about + f"sametypesequence={kinds}\n" * bool(kinds)}
    if synonyms:
        files["d.syn"] = b"".join(word.encode() + struct.pack(">xI", at) for word, at in synonyms.items())
    if packed:
        return files | {"d.idx.gz": gzip.compress(index, mtime=0), "d.dict.dz": gzip.compress(body, mtime=0)}
    return files | {"d.idx": index, "d.dict": body}


def dictd(pairs, packed=False, title="Tiny"):
    def number(value):
        digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
        return (number(value // 64) if value >= 64 else "") + digits[value % 64]

    index, body = "", b""
    for word, article in [
        ("00-database-short", f"00-database-short\n  {title}\n"),
        ("00databaseutf8", "\n"),
        *pairs,
    ]:
        index += f"{word}\t{number(len(body))}\t{number(len(article.encode()))}\n"
        body += article.encode()
    return {"d.index": index} | ({"d.dict.dz": gzip.compress(body, mtime=0)} if packed else {"d.dict": body})


def wn_lmf(pairs, more=""):
    entries = "".join(
        f'<LexicalEntry id="w{at}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="s{at}" synset="y{at}"/></LexicalEntry>'
        f'<Synset id="y{at}"><Definition>{text}</Definition>{more}</Synset>\n'
        for at, (word, text) in enumerate(pairs)
    )
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">\n'
        f'<LexicalResource><Lexicon id="t" language="en">{entries}</Lexicon></LexicalResource>'
    )


def each(template, pairs=PAIRS):
    return [(word, template.format(word=word, text=text)) for word, text in pairs]


def lines(template, pairs=PAIRS):
    return "".join(f"{line}\n" for _, line in each(template, pairs))


def json_lines(records):
    return "\n".join(map(json.dumps, records))


WEBSTER = [
    (
        "Kayaks",
        'Kayak \\Kay"ak\\ (k[imac]"[a^]k), n.; pl. {Kayaks}. [Of [ae]skimo\n   origin.] (Naut.)\n'
        '   a narrow boat moved with a double\n   paddle; as, a light kayak. "Go by kayak." --Poet.\n'
        "   [1913 Webster]\n\n         Off went the kayak.  --Bard.\n   [1913 Webster]\n\n   Syn: canoe.\n",
    ),
    (
        "Ladle",
        'Ladle \\La"dle\\, Ladel \\La"del\\, v. t. [imp. {Ladled}.]\n'
        "   1. To serve in a caf['e]. [Obs.] --Cook.\n"
        "      [1913 Webster]\n\n   Note: Not a sense.\n\n   2. Same as {Lade}.\n\n"
        "   {Ladle board} (Mech.), a float of a mill wheel. See\n      {Float}.\n",
    ),
]

# Each of these gives PAIRS.
ENGLISH = {
    "anki": {
        "a.txt": "#separator:tab\n#html:true\n#tags column:3\n" + lines("{word}\t<div>{text}</div>\tweek1")
    },
    "anki with its own columns first": {
        "a.txt": "#separator:Semicolon\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n"
        + lines('#f{word};Basic;A::B;"<b>{word}</b>&nbsp;[sound:a.mp3]<br>/x/";"<p class=""b"">{text}</p>"')
    },
    "anki with names": {
        "a.txt": "#separator:|\n#columns:Id|Meaning|Word\n# note\n" + lines("1|{text}|{word}")
    },
    "tab file": {"a.txt": "##name\tMine\n##sourceLang\tEnglish\n" + lines("{word}\t<i>noun</i>\\n{text}")},
    "tab file from a spreadsheet": {"a.txt": '"##name"\t"Mine"\n' + lines('"{word}"\t"{text}"')},
    "bare tab file": {"a.txt": lines("{word}\t{text}")},
    "stardict": stardict(PAIRS),
    "stardict, packed and wide": stardict(PAIRS, bits=64, packed=True),
    "stardict in html": stardict(each("<style>b{{}}</style><b>{word}</b><br><ol><li>{text}</li></ol>"), "h"),
    "stardict in xdxf": stardict(
        each("<k>{word}</k>\n<tr>x</tr> <abr>n.</abr> <dtrn>{text}</dtrn> <ex>Go.</ex>"), "x"
    ),
    "stardict in pango": stardict(each('\n  <span foreground="blue">{text}</span>\n'), "g"),
    "stardict with readings": stardict(each("'kaiak\0{text}"), "tm"),
    "stardict with kinds in its articles": stardict(each("tkaiak\0W\0\0\0\2abm{text}\0"), ""),
    "dictd": dictd(each("{word}\n    {text}\n")),
    "dictd, packed and wrapped": dictd(
        [
            (word, text.replace(" with", "\n    with"))
            for word, text in each('{word}\n  n 1: {text}; "go" [syn: {{x}}]\n')
        ],
        packed=True,
    ),
    "dictd with dates": dictd(each("{word}\n\n   {text}\n\n   (2001-02-03)\n")),
    "dictd with readings": dictd(each("{word} /kæj/ <n>\n{text}\n")),
    "freedict": dictd(each("{word} /kæj/ /kaj/ <n>\n{text}\n"), title="Tiny FreeDict Dictionary"),
    "wn-lmf": {"a.xml": wn_lmf(PAIRS)},
    "wn-lmf in xz": {"a.xml.xz": lzma.compress(wn_lmf(PAIRS).encode())},
    "wn-lmf in utf-16": {"a.xml": wn_lmf(PAIRS).encode("utf-16")},
    "zip": {"a.zip": zipped({"glossary.csv": CSV})},
    "stardict in a tar": {"a.tar.bz2": tarred(stardict(PAIRS, packed=True))},
    "markdown": {
        "a.md": "# Mine\n\n| Word | Meaning |\n|:---|---|\n" + lines("| **{word}** | {text} |") + "\nEnd."
    },
    "short fields": {
        "a.json": json.dumps(
            {
                word: {"word": word, "meanings": [{"id": "1", "def": text, "speech_part": "noun"}]}
                for word, text in PAIRS
            }
        )
    },
    "wrapped object": {
        "a.json": json.dumps({"version": "1.0", "meta": {"by": "me"}, "entries": dict(PAIRS)})
    },
    "wrapped entries": {"a.json": json.dumps({"name": "x", "data": {w: {"def": t} for w, t in PAIRS}})},
    "wrapped beside settings": {
        "a.json": json.dumps({"version": 1, "config": {"a": 1}, "entries": PAIRS}),
    },
    "wrapped under any name": {"a.json": json.dumps({"title": "Mine", "lexicon": dict(PAIRS)})},
    "fields in capitals": {"a.json": json.dumps([{"Word": w, "Meanings": [{"Def": t}]} for w, t in PAIRS])},
    "jsonl of lists of senses": {"a.jsonl": json_lines([word, [text]] for word, text in PAIRS)},
    "html in the words": {"a.csv": "word,definition\n" + lines("<b>{word}</b>,{text}")},
    "jsonl of lists": {"a.jsonl": json_lines(PAIRS)},
    "jsonl of lists with a header": {"a.txt": json_lines([["word", "gloss"], *PAIRS])},
    "wiktextract with stubs": {
        "a.jsonl": json_lines(
            {"word": word, "lang_code": "en", "pos": "noun", "senses": [{"glosses": [text]}]}
            for word, text in [
                *PAIRS,
                ("kayaks", "plural of kayak"),
                ("kaiak", "Alternative spelling of kayak"),
            ]
        )
    },
    "ecdict": {
        "a.csv": "word,phonetic,definition,translation,pos\n" + lines("{word},x,n. {text},n. 东西,n:100")
    },
}
