from dataclasses import dataclass, replace

from lexkit_model import reverse
from lexkit_model.reverse._models import MODELS
from lexkit_model.reverse.paper import token_architecture
from lexkit_model.reverse.paper._networks import BagOfWords, PaperSettings


@dataclass(frozen=True, kw_only=True)
class FirstWordsSettings(PaperSettings):
    words: int = 1


class FirstWords(BagOfWords):
    def __init__(self, width, lexicon, settings):
        super().__init__(width, lexicon, settings)
        self.words = settings.words

    def forward(self, embedded, wanted=None):
        return super().forward(embedded[:, : self.words])


FIRST = replace(token_architecture(FirstWords), settings=FirstWordsSettings)


def test_one_entry_adds_a_model_with_a_setting_of_its_own(dataset, small, tmp_path, monkeypatch):
    monkeypatch.setitem(MODELS, "first", f"{__name__}:FIRST")
    run = reverse.train(dataset, tmp_path / "run", **small | {"model": "first"}, epochs=1, words=2)
    red, also_red, blue = reverse.ReverseDictionary(run).lookup(
        ["a red tree", "a red hat", "a blue hat"], details=False
    )
    assert red == also_red != blue
