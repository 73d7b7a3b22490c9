"""The stock product of a sparse matrix and a vector. PyTorch gives it to cuSPARSE."""

import numpy as np
from workload import floats, indices, pairing

WORKLOADS = []
paired = pairing("csr.kspec", WORKLOADS)
ROWS, ENTRIES = 1 << 20, 1 << 25


def matrix(lengths):
    def starts(generator, shrink):
        ends = np.cumsum(np.r_[0, lengths(generator, ROWS // shrink)])
        return np.round(ends * (ENTRIES // shrink / ends[-1])).astype(np.int32)

    def columns(generator, shrink):
        return indices(ROWS // shrink, ENTRIES)(generator, shrink)

    return paired(starts, columns, floats(ENTRIES), floats(ROWS))


@matrix(lambda _, rows: np.ones(rows))
def even_rows(xp, *arrays):
    return xp.sparse_product(*arrays)


@matrix(lambda generator, rows: np.minimum(generator.pareto(1.2, rows), 25000))
def power_law(xp, *arrays):
    return xp.sparse_product(*arrays)
