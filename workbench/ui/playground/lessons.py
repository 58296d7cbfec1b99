"""The four lessons. tests/teaching/test_playground.py holds each one's words to the numbers."""

from typing import Any

import numpy as np

from workbench.data.names import counted
from workbench.plots import playground as plots
from workbench.teaching import (
    SolverTrace,
    local_weights,
    noise_trial,
    skm_path,
    trace_solver,
)
from workbench.teaching.local import BY_KERNEL, BY_POINT
from workbench.teaching.noise import AVERAGE, MOST_NOISE
from workbench.teaching.path import COSTS
from workbench.teaching.trace import MOST_STEPS, SETS
from workbench.ui.markup import segmented
from workbench.ui.playground.lesson import Drawing, Lesson

_SOLVERS = {"lbfgs": "L-BFGS", "subgradient": "The paper's solver"}


class SolverLesson(Lesson):
    """MKLMNN's solver, one step at a time."""

    title = "Pull and push"
    words = (
        "MKLMNN pulls each point's targets (green) close, and pushes points of other classes (red) "
        "out of its margin. Press Play: most red links vanish, the classes part, and the duality "
        "gap, which bounds how much better any metric could do, closes. Click a point to follow "
        f"its margin. The paper's solver is slower, and is stopped after {MOST_STEPS} steps."
    )
    rows = (("input", "learned"), ("gap",))
    toy, solver = "rings", "lbfgs"
    focus: int | None = None

    @property
    def trace(self) -> SolverTrace:
        """The iterates for the chosen toy set and solver."""
        return trace_solver(self.toy, self.solver, self.seed)

    def last_position(self) -> int:
        """The solver's last step."""
        return len(self.trace.frames) - 1

    def readout(self, position: int) -> str:
        """The step's number."""
        return f"Step {position} of {self.last_position()}"

    def choices(self) -> list[Any]:
        """The buttons for the toy set and for the solver."""
        toys = {("toy", name): name.title() for name in SETS}
        solvers = {("solver", name): title for name, title in _SOLVERS.items()}
        return [
            segmented("choose", toys, ("toy", self.toy)),
            segmented("choose", solvers, ("solver", self.solver)),
        ]

    def choose(self, choice: list[Any]) -> None:
        """Start again from the first step, with another toy set or solver."""
        self.focus, self.position = None, 0
        super().choose(choice)

    def click(self, point: dict[str, Any]) -> None:
        """Put the clicked point in focus."""
        if point["customdata"] is not None:
            self.focus = point["customdata"]
            self.draw()

    def drawings(self, position: int) -> dict[str, Drawing]:
        """The input space, the learned space and the solver's progress at a step."""
        trace, focus = self.trace, self.focus
        if focus is None:
            focus = int(np.linalg.norm(trace.toy.points, axis=1).argmin())
        now, shown = trace.history.iloc[position], trace.frames[position].shown
        view = (
            "distances to scale" if shown > 0.995 else f"a flat view of {shown:.0%} of its spread"
        )
        progress = (
            f"gap {now['gap']:.1%} · {now['intruders']:.0f} impostors inside a margin · "
            f"{now['accuracy']:.0%} right on held-out points"
        )
        shading = "shaded by the class that the vote would give"
        return {
            "input": Drawing("Input space", shading, plots.input_figure(trace, position, focus)),
            "learned": Drawing("Learned space", view, plots.learned_figure(trace, position, focus)),
            "gap": Drawing("Progress", progress, plots.gap_figure(trace, position)),
        }


