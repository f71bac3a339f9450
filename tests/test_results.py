"""`make results` writes what a page's commands print into that page, and does no work twice."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "benchmarks/results.py"
COUNTER = """
import sys
from pathlib import Path

name = sys.argv[1]
if Path(f"{name}.broken").exists():
    sys.exit(1)
with open("calls", "a") as calls:
    print(name, file=calls)
print(f"| Name | Call |\\n|---|---|\\n| {name} | {Path('calls').read_text().split().count(name)} |\\n")
"""
PAGE = """Before.

<!-- section first -->
```sh
python count.py a
python count.py b
```

| old | first |
<!-- end -->

Between.

<!-- section second -->
```sh
python count.py c
```
<!-- end -->
"""


@pytest.fixture
def results(tmp_path):
    (tmp_path / "count.py").write_text(COUNTER)
    (tmp_path / "page.md").write_text(PAGE)

    def call(*names):
        command = [sys.executable, SCRIPT, "--page", "page.md", *names]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done, (tmp_path / "page.md").read_text()

    return call


def test_tables_are_joined_and_only_a_named_section_is_measured_again(results):
    done, page = results()
    assert done.returncode == 0
    assert "| Name | Call |\n|---|---|\n| a | 1 |\n| b | 1 |\n\nMeasured on " in page
    assert "old" not in page and page.startswith("Before.") and "\nBetween.\n" in page
    assert results()[1] == page
    assert results("second")[1] == page.replace("| c | 1 |", "| c | 2 |")


def test_a_failed_section_keeps_its_table_and_resumes(results, tmp_path):
    (tmp_path / "b.broken").touch()
    done, page = results()
    assert done.returncode == 1 and "keep their tables: first" in done.stderr
    assert "| old | first |" in page and "| c | 1 |" in page
    (tmp_path / "b.broken").unlink()
    assert "| a | 1 |\n| b | 1 |" in results()[1]


def test_an_unknown_section_is_refused(results):
    done, page = results("third")
    assert "The sections are first, second." in done.stderr and page == PAGE


def test_the_section_that_trains_the_baseline_goes_first(results, tmp_path):
    (tmp_path / "page.md").write_text(PAGE.replace("section second", "section first-run"))
    log = results()[0].stderr
    assert log.index("count.py c") < log.index("count.py a")


def test_a_target_that_two_sections_need_is_made_once(results, tmp_path):
    (tmp_path / "Makefile").write_text("one two:\n\techo $@ >> made\n")
    page = PAGE.replace("python count.py a", "make one\npython count.py a")
    (tmp_path / "page.md").write_text(page.replace("python count.py c", "make one two\npython count.py c"))
    assert results()[0].returncode == 0
    assert (tmp_path / "made").read_text().split() == ["one", "two"]
