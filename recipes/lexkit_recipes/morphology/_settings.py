"""The settings of the morpheme model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Chosen on the `dev` words of Morpho Challenge and SIGMORPHON. Costs are in nats."""

    training_tokens: int = 12_000
    epochs: int = 1
    corpus_weight: float = 1.0
    annotation_weight: float = 1000.0
    new_morph_cost: float = 4.0
    new_letter_cost: float = 2.5
    context_weight: float = 2.0
    inverse_penalty: float = 0.1  # of the classifier's weights
    challenge_weight: float = 5.0  # Morpho Challenge's words are few, and more like those of a text
    simple_word_weight: float = 1.0
    passes: int = 12
    threshold: float = -0.3  # the log odds above which there is a cut
    root_letters: int = 5  # a classical root as long as this is a piece of `morphemes` too


SUPERVISED = Settings()
# Morfessor is then the whole model. With nothing to veto a bad cut, an unknown word is better left whole.
UNSUPERVISED = Settings(training_tokens=50_000, epochs=2, new_letter_cost=2.0)
# For the languages that have no gold words. It is few enough to keep a build shorter than the English one.
PLAIN = Settings(training_tokens=20_000, epochs=1, new_letter_cost=2.0)
