"""A training step of the paper's model in the authors' way, as the baseline of `train_step.py`.

It has dense word-by-label matrices, padded batches and a full sort of the vocabulary, all in float32.
"""

import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from lexkit_model.reverse.paper._networks import INPUT_SCALE, OUTPUT_SCALE


class Reference:
    """It trains the network of a `TokenModel`, on that model's benchmark words."""

    def __init__(self, model):
        self.model, self.network, lexicon = model, model.network, model.lexicon
        ids = torch.tensor(lexicon.benchmark).nonzero()[:, 0]
        self.vectors = model.vectors[ids].float()
        self.matrices = [
            torch.tensor(labels.matrix[ids.numpy()].toarray()) for labels in lexicon.channels.values()
        ]
        self.unlabelled = [(matrix.sum(1) == 0).float() for matrix in self.matrices]
        self.position = torch.full((len(model.vectors),), -1).index_put((ids,), torch.arange(len(ids)))
        self.optimizer = torch.optim.Adam(self.network.parameters(), fused=True)

    def __call__(self, rows, targets):
        self.optimizer.zero_grad()
        loss, scores = self.loss(rows, targets)
        scores.detach().argsort(1, descending=True)  # the authors rank all words, for the training accuracy
        (loss / len(rows)).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimizer.step()

    def loss(self, rows, targets):
        """Return the summed loss and the scores [queries, words] for lists of token rows."""
        lengths, targets = torch.tensor(list(map(len, rows))), self.position[targets]
        tokens = pad_sequence(list(map(torch.tensor, rows)), True, len(self.position) - 1)
        embedded = F.dropout(self.model.embed(tokens), self.model.settings.dropout) * INPUT_SCALE
        packed, (last, _) = self.network.lstm(pack_padded_sequence(embedded, lengths, True, False))
        states, _ = pad_packed_sequence(packed, True)
        attention = states @ torch.cat([*last], 1)[..., None]
        sentence = (attention.mT @ states)[:, 0]
        padding = torch.where(torch.arange(tokens.shape[1]) < lengths[:, None], 0, -torch.inf)[..., None]

        scores = self.network.word(sentence) * OUTPUT_SCALE @ self.vectors.T
        labels = self.network.labels
        for channel, layer, matrix, unlabelled in zip(
            labels.channels, labels.layers, self.matrices, self.unlabelled, strict=True
        ):
            predicted = (
                layer(states).add_(padding).max(1).values if channel.pooling == "token" else layer(sentence)
            )
            own = (predicted * channel.weight @ matrix.T).relu()
            scores = scores + (own.addr(own.mean(1), unlabelled) if channel.fills else own)

        words = self.position[tokens]
        queries, slots = ((words >= 0) & (words != targets[:, None])).nonzero(as_tuple=True)
        scores[queries, words[queries, slots]] = -torch.inf
        return F.cross_entropy(scores, targets, reduction="sum"), scores
