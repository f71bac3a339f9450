import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import tiny_gaps
from lexkit import write_dataset
from lexkit.cli import main
from lexkit_recipes import complete

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")

MIRROR = Path(os.environ.get("LEXKIT_MIRROR") or Path(__file__).parents[2] / "shared" / "sources")


def pytest_runtest_setup(item):
    if item.get_closest_marker("mirror") and not (MIRROR / "wordnet.tar.xz").exists():
        pytest.skip("there is no source mirror")


@pytest.fixture(scope="session", autouse=True)
def closed_world(tmp_path_factory):
    """No test sees the user's cache or mirror, or goes upstream, unless it asks to."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXKIT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("LEXKIT_OFFLINE", "1")
        patch.delenv("LEXKIT_MIRROR", raising=False)
        yield


@pytest.fixture(scope="session")
def mirror():
    return MIRROR


@pytest.fixture(scope="session")
def cli():
    """Run `lexkit` with arguments. A traceback fails the test."""
    return lambda *args, **options: CliRunner().invoke(
        main, list(map(str, args)), catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def completed(tmp_path_factory):
    """The toy language with gaps, after `lexkit complete`."""
    return complete(write_dataset(tiny_gaps.draft(), tmp_path_factory.mktemp("completed") / "data"))
