"""The public function that runs the English recipe."""

from collections.abc import Iterable, Mapping
from functools import partial

from lexkit import Dataset, Language
from lexkit.files import Hints
from lexkit.store import StrPath
from lexkit_recipes.english._recipe import tables
from lexkit_recipes.english._resources import OPTIONAL, gather
from lexkit_recipes.pipeline._build import run_recipe
from lexkit_recipes.pipeline._options import Options


def build_en(
    out: StrPath,
    *,
    wordnet: StrPath | None = None,
    words: StrPath | None = None,
    dictionary: StrPath | Iterable[StrPath] = (),
    labels: Mapping[str, StrPath] | None = None,
    hownet: StrPath | None = None,
    without: Iterable[str] = (),
    skip_missing: bool = False,
    seed: int = 0,
    clean: bool = True,
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Build the English dataset in the folder `out`, and return it.

    `wordnet` is the user's own wordnet, as Princeton's files or in WN-LMF, and `hownet` their OpenHowNet
    resources or HowNet's record text.
    `words` limits the vocabulary, `dictionary` adds definitions, and `labels` adds label tables by name. The
    last four keywords say how to read those files, where that cannot be told. Without `clean`, a
    dictionary's definitions keep their markup and stubs, and are not split into senses.
    Sources named in `without` are left out; so are those that cannot be fetched, with `skip_missing`.
    `seed` decides the dev split, any drawn test sets, and Morfessor's training.
    """
    hints = Hints(columns or {}, encoding, delimiter, sheet)
    options = Options(out, words, dictionary, labels, without, skip_missing, seed, hints, clean)
    gather_given = partial(gather, wordnet=wordnet, hownet=hownet)
    return run_recipe(Language.of("en"), OPTIONAL, gather_given, tables, options)
