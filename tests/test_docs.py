"""The examples in the docs run, and their links lead somewhere."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import threading
from contextlib import chdir
from pathlib import Path

import pandas
import pytest
import spacy
import uvicorn

import lexkit
import tiny_chinese
import tiny_english
import tiny_wordnets
from lexkit_model import senses
from lexkit_model.reverse._vectors import _spelling_vectors
from lexkit_model.server import create_app
from tiny_encoder import write_encoder

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
# A reader follows these from top to bottom, so their commands run too. Those of other pages only show syntax.
WALKTHROUGHS = [page for page in PAGES if page.startswith(("README.md", "docs/index.md", "docs/guides/"))]
# A block with a title is a file that the reader is told to save.
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# These set up the environment that the tests already run in.
SETUP = ("source", "pip", "git", "cd")

# What the examples name: words that the tiny wordnet lacks, and the reader's own files.
SYNSETS = {
    "car": ("n", 6, "car auto", "a vehicle with a motor", []),
    "doctor": ("n", 18, "doctor", "someone who heals", ["@ animal"]),
    "nurse": ("n", 18, "nurse", "someone who tends the sick", ["@ animal"]),
    "mouse": ("n", 5, "mouse", "a small living thing with a tail", ["@ animal"]),
    "pointer": ("n", 6, "mouse pointer", "a small machine with a button", []),
    "apiary": ("n", 6, "apiary", "a place where bees are kept", []),
    "give": ("v", 40, "give", "hand over", []),
    "give_up": ("v", 41, "give_up", "stop trying", []),
    "child": ("n", 18, "child", "someone who is young", ["@ animal"]),
    "inspect": ("v", 39, "inspect", "look at with care", []),
    "means": ("n", 4, "road", "a means of getting something", []),
    "hour": ("n", 28, "hour", "a part of a day", []),
}
FILES = {
    "mine.csv": "word\ndog\n",
    "more.csv": "text\nThe children gave up.\n",
    "novel.txt": "The cat ate two mice.\n",
    "dictionnaire.csv": "word;definition\nThé;Une infusion.\nChat;Un félin.\n",
    "topics.csv": "word,label\nthé,boisson\nchat,animal\n",
    "terms.csv": "term,definition\nkennel,a place where a dog is kept\n",
    "words.csv": "word\ndog\n",
    "register.csv": "word,label\nhound,formal\n",
    "texts/novel.txt": "The cat ate two mice.\n",
    "new/novel.txt": "The cat ate two mice.\n",
    "old/novel.txt": "The children gave up.\n",
}
REVIEWS = pandas.DataFrame({"body": ["The cat ate two mice.", "The children gave up."]})
# What a page's examples print on tiny data too.
PRINTED = {
    "docs/internals/extending.md": ["['animal', 'boisson']"],
    "docs/guides/using-tables.md": ["route|道路"],
    "docs/guides/studying-a-corpus.md": ["noun.time", "We waited an"],
    "docs/guides/own-glossary.md": [
        "deductible\nsubrogation",
        "premiums +premium +policies",
        "grace period +policies",
    ],
    "docs/guides/from-other-tools.md": ["mouse%1:05:00:: noun.animal", r"\('cat', \['noun.animal'\]\)"],
}


def write_chinese(folder):
    words = pandas.DataFrame({"word": ["苹果", "香蕉"], "zipf": 4.0, "benchmark": True})
    categories = words.assign(label="B", level=1, source="model-written")
    sememes = words.assign(label="fruit|水果", source="model-written")
    tables = {"words": words, "categories": categories, "sememes": sememes}
    lexkit.write_dataset(lexkit.Draft("zh", tables), folder)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A reader's folder, with tiny datasets in `data` and their runs in `runs`."""
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch, chdir(folder):
        patch.setattr(tiny_english, "SYNSETS", tiny_english.SYNSETS | SYNSETS)
        patch.setattr("lexkit_recipes._english.in_background", tiny_chinese.in_this_process)
        patch.setattr("lexkit_recipes.readers._frequencies._COMMONEST", 3000)
        patch.setattr("datasets.config.HF_DATASETS_CACHE", folder / "cache")
        patch.setattr("datasets.config.HF_HUB_OFFLINE", True)
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        sources = tiny_wordnets.sources()
        sources["wordnet"] |= {"noun.exc": "children child\nmice mouse\n", "verb.exc": "gave give\n"}
        roots = {"spect": {"class": "root", "meaning": "look", "example": ["inspect"]}}
        sources["ecdict-roots"] = {"wordroot.txt": json.dumps(tiny_english.ROOTS | roots)}
        sources["sigmorphon-2022"]["eng.word.dev.tsv"] += "inspect\tin @@spect\t010\n"
        tiny_english.use_mirror(tmp_path_factory.mktemp("mirror"), patch, sources)
        # A folder with the default encoder's name stands in for it.
        glosses = " ".join(gloss for *_, gloss, _ in tiny_english.SYNSETS.values())
        write_encoder(lexkit.Language.of("en").encoder, glosses.split())
        # The larger models that come with that encoder have tests of their own.
        for module in ("_reranker", "_train_kinds"):
            patch.setattr(f"lexkit_model.reverse.fused.{module}._PARTNERS", {})
        # So has the download of word vectors.
        patch.setattr(
            "lexkit_model.reverse._vectors.read_vectors", lambda words, *_: _spelling_vectors(words)
        )
        for name, text in FILES.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        pandas.read_csv("terms.csv").to_excel("mine.xlsx", index=False)
        Path("reviews").mkdir()
        REVIEWS.rename(columns={"body": "text"}).to_parquet("reviews/0.parquet")
        write_chinese("data/zh")
        shutil.copytree(ROOT / "tests/format-1/bilstm-zh", "runs/zh")
        for code in ("fr", "ja"):
            lexkit.build(code)
        english = lexkit.complete(lexkit.build("en", "data/en"))
        lexkit.train(english, "runs/en")
        senses.train(english, "runs/wsd")
        yield folder


