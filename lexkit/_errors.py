"""The errors that a user can correct. Each message names the cause and the fix."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# The extra that installs each optional library.
_EXTRAS = {
    **dict.fromkeys(["onnxruntime", "safetensors", "tokenizers"], "lookup"),
    **dict.fromkeys(
        ["huggingface_hub", "onnx", "sentence_transformers", "tomotopy", "torch", "transformers"], "model"
    ),
    **dict.fromkeys(["fastapi", "fastapi_offline", "pydantic", "uvicorn"], "serve"),
    "gensim": "ms-lstm",
    "spacy": "spacy",
}


class LexkitError(Exception):
    """The base of lexkit's errors. The command line prints it with no traceback."""


class InputError(LexkitError):
    """A file, folder or argument cannot be used as it is."""


class SourceError(LexkitError):
    """A resource is missing, or is not the one that was pinned.

    `offline` is true if it is missing only because there is no network, or downloads are forbidden.
    """

    def __init__(self, *args: object, offline: bool = False) -> None:
        super().__init__(*args)
        self.offline = offline


class MissingExtraError(LexkitError, ModuleNotFoundError):
    """A job needs a library that only one of lexkit's extras installs."""


def missing_extra(error: ModuleNotFoundError, needed: str | None = None) -> MissingExtraError | None:
    """Return the advice for a failed import, if an extra has the library.

    `needed` is the extra of the whole job, which may miss a library of a smaller extra first.
    """
    if not (extra := _EXTRAS.get(str(error.name).partition(".")[0])):
        return None
    if extra == "lookup" or (extra == "model" and needed == "serve"):
        extra = needed or extra
    return MissingExtraError(f"This needs {error.name}. {_how_to_add(extra)}", name=error.name)


@contextmanager
def needing_extra(needed: str | None = None) -> Iterator[None]:
    """Give a failed import in the block, or in the decorated function, the advice of `missing_extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        if missing := missing_extra(error, needed):
            raise missing from None
        raise


def _how_to_add(extra: str) -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    checkout = Path(__file__).resolve().parents[1]
    if Path(sys.prefix).resolve() == (checkout / ".venv").resolve():
        return f'Run: {python} "{checkout / "tools" / "install.py"}" {extra}'
    advice = f'Run: {python} -m pip install "lexkit[{extra}]"'
    if sys.platform == "linux" and extra in ("model", "serve"):
        advice += "\nWith no GPU, first install the CPU build of torch, or that brings 3 GB for CUDA."
    return advice
