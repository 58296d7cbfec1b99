"""What a co-occurrence model has learned."""

from dataclasses import dataclass

from workbench.base.arrays import Array


@dataclass(frozen=True)
class Potentials:
    single: Array
    """(n_classes,) the log-potential of a class on its own."""
    pair: Array
    """ψ (n_classes, n_classes), symmetric: positive where two classes attract each other."""
