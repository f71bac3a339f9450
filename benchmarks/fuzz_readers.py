"""Damage the tests' small files at random, and see that each gives rows or a message that names it.

    python benchmarks/fuzz_readers.py [SECONDS] [SEED]

A file that gives a traceback, or takes more than `SLOW` seconds of CPU, is kept and listed.
"""

import logging
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language
from lexkit.cleaning._definitions import cleaned
from lexkit.files import Skipped, read_dictionary, read_words
from lexkit.files._table import read_whole_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import tiny_files

SLOW = 10
SAMPLES = [
    *tiny_files.ENGLISH.values(),
    *[tiny_files.dictd(tiny_files.WEBSTER)] * 3,
    tiny_files.stardict(tiny_files.PAIRS, synonyms={"kaiak": 0}),
    {"a.parquet": pd.DataFrame(tiny_files.PAIRS, columns=["word", "definition"]).to_parquet()},
    {"a.json": pd.DataFrame(tiny_files.PAIRS, columns=["word", "gloss"]).to_json(orient="split")},
    {"a.u8": "# CC-CEDICT\n雨傘 雨伞 [yu3 san3] /umbrella/CL:把[ba3]/\n"},
    {"a.txt": "【道路】dàolù 〈名〉①供通行的地面：～宽阔。②见〖路〗。\n"},
    {"a.csv": "词语,释义\n雨伞,yǔsǎn 〈名〉1.挡雨的用具。2.著急\n"},
]
LISTS = [
    *("雨伞 120 n\n云计算 5\n", "一、雨伞(yǔ sǎn)\n二、道路 dàolù\n", "雨伞 道路 奔跑\n灯塔、河流\n"),
    *("1. road\n2. cat\n", "road 1\n# a\ncat 2\n", "- **road** n.: a way\n- cat (n.) - a pet\n"),
]
CELLS = [
    *(text for _, text in tiny_files.WEBSTER),
    "n. 1. a <i>spoon</i>; see {{l|en|x}}",
    "ladle: (a) a **deep** [spoon](http://x)[1]<br>for soup | 10<sup>3</sup>\n\npl. of lad",
]
PIECES = [
    *"\0\t\n\r \"'#&(),-./0159:;<=>?[\\]^_`{|}~、。①著",
    *("<b>", "</b>", "<div>", "<br>", "{{", "}}", "[[", "]]", "**", "&#", "null", "[]", "{}"),
    *("n. ", "1. ", "\\n", " of ", '; "', "a ", ",\n\n"),
]


def damaged(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 5])):
        start = chance.randrange(len(content) + 1)
        end = min(len(content), start + chance.choice([0, 1, 1, 3, 20, 10_000]))
        noise = chance.choice(
            [b"", chance.randbytes(end - start), content[start : start + 6], chance.choice(PIECES).encode()]
        )
        # Long runs are what makes a regular expression hang.
        times = chance.choices([1, 3, 60_000 // (len(noise) + 1)], [20, 4, 1])[0]
        content = content[:start] + noise * times + content[end:]
    return content


def sample_of(chance: random.Random) -> dict[str, bytes]:
    """Damage one file, or only the text inside a sound one, so that the cleaning is reached too."""
    if chance.random() < 0.3:
        pairs = [("ladle", damaged(chance.choice(CELLS).encode(), chance).decode(errors="ignore"))]
        return chance.choice([tiny_files.dictd(pairs), tiny_files.stardict(pairs, chance.choice("mhx"))])
    sample = dict(chance.choice(SAMPLES)) if chance.random() < 0.8 else {"list.txt": chance.choice(LISTS)}
    name = chance.choice(list(sample))
    sample[name] = damaged(tiny_files.as_bytes(sample[name]), chance)
    return {"a.zip": tiny_files.as_macos_zips(sample)} if chance.random() < 0.1 else sample


def outcome(path: Path, chance: random.Random) -> str:
    language = Language.of(chance.choice(["en", "en", "zh"]))
    try:
        if path.stem == "list" or chance.random() < 0.2:
            chance.choice([read_words, read_whole_table])(path, language)
        else:
            cleaned(read_dictionary(path, language, line_breaks=True)[0], language, Skipped(path))
    except InputError as error:
        assert str(path) in str(error), "the message does not name the file"
        return "refused"
    return "read"


def too_slow(*_: object) -> None:
    raise SystemError(f"more than {SLOW} s")


def main(seconds: int = 600, seed: int = 0) -> None:
    logging.getLogger("lexkit").setLevel(logging.ERROR)
    signal.signal(signal.SIGVTALRM, too_slow)
    chance, counts, end = random.Random(seed), Counter[str](), time.monotonic() + seconds
    while time.monotonic() < end:
        path = tiny_files.saved(folder := Path(tempfile.mkdtemp()), sample_of(chance))
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW)
        try:
            counts[outcome(path, chance)] += 1
            shutil.rmtree(folder)
        except Exception:
            counts["failed"] += 1
            print(path, traceback.format_exc(limit=-2), flush=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(dict(counts))
    sys.exit(bool(counts["failed"]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
