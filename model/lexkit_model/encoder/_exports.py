"""Pretrained models by name. One that has been exported before needs neither its weights nor transformers."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from lexkit import InputError
from lexkit.progress import warn
from lexkit.store._fingerprints import code_digest
from lexkit.store._manifest import digest
from lexkit.store._places import StrPath, exists
from lexkit_model.encoder._encoder import Encoder, Graph

LIBRARIES: tuple[str, ...] = (
    "onnx",
    "onnxruntime",
    "sentence-transformers",
    "tokenizers",
    "torch",
    "transformers",
)


def open_encoder(name: StrPath, layers: int = 0, prefix: str = "") -> Encoder:
    """Return the encoder that a run holds in this folder, or else export the model of this name."""
    if Graph.is_in(Path(name)):
        if layers or prefix:
            warn(f"{name} is a run's encoder, which keeps its own layers and prefix.")
        try:
            return Encoder(Graph.load(Path(name)))
        except (OSError, ValueError) as error:
            raise InputError(f"The encoder {name} is damaged ({error}). Copy it again.") from None

    def export() -> Graph:
        from lexkit_model.encoder._pretrained import Pretrained

        return Pretrained(name, layers, prefix).export().graph

    return Encoder(exported_once(str(name), ["encoder", layers, prefix], export))


def open_large(name: str) -> Encoder:
    def export() -> Graph:
        from lexkit_model.encoder._large import export_large

        return export_large(name).graph

    return Encoder(exported_once(name, "large", export))


def open_masked_lm(name: str) -> Graph:
    def export() -> Graph:
        from lexkit_model.encoder._large import export_masked_lm

        return export_masked_lm(name)

    return exported_once(name, "masked", export)


def exported_once(name: str, options: object, export: Callable[[], Graph]) -> Graph:
    """Cache the export of a model from the Hub, by its commit, the `options` and the code of this folder."""
    export = cache(export)
    if revision(name) is None:
        export()  # This downloads it.
    if (commit := revision(name)) is None:  # It is a folder, whose files may change.
        return export()
    code = code_digest(Path(__file__).parent), list(map(metadata.version, LIBRARIES))
    return Graph.cached(digest(name, commit, options, code), export)


def revision(name: str) -> str | None:
    """Return the commit of a model that has been downloaded from the Hub, or None for any other name."""
    with suppress(HFValidationError):
        if not exists(Path(name)) and isinstance(file := try_to_load_from_cache(name, "config.json"), str):
            return Path(file).parent.name
    return None