class NoiseLesson(Lesson):
    """What useless kernels do to an average of kernels, and to learned weights."""

    title = "A noise kernel"
    words = (
        "One kernel sees two moons; every other one sees only random numbers. Add noise kernels: "
        "the plain average takes each at face value, so its classes blur and its accuracy falls. "
        "MKLMNN and SKM leave the noise little weight, and keep their accuracy."
    )
    rows = (("average", "metric"), ("weights",))
    position = 3

    def last_position(self) -> int:
        """The most noise kernels that can be added."""
        return MOST_NOISE

    def readout(self, position: int) -> str:
        """The number of noise kernels."""
        return counted(position, "noise kernel")

    def drawings(self, position: int) -> dict[str, Drawing]:
        """The two spaces and the weights, with this many noise kernels."""
        trial = noise_trial(position, self.seed)

        def space(model: str) -> Drawing:
            caption = f"{trial.accuracies[model]:.1%} right on these held-out points"
            return Drawing(model, caption, plots.noise_space_figure(trial, model))

        caption = (
            "for MKLMNN its share of the learned distances, for SKM its η · "
            f"SKM is {trial.accuracies['SKM']:.1%} right"
        )
        return {
            "average": space(AVERAGE),
            "metric": space("MKLMNN"),
            "weights": Drawing("Each kernel's weight", caption, plots.noise_weights_figure(trial)),
        }


class PathLesson(Lesson):
    """How SKM's kernel weights and decision regions change with C."""

    title = "Slide C"
    words = (
        "C is the price of a margin error. While errors are cheap, SKM makes do with one coarse "
        "kernel; raise C and finer ones switch on, first for the bays and then for the islands. "
        "A kernel can switch off again once a finer one does its work, and one that doesn't help "
        "stays off."
    )
    rows = (("regions", "path"), ("accuracy",))

    def last_position(self) -> int:
        """The place of the largest C."""
        return len(COSTS) - 1

    def readout(self, position: int) -> str:
        """The value of C."""
        return f"C = {COSTS[position]:#.2g}".rstrip(".")

    def drawings(self, position: int) -> dict[str, Drawing]:
        """The decision regions, the weights and the accuracies at this C."""
        path = skm_path(self.seed)
        weights, scores = path.weights.iloc[position], path.accuracies.iloc[position]
        active = " · ".join(f"{name} {each:.0%}" for name, each in weights.items() if each >= 0.005)
        right = " · ".join(f"{name} {each:.1%}" for name, each in scores.items())
        support = f"{path.support[position].sum()} support vectors · paler inside the margin"
        return {
            "regions": Drawing(
                "Decision regions", support, plots.skm_regions_figure(path, position)
            ),
            "path": Drawing("Kernel weights", active, plots.path_figure(path, position)),
            "accuracy": Drawing("Accuracy", right, plots.path_accuracy_figure(path, position)),
        }


class LocalLesson(Lesson):
    """A weight for each point, against one weight for each kernel."""

    title = "A weight for each point"
    words = (
        "The stripes stand upright on the left and lie level on the right, and there is a kernel "
        "for each direction. With one weight a kernel, both halves get the same mix, and no mix "
        "suits both. MKLMNN weighs each kernel at each training point, puts most of the weight "
        "along the stripes, and labels more held-out points rightly."
    )
    rows = (("by-kernel", "by-point"), ("mixes", "point-weights"))

    def readout(self, position: int) -> str:
        """The two models' held-out accuracies."""
        scores = local_weights(self.seed).accuracies
        return f"{scores[BY_POINT]:.1%} of held-out points right, against {scores[BY_KERNEL]:.1%}"

    def drawings(self, position: int) -> dict[str, Drawing]:
        """The two models' decision regions and weights."""
        lesson = local_weights(self.seed)

        def regions(model: str) -> Drawing:
            caption = f"{lesson.accuracies[model]:.1%} right on held-out points"
            return Drawing(model, caption, plots.patchwork_figure(lesson, model))

        chosen = "the dotted one, shown above, was chosen by leave-one-out"
        strokes = "a stroke along each kernel in use; longer is more weight"
        return {
            "by-kernel": regions(BY_KERNEL),
            "by-point": regions(BY_POINT),
            "mixes": Drawing("Every mix", chosen, plots.mixes_figure(lesson)),
            "point-weights": Drawing(
                "The points' weights", strokes, plots.point_weights_figure(lesson)
            ),
        }


LESSONS = (SolverLesson, NoiseLesson, PathLesson, LocalLesson)
