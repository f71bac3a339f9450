"""The public function that runs the Chinese recipe."""

from collections.abc import Iterable, Mapping
from functools import partial

from lexkit import Dataset, Language
from lexkit.files import Hints
from lexkit.store import StrPath
from lexkit_recipes.chinese._recipe import tables
from lexkit_recipes.chinese._resources import OPTIONAL, gather
from lexkit_recipes.pipeline._build import run_recipe
from lexkit_recipes.pipeline._options import Options


def build_zh(
    out: StrPath,
    *,
    cilin: StrPath | None = None,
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
    """Build the Chinese dataset in the folder `out`, and return it.

    `cilin` is the user's own Cilin file, and `hownet` their OpenHowNet resources or HowNet's record text.
    `words` limits the vocabulary, `dictionary` adds definitions, and `labels` adds label tables by name. The
    last four keywords say how to read those files, where that cannot be told. Without `clean`, a
    dictionary's definitions keep their markup and stubs, and are not split into senses.
    Sources named in `without` are left out; so are those that cannot be fetched, with `skip_missing`.
    `seed` decides the dev split and the seen and unseen sets.
    """
    hints = Hints(columns or {}, encoding, delimiter, sheet)
    options = Options(out, words, dictionary, labels, without, skip_missing, seed, hints, clean)
    gather_given = partial(gather, cilin=cilin, hownet=hownet)
    return run_recipe(Language.of("zh"), OPTIONAL, gather_given, tables, options)
