"""Measure the figures of docs/results.md, and write its tables. `make results` runs this.

The page says what to run. Between `<!-- section NAME -->` and `<!-- end -->` stands a block of commands,
and after it what they printed. A `make` command only prepares a dataset or a run.

Each command's output is kept in build/results until the code changes, so a second call does only what is
missing. A section that is named is always measured again.
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import click
import joblib

ROOT = Path(__file__).parents[1]
CODE = ("lexkit", "recipes", "model", "benchmarks")
FIRST = "first-run"  # Other sections compare with the last release's run, which this one trains.
SECTION = re.compile(
    r"(?P<head><!-- section (?P<name>[\w-]+) -->\n```sh\n(?P<commands>.*?)```\n).*?(?=<!-- end -->)",
    re.DOTALL,
)


def code_digest():
    digest = hashlib.sha256()
    for file in sorted(file for folder in CODE for file in (ROOT / folder).rglob("*.*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    return digest.hexdigest()


def hardware():
    about = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.+)", about.read_text()) if about.exists() else []
    cores = joblib.cpu_count()  # those that this process may use
    return f"{cores} core{'s' * (cores > 1)} of {names[0] if names else platform.machine()}"


def run(command, stdout):
    click.echo(f"$ {command}", err=True)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONUTF8": "1"}
    return subprocess.run(command, shell=True, check=True, stdout=stdout, env=environment).stdout


@cache
def make(target):
    """Several sections need the same run, and some targets train it again whenever they are called."""
    run(f"make {target}", sys.stderr)


def measure(commands, kept, again, prepare):
    """Return what the commands print. `kept` gives the file that holds a command's output."""
    measurements = [command for command in commands if not command.startswith("make ")]
    missing = [command for command in measurements if again or not kept(command).exists()]
    for command in commands if missing else []:
        if command in missing:
            printed = run(command, subprocess.PIPE)
            kept(command).write_bytes(printed)
        elif command not in measurements and prepare:
            for target in command.split()[1:]:
                make(target)
    return "\n\n".join(kept(command).read_text("utf-8") for command in measurements)


def joined(markdown):
    """Give the rows of all tables that have the same header to the first of them."""
    blocks = {}
    for block in re.split(r"\n{2,}", markdown.strip()):
        lines = block.splitlines()
        head = 2 if block.startswith("|") else len(lines)
        blocks.setdefault(tuple(lines[:head]), []).extend(lines[head:])
    return "\n\n".join("\n".join([*head, *rows]) for head, rows in blocks.items())


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--page", type=click.Path(exists=True, path_type=Path), default="docs/results.md")
@click.option("--cache", "outputs", type=click.Path(path_type=Path), default="build/results")
@click.option("--prepare/--no-prepare", default=True, help="Run the make commands, or use what is there.")
def main(names, page, outputs, prepare):
    sections = {found["name"]: found for found in SECTION.finditer(page.read_text("utf-8"))}
    if unknown := [name for name in names if name not in sections]:
        raise click.UsageError(f"There is no section {unknown[0]!r}. The sections are {', '.join(sections)}.")
    outputs.mkdir(parents=True, exist_ok=True)
    code, failed = code_digest(), []

    def kept(command):
        return outputs / f"{hashlib.sha256((code + command).encode()).hexdigest()[:16]}.md"

    for name in sorted(names or sections, key=lambda name: name != FIRST):
        try:
            printed = measure(sections[name]["commands"].splitlines(), kept, bool(names), prepare)
        except subprocess.CalledProcessError:
            failed.append(name)
            continue
        text = page.read_text("utf-8")  # Hours may have passed, and the page may have been edited.
        old = next(found for found in SECTION.finditer(text) if found["name"] == name)
        new = f"{old['head']}\n{joined(printed)}\n\nMeasured on {hardware()}.\n"
        page.write_text(text[: old.start()] + new + text[old.end() :], "utf-8")
    if failed:
        raise click.ClickException(f"These sections failed, and keep their tables: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
