"""Each kernel times α·y, for many classes in one pass over the kernels.

Reading the kernels from memory costs more than the arithmetic, and the classes have many support
vectors in common.
"""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.skm.rows import add_rows_for_many
from workbench.learn.skm.schedule import NEXT_TURN, Work

_BAND_ENTRIES = 2**17  # half a megabyte, which stays in a core's own cache
_MOST_ENTRIES = 2**23


def multiply(kernels: Sequence[Array], needed: Array, coefs: Sequence[Array]) -> Work[Array]:
    """Kⱼ·coef for each kernel and coef, of shape (m, len(coefs), n). It is 0 unless `needed`."""
    n = len(coefs[0])
    supports = [(coef != 0).nonzero()[0] for coef in coefs]
    items = np.concatenate(supports)
    values = np.concatenate([coef[each] for coef, each in zip(coefs, supports, strict=True)])
    ends = np.cumsum([0, *map(len, supports)])
    spans = np.column_stack([ends[:-1], ends[1:]])
    products = np.zeros((len(kernels), len(coefs), n))
    band = 1 + _BAND_ENTRIES // n
    for j in needed.nonzero()[0].tolist():
        add_rows_for_many(kernels[j], items, values, spans.copy(), band, products[j])
        yield None
    return products


class Batch:
    """Collects the products that problems on the same kernels ask for, as they take turns."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Array, Array, list[Array]]] = []
        self._entries = 0

    def is_full(self) -> bool:
        """Whether enough memory is taken: for each, a matrix among the support, and the answer."""
        return self._entries > _MOST_ENTRIES

    def multiply(self, kernels: Sequence[Array], needed: Array, coef: Array) -> Work[Array]:
        """Kⱼ·coef, of shape (m, n). The first to get its turn back computes everyone's."""
        answer: list[Array] = []
        self._waiting.append((needed, coef, answer))
        self._entries += int(np.count_nonzero(coef != 0)) ** 2 + len(kernels) * len(coef)
        yield NEXT_TURN
        if not answer:
            needs, coefs, answers = zip(*self._waiting, strict=True)
            self._waiting, self._entries = [], 0
            products = yield from multiply(kernels, np.any(needs, axis=0), coefs)
            for index, each in enumerate(answers):
                each.append(products[:, index])
        return answer[0]
