"""The paper's networks and their settings.

Its own is a BiLSTM with attention, and a predictor for each channel. Its baselines predict a direction, and
learn by rank loss.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexkit.store._manifest import Json
from lexkit_model.reverse._settings import ModelSettings
from lexkit_model.reverse._words import CandidateWords
from lexkit_model.reverse.paper._candidates import LabelPredictor, Prediction, Wanted, rank_loss, softmax_loss
from lexkit_model.reverse.paper._lstm import lstm_states
from lexkit_model.tensors import max_over_tokens

# Word vectors have about unit length. With these scales, the gates and the softmax learn quickly at first.
INPUT_SCALE = 8.0
OUTPUT_SCALE = 2.0

# The lengths of an aligned network's two summaries of a query
_SENTENCE_LENGTH = 4.0
_SUM_LENGTH = 10.0

_MOST_COPIED = (4, 8)  # times a token's meaning, and its spelling

_LABEL_SCALE = 0.1  # beside cosines


@dataclass(frozen=True, kw_only=True)
class PaperSettings(ModelSettings):
    model: str = "bilstm"
    hidden: int = 300
    dropout: float = 0.1
    negatives: int = 1024
    features: int = 0  # the width of what a word has beside its vector, as a target
    copying: int = 0  # the width of its spelling, which `bilstm` can copy from a query's words
    alignment: int = 0  # the width of the space that vectors and features are mapped into, if any
    frequency: float = 0  # what a search adds to a word's score for each unit of Zipf frequency

    def target_width(self, read: int) -> int:
        """Return the width of a target's vector, given that of the vectors that a network reads."""
        return read if self.alignment else read + self.features


PAPER_PRESETS: dict[str, Json] = {
    "quick": {"exact_texts": 60_000, "encoder_layers": 2, "hidden": 200, "steps": 500},
    "default": {},
    "full": {"sketch": False, "epochs": 4, "negatives": 4096},
}

BILSTM_PRESETS = PAPER_PRESETS | {
    "full": {
        "epochs": 4,
        "hidden": 200,
        "features": 384,
        "alignment": 320,
        "frequency": 0.5,
        "dropout": 0.2,
        "batch_size": 256,
        "learning_rate": 0.003,
    }
}


class Network(nn.Module):
    """It maps word vectors [queries, tokens, width], and any `Wanted` labels, to a `Prediction`."""

    loss = staticmethod(rank_loss)

    def __init__(self, width: int, lexicon: CandidateWords, settings: PaperSettings) -> None:
        super().__init__()

    def read(self, tokens: Tensor, embedded: Tensor) -> Prediction:
        """Predict from the tokens' rows as well, which only a network with weights for single words needs."""
        prediction: Prediction = self(embedded)
        return prediction


class BiLSTM(Network):
    loss = staticmethod(softmax_loss)

    def __init__(self, width: int, lexicon: CandidateWords, settings: PaperSettings) -> None:
        super().__init__(width, lexicon, settings)
        self.lstm = nn.LSTM(width - settings.copying, settings.hidden, batch_first=True, bidirectional=True)
        self.word = nn.Linear(2 * settings.hidden, settings.target_width(width))
        self.labels = LabelPredictor(2 * settings.hidden, lexicon.channels)
        self.copier = _Copier(2 * settings.hidden, settings.copying) if settings.copying else None
        self.shortcut = _Shortcut(2 * settings.hidden) if settings.alignment else None
        self._start_as_bag_of_words(self.lstm.input_size)
        if self.shortcut:  # It is the linear model, which the LSTM only has to correct.
            nn.init.zeros_(self.word.weight)
            nn.init.zeros_(self.word.bias)

    @torch.no_grad()
    def _start_as_bag_of_words(self, width: int) -> None:
        """Let the cells add up their inputs and the output layer read them back, which saves many steps."""
        rotation = nn.init.orthogonal_(torch.empty(self.word.in_features, width))
        self.word.weight.zero_()[:width] = 0.3 * rotation.T
        for direction, half in zip(("l0", "l0_reverse"), rotation.chunk(2), strict=True):
            # The gates are stacked as input, forget, cell, output.
            self.lstm.get_parameter(f"weight_ih_{direction}").chunk(4)[2].copy_(half)
            self.lstm.get_parameter(f"bias_ih_{direction}").chunk(4)[1].add_(1)

    def forward(self, embedded: Tensor, wanted: Wanted = None) -> Prediction:
        """Read word vectors [queries, tokens, width]. The queries of a batch have one length."""
        meanings = embedded[..., : self.lstm.input_size]
        read = F.normalize(meanings, dim=2) if self.shortcut else meanings
        states = lstm_states(self.lstm, read * INPUT_SCALE)  # [queries, tokens, 2 * hidden]
        last = torch.cat([states[:, -1].chunk(2, 1)[0], states[:, 0].chunk(2, 1)[1]], 1)
        attention = (states * last[:, None]).sum(2, keepdim=True)  # equation 4, no softmax
        sentence = (attention * states).sum(1)  # equation 3: [queries, 2 * hidden]
        if self.shortcut:
            sentence = F.normalize(sentence) * _SENTENCE_LENGTH
        vector = self.word(sentence) * OUTPUT_SCALE
        if self.shortcut:
            vector = _added(vector, self.shortcut(meanings, states))
        if self.copier:
            vector = _added(vector, self.copier(embedded, states))
        return Prediction(vector, self.labels(sentence, states, wanted))


