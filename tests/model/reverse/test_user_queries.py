import pytest

from lexkit import InputError
from lexkit_model import reverse

CLEAN = "word\tquery\nrutal\ta red tree, like a café’s\nbofen\ta blue fish\nnan\tnot a number\n"


@pytest.fixture
def score(run, tmp_path):
    def evaluate(content):
        (tmp_path / "mine.txt").write_bytes(content)
        return reverse.evaluate(run, queries=tmp_path / "mine.txt")["sets"]["mine"]

    return evaluate


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\ta red", '\t"a red').replace("number", 'number"').encode(),
        CLEAN.replace("bofen\ta blue fish", '"bofen"\t"a ""blue"" fish"').encode(),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        ("sep=;\nMy queries\n\n" + CLEAN.upper().replace("\t", ";") + ";\n").encode(),
        ',Query,Word\n0,"a red tree, like a café’s",rutal\n1,a blue fish,bofen\n2,not a number,nan'.encode(),
    ],
)
def test_a_table_as_people_save_it_scores_the_same(score, content):
    clean = score(CLEAN.encode())
    assert (clean["n"], clean["missing"]) == (3, 1)
    assert score(content) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"rutal\ta red tree\n", "no header"),
        (b"word,query\n", "no rows"),
        (b"word,query\nrutal,a tree,red\n", "line 2"),
        (b"word,query\n\nrutal,\n", "line 3"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(score, content, message):
    with pytest.raises(InputError, match=message):
        score(content)
