"""The multi-channel model of Zhang et al. (2020), and its baselines."""

from lexkit_model.reverse.paper._architectures import BILSTM, BOW, RDWECI, RNN, token_architecture
from lexkit_model.reverse.paper._network import Network

__all__ = ["BILSTM", "BOW", "RDWECI", "RNN", "Network", "token_architecture"]
