"""Inner products of sparse rows, which are most of the cost of a kernel SVM on text."""

import numpy as np

from citesieve.learning.arrays import Floats, Sparse

# A term in more than this share of the articles is multiplied faster as a dense column.
_COMMON_SHARE = 0.04
_CELLS_AT_ONCE = 4_000_000


def inner_products(left: Sparse, right: Sparse) -> Floats:
    """`left @ right.T` as a dense matrix."""
    is_common = np.bincount(right.indices, minlength=right.shape[1]) > (
        _COMMON_SHARE * right.shape[0]
    )
    common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common)
    common_right, rare_right = right[:, common].toarray().T, right[:, rare].T.tocsr()
    products = np.empty((left.shape[0], right.shape[0]))
    step = max(1, _CELLS_AT_ONCE // max(1, right.shape[0]))
    for start in range(0, left.shape[0], step):
        rows, into = left[start : start + step], products[start : start + step]
        (rows[:, rare] @ rare_right).toarray(out=into)
        into += rows[:, common].toarray() @ common_right
    return products
