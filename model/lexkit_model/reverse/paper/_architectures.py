"""The registry's entries for the paper's model and its baselines."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from lexkit_model.reverse._architecture import Architecture
from lexkit_model.reverse.lexicon import every_channel
from lexkit_model.reverse.paper._baselines import BagOfWords, CategoryInference, Recurrent, category_channels
from lexkit_model.reverse.paper._bilstm import BiLSTM
from lexkit_model.reverse.paper._model import TokenModel
from lexkit_model.reverse.paper._network import Network
from lexkit_model.reverse.paper._settings import BILSTM_PRESETS, PAPER_PRESETS, PaperSettings
from lexkit_model.reverse.paper._train import train_token_model


def token_architecture(
    network: type[Network], channels: Callable[[Sequence[str]], Sequence[str]] | None = None
) -> Architecture[PaperSettings]:
    return Architecture(
        settings=PaperSettings,
        presets=PAPER_PRESETS,
        channels=channels,
        train=partial(train_token_model, network),
        load=partial(TokenModel.load, network),
    )


BILSTM = replace(token_architecture(BiLSTM, every_channel), presets=BILSTM_PRESETS)
BOW = token_architecture(BagOfWords)
RNN = token_architecture(Recurrent)
RDWECI = token_architecture(CategoryInference, category_channels)
