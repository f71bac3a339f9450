"""The registry of models, and how a model's settings follow from its presets and the user's choices.

A model is an `Architecture`, and one entry in `MODELS`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from lexkit import InputError, Language
from lexkit.store._manifest import Json
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._scoring import Model, Trained
from lexkit_model.reverse._settings import ModelSettings, check_ranges
from lexkit_model.reverse._words import CandidateWords

if TYPE_CHECKING:
    from lexkit import Dataset
    from lexkit_model.reverse._data import ReverseData
    from lexkit_model.reverse._fit import Checkpoints

# They are imported when they are asked for, since some need torch.
MODELS = {
    "fused": "lexkit_model.reverse.fused:FUSED",
    "bilstm": "lexkit_model.reverse.paper._model:BILSTM",
    "bow": "lexkit_model.reverse.paper._model:BOW",
    "rnn": "lexkit_model.reverse.paper._model:RNN",
    "rdweci": "lexkit_model.reverse.paper._model:RDWECI",
    "supersense": "lexkit_model.reverse.paper._polysemy:SUPERSENSE",
    "ms-lstm": "lexkit_model.reverse.paper._ms_lstm:MS_LSTM",
}

_DEFAULT_MODEL = "fused"
_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


_Own = TypeVar("_Own", bound=ModelSettings)


@dataclass(frozen=True, kw_only=True)
class Architecture(Generic[_Own]):
    """An entry of the registry.

    `channels` picks the default ones from a dataset's label tables, and is None if the model can use none.
    `train` returns the model and the record of its training.
    """

    settings: type[_Own]
    presets: Mapping[str, Json]
    channels: Callable[[Sequence[str]], Sequence[str]] | None
    train: Callable[["ReverseData", _Own, "Checkpoints"], tuple[Trained, Json]]
    load: Callable[[Path, CandidateWords, Glosses, _Own], Model]


def architecture_of(model: str) -> Architecture[Any]:
    if model not in MODELS:
        raise InputError(f"{model!r} is not a model of this lexkit. The models are {', '.join(MODELS)}.")
    found: Architecture[Any] = resolve_name(MODELS[model])
    return found


def model_settings(language: str, **chosen: Any) -> Any:
    """Return a model's settings: its defaults, under the language's, the preset's and the `chosen` ones."""
    model = _name("model", chosen, MODELS, _DEFAULT_MODEL)
    architecture, spoken = architecture_of(model), Language.of(language)
    kinds = _kinds(model)
    if chosen.keys() - kinds:
        # Any model takes the default model's settings too. They are checked, and then dropped.
        kinds = _kinds(_DEFAULT_MODEL) | kinds
    if unknown := sorted(chosen.keys() - kinds):
        raise InputError(f"{unknown[0]!r} is not a setting. The settings are {', '.join(kinds)}.")
    preset = _name("preset", chosen, architecture.presets, ModelSettings.preset)
    own = spoken.model_settings.get(model, {})  # A table in it holds what one preset changes.
    changed = dict(own.get(preset, {}))
    if chosen.get("encoder") not in (None, changed.get("encoder")):
        changed.pop("encoder_layers", None)  # They were chosen for the language's own encoder.
    values = {
        **asdict(architecture.settings(model=model, encoder=spoken.encoder)),
        **own,
        **architecture.presets[preset],
        **{name: _typed(name, value, kinds[name]) for name, value in changed.items()},
        **{name: _typed(name, value, kinds[name]) for name, value in chosen.items() if value is not None},
        "model": model,
        "preset": preset,
    }
    check_ranges(values)
    return architecture.settings(**{name: values[name] for name in _kinds(model)})


def recorded_settings(manifest: Json, **chosen: Any) -> Any:
    """Return a run's settings. One that is newer than the run has its default, not its preset's value."""
    recorded = manifest["settings"]
    defaults = asdict(architecture_of(recorded["model"]).settings(model=recorded["model"]))
    return model_settings(manifest["language"], **defaults | recorded | chosen)


def pick_channels(dataset: "Dataset", settings: ModelSettings) -> tuple[str, ...]:
    """Return the tables that the settings name or, by default, those that the model has a use for."""
    tables, names, default = dataset.label_tables, settings.channels, architecture_of(settings.model).channels
    if default is None:
        if names:
            raise InputError(f"The model {settings.model} has no channels. Leave --channels out.")
        return ()
    if names is None:
        return tuple(default(tables))
    if unknown := [name for name in names if name not in tables]:
        raise InputError(
            f"{unknown[0]!r} is not a label table of {dataset.path}. "
            f"Give --channels some of {','.join(tables)}, or none."
        )
    return tuple(dict.fromkeys(names))


def _kinds(model: str) -> Json:
    return {field.name: field.type for field in fields(architecture_of(model).settings)}


def _name(setting: str, chosen: Json, known: Collection[str], default: str) -> str:
    given = chosen.get(setting)
    name: str = default if given is None else _typed(setting, given, str).lower()
    if name not in known:
        raise InputError(f"{name!r} is not a {setting}. The {setting}s are {', '.join(known)}.")
    return name


def _typed(name: str, value: Any, kind: Any) -> Any:
    if kind not in _KINDS:
        return tuple(
            _typed(name, entry, str) for entry in (value if isinstance(value, list | tuple) else [value])
        )
    fitting = {str: (str, PathLike), float: (int, float)}.get(kind, kind)
    if not isinstance(value, fitting) or isinstance(value, bool) != (kind is bool):
        raise InputError(f"{name} must be {_KINDS[kind]}, not {value!r}.")
    return kind(value)
