"""The Python examples in the docs run, and their links lead somewhere."""

import re
import shutil
import socket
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
from lexkit_model.server import create_app
from tiny_encoder import write_encoder

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)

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
    "means": ("n", 4, "road", "a means of getting something", []),
}
FILES = {
    "mine.csv": "word\ndog\n",
    "more.csv": "text\nThe children gave up.\n",
    "novel.txt": "The cat ate two mice.\n",
    "dictionnaire.csv": "word;definition\nThé;Une infusion.\nChat;Un félin.\n",
    "topics.csv": "word,label\nthé,boisson\nchat,animal\n",
}
REVIEWS = pandas.DataFrame({"body": ["The cat ate two mice.", "The children gave up."]})
# What each of a page's examples prints.
PRINTED = {
    "docs/internals/extending.md": "['animal', 'boisson']",
    "docs/guides/using-tables.md": "route|道路",
}


def write_chinese(folder):
    words = pandas.DataFrame({"word": ["苹果", "香蕉"], "zipf": 4.0, "benchmark": True})
    categories = words.assign(label="B", level=1, source="model-written")
    lexkit.write_dataset(lexkit.Draft("zh", {"words": words, "categories": categories}), folder)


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
        tiny_english.use_mirror(tmp_path_factory.mktemp("mirror"), patch, sources)
        # A folder with the default encoder's name stands in for it.
        glosses = " ".join(gloss for *_, gloss, _ in tiny_english.SYNSETS.values())
        write_encoder(lexkit.Language.of("en").encoder, glosses.split())
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        for place in ("texts", "reviews"):
            Path(place).mkdir(exist_ok=True)
        shutil.copy("novel.txt", "texts")
        REVIEWS.rename(columns={"body": "text"}).to_parquet("reviews/0.parquet")
        write_chinese("data/zh")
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


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```python" in text])
def test_the_examples_of_a_page_run_in_order(page, project, address, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "project"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    examples = EXAMPLE.findall(PAGES[page])
    assert len(examples) == PAGES[page].count("```python")
    monkeypatch.setattr("spacy.load", lambda name: spacy.blank("en"))
    # A short example leaves out these two imports.
    names = {"lexkit": lexkit, "pandas": pandas, "reviews": REVIEWS, "__name__": "__main__"}
    # Spark's example has a test of its own, which keeps Spark on loopback.
    for example in (example for example in examples if "pyspark" not in example):
        assert not re.search(r"[. ]_[a-zA-Z]", example), "An example uses a private name."
        exec(compile(example.replace("127.0.0.1:8000", address), page, "exec"), names)
        assert PRINTED.get(page, "") in capsys.readouterr().out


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
