"""The `lexkit` command. Subcommands load by name, so that each pays only for its own imports."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from lexkit import __version__
from lexkit._errors import LexkitError, missing_extra
from lexkit.progress import _printing

# These modules import nothing heavy until their command runs.
_COMMANDS = {
    "sources": "lexkit.cli._commands:sources",
    "languages": "lexkit_recipes._commands:languages",
    "build": "lexkit_recipes._commands:build",
    "build-en": "lexkit_recipes._commands:build_en",
    "build-zh": "lexkit_recipes._commands:build_zh",
    "import-multird": "lexkit_recipes._commands:import_multird",
    "complete": "lexkit_recipes._commands:complete",
    "stats": "lexkit.cli._commands:stats",
    "diff": "lexkit.cli._commands:diff",
    "show": "lexkit.cli._commands:show",
    "find": "lexkit.cli._commands:find",
    "validate": "lexkit.cli._commands:validate",
    "annotate": "lexkit_recipes._commands:annotate",
    "count": "lexkit_recipes.corpus_statistics._commands:count",
    "keyness": "lexkit_recipes.corpus_statistics._commands:keyness",
    "concordance": "lexkit_recipes.corpus_statistics._commands:concordance",
    "export": "lexkit.cli._commands:export",
    "fetch-models": "lexkit_model.commands._first_run:fetch_models",
    "train": "lexkit_model.commands._reverse:train",
    "eval": "lexkit_model.commands._reverse:evaluate",
    "train-eval": "lexkit_model.commands._first_run:train_eval",
    "compare": "lexkit_model.commands._reverse:compare",
    "lookup": "lexkit_model.commands._reverse:lookup",
    "serve": "lexkit_model.commands._reverse:serve",
    "wsd": "lexkit_model.commands._senses:wsd",
}
# These commands need more than `lookup`, though one of its libraries may be the first that they miss.
_COMMAND_EXTRAS = {
    **dict.fromkeys(["fetch-models", "train", "eval", "train-eval", "compare"], "model"),
    "serve": "serve",
}


class _Lexkit(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(module), name)
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows a file or a pipe would get a code page, which cannot hold most languages.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _printing():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has gone.
        except (LexkitError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            if not (missing := missing_extra(error, _COMMAND_EXTRAS.get(str(ctx.invoked_subcommand)))):
                raise
            raise click.ClickException(str(missing)) from error


@click.group(cls=_Lexkit, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Build Parquet label tables from lexical resources, and train models on them."""
    # Torch's threads spin while they wait, which slows training many times over on a machine in use.
    os.environ.setdefault("GOMP_SPINCOUNT", "300")
    # Large tensors come and go at each step, and huge pages spare most of their page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
