"""Inner products of sparse rows, which are most of the cost of a kernel SVM on text."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from citesieve.learning.arrays import Floats, Integers, Sparse

# A term in more than this share of the articles is multiplied faster as a dense column.
_COMMON_SHARE = 0.04
_CELLS_AT_ONCE = 4_000_000


class InnerProducts:
    def __init__(self, vectors: Sparse) -> None:
        articles_with = np.bincount(vectors.indices, minlength=vectors.shape[1])
        is_common = articles_with > _COMMON_SHARE * vectors.shape[0]
        self._common = vectors[:, np.flatnonzero(is_common)].toarray()
        self._rare = vectors[:, np.flatnonzero(~is_common & (articles_with > 0))]

    @cached_property
    def _rare_columns(self) -> Sparse:
        return self._rare.T.tocsr()

    def among(self, rows: Integers) -> Floats:
        common, rare = self._common[rows], self._rare[rows]
        products: Floats = common @ common.T
        products += (rare @ rare.T).toarray()
        return products

    def with_all(self, rows: Integers | slice) -> Floats:
        products: Floats = self._common[rows] @ self._common.T
        products += (self._rare[rows] @ self._rare_columns).toarray()
        return products

    def by_rows(self) -> Iterator[tuple[slice, Floats]]:
        """Those of all articles, some rows at a time."""
        step = max(1, _CELLS_AT_ONCE // len(self._common))
        for start in range(0, len(self._common), step):
            rows = slice(start, start + step)
            yield rows, self.with_all(rows)


class SampleKernels:
    """Linear kernels of samples. The class that is in all of them is multiplied only once."""

    def __init__(self, vectors: Sparse, samples: Sequence[Integers]) -> None:
        times_drawn = np.zeros(vectors.shape[0], dtype=np.int64)
        for rows in samples:
            times_drawn[rows] += 1
        drawn = times_drawn > 0
        self._products, self._place = InnerProducts(vectors[drawn]), np.cumsum(drawn) - 1
        self._is_shared = drawn & (times_drawn == len(samples))
        self._from_shared = self._products.with_all(self._place[self._is_shared])

    def of(self, sample: Integers) -> tuple[Integers, Floats]:
        """The sample in the order of its kernel, and that kernel."""
        is_shared, shared = self._is_shared[sample], len(self._from_shared)
        rows = np.concatenate([sample[is_shared], sample[~is_shared]])
        kernel = np.empty((len(rows), len(rows)))
        kernel[:shared] = self._from_shared.take(self._place[rows], axis=1)
        kernel[shared:, :shared] = kernel[:shared, shared:].T
        kernel[shared:, shared:] = self._products.among(self._place[rows[shared:]])
        return rows, kernel
