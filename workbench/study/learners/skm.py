"""Support Kernel Machines: SVMs that learn their kernels' weights (Kumar and Sminchisescu 2007)."""

from math import inf

from workbench.study.learners.learner import Learner
from workbench.study.learners.svms import SVM_OPTIONS, fit_svms
from workbench.study.options import Option

P = Option(
    "p",
    1.0,
    "The norm on the kernel weights: 1 picks a few kernels, more spreads the weight.",
    bounds=(1, inf),
    title="p, weight norm",
    grid=(1.0, 1.33, 2.0, 4.0),
    grid_when=("solver", "smo", (1.0,)),
)
SOLVER = Option(
    "solver",
    "newton",
    "smo is the paper's solver, and slower.",
    choices=("newton", "smo"),
    for_preview=lambda _: "newton",
)

SKM = Learner(
    "skm",
    "SKM",
    fit_svms,
    reads=(*SVM_OPTIONS, P, SOLVER),
    needs_gram=lambda settings: settings.solver == "smo",
)
