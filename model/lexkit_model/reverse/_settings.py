"""What a training run is told, and the presets that fill in the rest."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from lexkit import InputError, Language
from lexkit.store import Json
from lexkit_model.reverse._base_settings import ModelSettings, check_ranges
from lexkit_model.reverse._models import MODELS, architecture_of

if TYPE_CHECKING:
    from lexkit import Dataset

_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords of `train`, which `docs/training.md` explains.

    This is a view for callers. Each model reads a dataclass of its own, which may have further fields.
    """

    model: str = "fused"
    preset: str = "default"
    channels: tuple[str, ...] | None = None
    min_confidence: float = ModelSettings.min_confidence
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    encoder_layers: int = ModelSettings.encoder_layers
    prefix: str = ModelSettings.prefix
    sketch: bool = False
    exact_texts: int = ModelSettings.exact_texts
    vectors: tuple[str, ...] = ("encoder",)
    tuning_pairs: int = 0
    speller: str = ""
    speller_pairs: int = 30_000
    hidden: int = 300
    dropout: float = 0.1
    gloss_dropout: float = 0.3
    fusion_queries: int = 2000
    mend_spelling: bool = True
    epochs: int = ModelSettings.epochs
    steps: int = ModelSettings.steps
    minutes: float = ModelSettings.minutes
    batch_size: int = ModelSettings.batch_size
    learning_rate: float = ModelSettings.learning_rate
    negatives: int = 1024
    bfloat16: bool = ModelSettings.bfloat16
    seed: int = ModelSettings.seed

    def __post_init__(self) -> None:
        check_ranges(vars(self), also_positive=("speller_pairs",))

    @classmethod
    def resolve(cls, language: str, **chosen: Any) -> Self:
        """Return the settings of a model and preset in a language, with `chosen` ones on top."""
        return cls(**_own(cls, _layered(Language.of(language), chosen)))


def model_settings(language: str, **chosen: Any) -> Any:
    """Like `Settings.resolve`, in the model's own dataclass. Others of `Settings` are checked and dropped."""
    values = _layered(Language.of(language), chosen)
    Settings(**_own(Settings, values))
    kind = architecture_of(values["model"]).settings
    return kind(**_own(kind, values))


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


def _layered(language: Language, chosen: Json) -> Json:
    """Lay the language's values over the model's, then the preset's, and then the `chosen` ones."""
    model = _name("model", chosen, MODELS)
    architecture = architecture_of(model)
    kinds = {field.name: field.type for field in (*fields(Settings), *fields(architecture.settings))}
    if unknown := sorted(chosen.keys() - kinds):
        raise InputError(f"{unknown[0]!r} is not a setting. The settings are {', '.join(kinds)}.")
    preset = _name("preset", chosen, architecture.presets)
    return {
        **asdict(architecture.settings(model=model, encoder=language.encoder)),
        **language.model_settings.get(model, {}),
        **architecture.presets[preset],
        **{name: _typed(name, value, kinds[name]) for name, value in chosen.items() if value is not None},
        "model": model,
        "preset": preset,
    }


def _name(setting: str, chosen: Json, known: Collection[str]) -> str:
    given = chosen.get(setting)
    name: str = getattr(Settings, setting) if given is None else _typed(setting, given, str).lower()
    if name not in known:
        raise InputError(f"{name!r} is not a {setting}. The {setting}s are {', '.join(known)}.")
    return name


def _own(kind: Any, values: Json) -> Json:
    return {field.name: values[field.name] for field in fields(kind) if field.name in values}


def _typed(name: str, value: Any, kind: Any) -> Any:
    if kind not in _KINDS:
        return tuple(
            _typed(name, entry, str) for entry in (value if isinstance(value, list | tuple) else [value])
        )
    fitting = {str: (str, PathLike), float: (int, float)}.get(kind, kind)
    if not isinstance(value, fitting) or isinstance(value, bool) != (kind is bool):
        raise InputError(f"{name} must be {_KINDS[kind]}, not {value!r}.")
    return kind(value)
