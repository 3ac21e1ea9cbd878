"""Inner products of sparse rows, which are most of the cost of a kernel SVM on text."""

from collections.abc import Iterator

import numpy as np

from citesieve.learning.arrays import Floats, Sparse

# A term in more than this share of the articles is multiplied faster as a dense column.
_COMMON_SHARE = 0.04
_CELLS_AT_ONCE = 4_000_000


def inner_products(left: Sparse, right: Sparse) -> Floats:
    """`left @ right.T` as a dense matrix."""
    products = np.empty((left.shape[0], right.shape[0]))
    for rows, part in product_rows(left, right):
        products[rows] = part
    return products


def product_rows(left: Sparse, right: Sparse) -> Iterator[tuple[slice, Floats]]:
    """The same matrix, some rows at a time."""
    articles_with = np.bincount(right.indices, minlength=right.shape[1])
    is_common = articles_with > _COMMON_SHARE * right.shape[0]
    common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common & (articles_with > 0))
    common_right, rare_right = right[:, common].toarray().T, right[:, rare].T.tocsr()
    step = max(1, _CELLS_AT_ONCE // max(1, right.shape[0]))
    for start in range(0, left.shape[0], step):
        rows = slice(start, start + step)
        some = left[rows]
        products = some[:, common].toarray() @ common_right
        products += (some[:, rare] @ rare_right).toarray()
        yield rows, products
