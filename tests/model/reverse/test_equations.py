"""The paper's equations, written densely and one query at a time, are the oracle of the fast scorer."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from lexkit import Language
from lexkit_model.arrays import Rows
from lexkit_model.reverse._words import CandidateWords, Channel, LabelRows
from lexkit_model.reverse.paper._candidates import Candidates, softmax_loss
from lexkit_model.reverse.paper._lstm import own_states
from lexkit_model.reverse.paper._networks import INPUT_SCALE, OUTPUT_SCALE, BiLSTM, PaperSettings

WORDS, WIDTH = 40, 6
EVERY = np.ones(WORDS, bool)
CHANNELS = [Channel("pos", fills=False), Channel("morphemes", "token"), Channel("lexnames", weight=0.5)]


def paper_scores(network, lexicon, vectors, query):
    states, _ = network.lstm(query * INPUT_SCALE)  # (1), (2)
    half = states.shape[1] // 2
    last = torch.cat([states[-1, :half], states[0, half:]])  # (4)
    sentence = sum((last @ state) * state for state in states)  # (3)
    total = vectors @ network.word(sentence) * OUTPUT_SCALE  # (5)
    for (channel, labels), layer in zip(lexicon.channels.items(), network.labels.layers, strict=True):
        dense = torch.tensor(labels.matrix.toarray())
        if channel.pooling == "token":
            predicted = torch.stack([layer(state) for state in states]).amax(0)  # (8), (9), (13), (14)
        else:
            predicted = layer(sentence)  # (6), (11)
        scores = (dense @ predicted).relu()  # (7), (10), (12), (15)
        if channel.fills:
            scores = scores + (dense.sum(1) == 0) * scores[lexicon.benchmark].mean()
        total = total + channel.weight * scores  # (16)
    return total


def labels_of(marks):
    size = marks.shape[1]
    return LabelRows([""] * size, Rows.of(list(map(np.flatnonzero, marks))), np.ones(size, "f"))


def random_case(seed):
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    matrices = {
        channel: labels_of(rng.random((WORDS, size)) < 0.25)
        for channel, size in zip(CHANNELS, (3, 7, 5), strict=True)
    }
    lexicon = CandidateWords(
        Language.of("en"),
        list(map(str, range(WORDS))),
        np.arange(WORDS) < 30,
        np.ones(WORDS),
        matrices,
        {},
        {},
    )
    network = BiLSTM(WIDTH, lexicon, PaperSettings(hidden=5, dropout=0))
    return network, lexicon, torch.randn(WORDS, WIDTH), torch.randn(4, 1 + seed, WIDTH) / 4


@pytest.mark.parametrize("seed", range(5))
def test_scores_loss_and_gradients_equal_the_papers(seed):
    network, lexicon, vectors, queries = random_case(seed)
    candidates = Candidates.of(lexicon, vectors, EVERY)
    targets, barred = torch.tensor([3, 3, 17, 39]), torch.tensor([[5, -1], [3, 6], [-1, -1], [0, 0]])

    expected = torch.stack([paper_scores(network, lexicon, vectors, query) for query in queries])
    for scores in (candidates.scores(network(queries)), sum(candidates.channel_scores(network(queries)))):
        torch.testing.assert_close(scores.T, expected, atol=1e-4, rtol=1e-4)

    expected[[0, 1, 3], [5, 6, 0]] = -torch.inf
    expected_loss = torch.nn.functional.cross_entropy(expected, targets, reduction="sum")
    loss = softmax_loss(network(queries), candidates, targets, barred)
    torch.testing.assert_close(loss, expected_loss, atol=1e-4, rtol=1e-4)
    gradients = (torch.autograd.grad(value, list(network.parameters())) for value in (loss, expected_loss))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("both_ways", [True, False])
@pytest.mark.parametrize(
    ("queries", "tokens", "width", "hidden"), [(1, 1, 1, 1), (3, 7, 27, 5), (4, 2, 9, 40)]
)
def test_our_lstm_has_the_librarys_states_and_gradients(both_ways, queries, tokens, width, hidden):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(width, hidden, batch_first=True, bidirectional=both_ways).double()
    inputs = torch.randn(queries, tokens, width).double()
    both = own_states(lstm, inputs), lstm(inputs)[0]
    torch.testing.assert_close(*both)
    gradient = torch.randn_like(both[0])
    torch.testing.assert_close(
        *(torch.autograd.grad(states, list(lstm.parameters()), gradient) for states in both)
    )


def test_bfloat16_changes_the_loss_and_gradients_only_a_little():
    network, lexicon, vectors, queries = random_case(4)
    candidates, targets, found = Candidates.of(lexicon, vectors, EVERY), torch.arange(4), []
    for enabled in (True, False):
        with torch.autocast("cpu", torch.bfloat16, enabled):
            loss = softmax_loss(network(queries), candidates, targets, targets[:, None])
        gradients = torch.autograd.grad(loss, list(network.parameters()))
        found.append((loss.item(), torch.cat([gradient.flatten() for gradient in gradients])))
    (rough_loss, rough), (exact_loss, exact) = found
    assert rough_loss == pytest.approx(exact_loss, rel=0.02)
    assert 0 < (rough - exact).norm() < 0.1 * exact.norm()


def test_a_words_score_does_not_depend_on_the_other_candidates():
    network, lexicon, vectors, queries = random_case(2)
    few, many = (Candidates.of(lexicon, vectors, words) for words in (lexicon.benchmark, EVERY))
    torch.testing.assert_close(few.scores(network(queries)), many.scores(network(queries))[few.ids])


def test_the_sampled_loss_is_below_the_exact_one_and_nears_it():
    network, lexicon, vectors, queries = random_case(1)
    candidates, targets = Candidates.of(lexicon, vectors, lexicon.benchmark), torch.arange(4)
    samples = [candidates.sample(targets, negatives, np.random.default_rng(0)) for negatives in (2, 25, 0)]
    assert [len(set(sample.ids.tolist())) for sample in samples] == [6, 29, 30]
    few, most, exact = (
        softmax_loss(network(queries), sample, targets, torch.full((4, 1), 9)) for sample in samples
    )
    assert 0 < few < most and most.item() == pytest.approx(exact.item(), rel=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_predicting_only_a_samples_labels_changes_no_loss_or_gradient(seed):
    rng, channel = np.random.default_rng(seed), Channel("sememes", "token")
    _, lexicon, vectors, queries = random_case(seed)
    lexicon = replace(lexicon, channels={channel: labels_of(rng.random((WORDS, 500)) < 0.02)})
    network, targets = BiLSTM(WIDTH, lexicon, PaperSettings(hidden=5)), torch.arange(4)
    sample = Candidates.of(lexicon, vectors, lexicon.benchmark).sample(targets, 5, rng)
    wanted = [sample.label_sets[0].labels()]
    assert len(wanted[0]) < 200
    losses = [
        softmax_loss(network(queries, labels), sample, targets, targets[:, None]) for labels in (wanted, None)
    ]
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*(torch.autograd.grad(loss, list(network.parameters())) for loss in losses))
