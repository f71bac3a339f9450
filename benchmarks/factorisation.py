"""Time wmfvec's factorisation beside the implicit library's: python benchmarks/factorisation.py data/en

Both get the same matrix, width and iterations, in turns. implicit fits ones with the cells as confidences,
which is not the paper's objective, and takes three steps of conjugate gradient where ours solves exactly.
"""

import sys
import time

from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

import lexkit
from lexkit.text._tfidf import tfidf
from lexkit_model.senses._corpus import Corpus, other_definitions
from lexkit_model.senses._inventory import Inventory
from lexkit_model.senses._run import SenseSettings
from lexkit_model.senses._wmf import factorize
from printing import print_table

dataset, settings = lexkit.load(sys.argv[1]), SenseSettings(iterations=2)
corpus = Corpus.of(Inventory(dataset.table), other_definitions(dataset.table("definitions")))
matrix = tfidf(corpus.counts())


def ours():
    for _ in factorize(matrix, settings):
        pass


def theirs():
    with threadpool_limits(1, "blas"):  # as its documentation asks
        model = AlternatingLeastSquares(
            settings.dimensions, settings.regularization, iterations=settings.iterations
        )
        model.fit(sparse.csr_matrix(matrix), show_progress=False)


seconds = {ours: 0, theirs: 0}
for solver in [ours, theirs] * 2:
    start = time.perf_counter()
    solver()
    seconds[solver] += time.perf_counter() - start
size = "{:,} definitions by {:,} lemmas".format(*matrix.shape)
print_table(["Matrix", "Time, as a ratio to implicit's"], [[size, f"{seconds[ours] / seconds[theirs]:.2f}"]])
