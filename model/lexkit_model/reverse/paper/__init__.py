"""The multi-channel model of Zhang et al. (2020), and the baselines that it was compared with."""

from lexkit_model.reverse.paper._candidates import Prediction
from lexkit_model.reverse.paper._model import token_architecture
from lexkit_model.reverse.paper._networks import Network, PaperSettings

__all__ = ["Network", "PaperSettings", "Prediction", "token_architecture"]