def _added(vector: Tensor, first_columns: Tensor) -> Tensor:
    return vector + F.pad(first_columns, (0, vector.shape[1] - first_columns.shape[1]))


class _Shortcut(nn.Module):
    """The direction of the sum of aligned vectors, in which the states say how much each token counts."""

    def __init__(self, state: int) -> None:
        super().__init__()
        self.gate = nn.Linear(state, 1)
        nn.init.zeros_(self.gate.weight)

    def forward(self, meanings: Tensor, states: Tensor) -> Tensor:
        return F.normalize((self.gate(states).sigmoid() * meanings).sum(1)) * _SUM_LENGTH


class _Copier(nn.Module):
    """A weighted sum of the tokens' own vectors, since a rare word or character gets lost in the states."""

    def __init__(self, state: int, spelling: int) -> None:
        super().__init__()
        self.spelling, self.gates = spelling, nn.Linear(state, len(_MOST_COPIED))
        nn.init.zeros_(self.gates.weight)
        nn.init.constant_(self.gates.bias, -0.7)

    def forward(self, embedded: Tensor, states: Tensor) -> Tensor:
        parts = embedded.tensor_split([-self.spelling], 2)
        gates = self.gates(states).sigmoid().mT.split(1, 1)  # each [queries, 1, tokens]
        sums = [most * gate @ part for most, gate, part in zip(_MOST_COPIED, gates, parts, strict=True)]
        return torch.cat(sums, 2)[:, 0]


class BagOfWords(Network):
    """BOW, of Hill et al. (2016): a projection of the sum of the word vectors."""

    def __init__(self, width: int, lexicon: CandidateWords, settings: PaperSettings) -> None:
        super().__init__(width, lexicon, settings)
        self.word = nn.Linear(width, settings.target_width(width))
        nn.init.eye_(self.word.weight)

    def forward(self, embedded: Tensor, wanted: Wanted = None) -> Prediction:
        return Prediction(F.normalize(self.word(embedded.sum(1))), [])


class CategoryInference(BagOfWords):
    """RDWECI, as the paper describes it: BOW, and a convolution that infers the word's category."""

    def __init__(self, width: int, lexicon: CandidateWords, settings: PaperSettings) -> None:
        super().__init__(width, lexicon, settings)
        self.window = nn.Conv1d(width, settings.hidden, 3, padding=1)
        self.labels = LabelPredictor(settings.hidden, lexicon.channels)

    def forward(self, embedded: Tensor, wanted: Wanted = None) -> Prediction:
        states = self.window(embedded.mT * INPUT_SCALE).mT.relu()  # [queries, tokens, hidden]
        labels = self.labels(max_over_tokens(states), states, wanted)
        return Prediction(super().forward(embedded).vector, [_LABEL_SCALE * scores for scores in labels])


def category_channels(tables: Sequence[str]) -> list[str]:
    return [name for name in tables if name in ("lexnames", "categories")]


class Recurrent(Network):
    """RNN, of Hill et al. (2016): a projection of an LSTM's last state."""

    def __init__(self, width: int, lexicon: CandidateWords, settings: PaperSettings) -> None:
        super().__init__(width, lexicon, settings)
        self.lstm = nn.LSTM(width, settings.hidden, batch_first=True)
        self.word = nn.Linear(settings.hidden, settings.target_width(width))

    def forward(self, embedded: Tensor, wanted: Wanted = None) -> Prediction:
        return Prediction(F.normalize(self.word(lstm_states(self.lstm, embedded * INPUT_SCALE)[:, -1])), [])
