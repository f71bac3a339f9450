"""Settings as a TOML file."""

import json
import tomllib
from pathlib import Path

from lexkit import InputError, Language
from lexkit.files import read_text
from lexkit.store import Json


def read_settings(file: Path) -> Json:
    try:
        values = tomllib.loads(read_text(file, Language.of("en")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{file} is not TOML ({error}). Write lines such as: model = "bilstm"') from None
    return {name.lower().replace("-", "_"): value for name, value in values.items()}


def write_settings(file: Path, settings: Json) -> None:
    # JSON writes strings, numbers, truth values and lists as TOML does.
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items()]
    file.write_text("".join(lines), encoding="utf-8")