@pytest.fixture(scope="module")
def address(project):
    """Where `runs/en` is served."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app([project / "runs/en"]), log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def commands(language, block):
    """Return the arguments of each command in a block. In a `console` block, the other lines are output."""
    lines = block.replace("\\\n", "").splitlines()
    if language == "console":
        lines = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def check_make(arguments):
    """A target would install lexkit and use the real sources, so `make` only says what it would do."""
    variables = re.findall(r"^(\w+) \?=", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    assert {word.partition("=")[0] for word in arguments if "=" in word} <= set(variables)
    dry_run = subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert dry_run.returncode == 0, dry_run.stderr
    assert "Nothing to be done" not in dry_run.stdout


@pytest.fixture
def shell(cli, monkeypatch):
    """Run a command as the reader would. `lexkit serve` loads its runs, and returns where it would wait."""

    def run(program, *arguments):
        if program == "make":
            check_make(arguments)
        elif program not in SETUP:
            assert Path(program).name == "lexkit", "The test cannot run this program."
            with monkeypatch.context() as patch:
                patch.setattr("uvicorn.Server.run", lambda server, sockets: None)
                result = cli(*arguments, *(["--port", 0] if arguments[0] == "serve" else []))
            assert result.exit_code == 0, f"lexkit {shlex.join(arguments)}\n{result.output}"
            print(result.stdout)

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page in WALKTHROUGHS or "```python" in PAGES[page]]
)
def test_the_examples_of_a_page_run_in_order(page, project, address, shell, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "project"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("spacy.load", lambda name: spacy.blank("en"))
    blocks = BLOCK.findall(PAGES[page])
    assert 2 * len(blocks) == PAGES[page].count("```"), "A block is indented, or has unknown options."
    names = {"__name__": "__main__"}
    if not page.startswith("docs/guides/"):
        # A guide stands alone, but a short example leaves out these two imports.
        names |= {"lexkit": lexkit, "pandas": pandas, "reviews": REVIEWS}
    for language, title, block in blocks:
        if title:
            Path(title).write_text(block, encoding="utf-8")
        # Spark's example has a test of its own, which keeps Spark on loopback.
        elif language == "python" and "pyspark" not in block:
            assert not re.search(r"[. ]_[a-zA-Z]", block), "An example uses a private name."
            exec(compile(block.replace("127.0.0.1:8000", address), page, "exec"), names)
        elif language in ("sh", "bash", "console") and page in WALKTHROUGHS:
            for command in commands(language, block):
                shell(*command)
    printed = capsys.readouterr().out
    assert [pattern for pattern in PRINTED.get(page, []) if not re.search(pattern, printed)] == [], printed


def test_the_api_reference_has_every_name_of_lexkit():
    assert set(re.findall(r"^::: lexkit\.(\w+)$", PAGES["docs/reference/api.md"], re.MULTILINE)) == set(
        lexkit.__all__
    )


def test_one_import_reaches_every_main_job(project, tmp_path):
    english = lexkit.load(project / "data/en")  # `project` has built, completed and trained on it.
    assert lexkit.annotate(english, ["children", "gave up"])["lexnames"].tolist() == [
        "noun.person",
        "verb.social",
    ]
    run = shutil.copytree(project / "runs/en", tmp_path / "en")
    assert lexkit.evaluate(run)["sets"]
    assert lexkit.ReverseDictionary(run).lookup("a place where bees are kept")[0].word == "apiary"
    tags = lexkit.Disambiguator(project / "runs/wsd").tag("The mouse froze.")
    assert {tag.synset for tag in tags} & {"mouse.n.01", "mouse.n.02"}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]
