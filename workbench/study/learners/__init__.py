"""The table of learners. A new one is a file in this folder and a line here."""

from workbench.base.declarations import declared
from workbench.study.learners.learner import Learner
from workbench.study.learners.model import ClassifierModel, MarginModel, Model, VoteModel, predict
from workbench.study.learners.svms import fit_prior
from workbench.study.learners.training import Training
from workbench.study.options import Option

__all__ = [
    "LEARNERS",
    "ClassifierModel",
    "Learner",
    "MarginModel",
    "Model",
    "Option",
    "Training",
    "VoteModel",
    "fit_model",
    "predict",
]

LEARNERS: dict[str, Learner] = {
    learner.name: learner
    for learner in declared(
        __name__,
        "mklmnn:MKLMNN",
        "skm:SKM",
        "ridge:RIDGE",
        "klmnn:LMNN",
        "klmnn:KLMNN",
        "unlearned:AVERAGE",
        "unlearned:BEST_KERNEL",
        "fixed_weights:SVM",
        "fixed_weights:FIXED",
        "cka:CKA",
        "easymkl:EASYMKL",
    )
}
"""The learners by name, in the order in which the app lists them. `add_learner` adds more."""

REMOVED: dict[str, Learner] = {}
"""What `remove_learner` took away. Results that are still held refer to these."""


def fit_model(training: Training) -> Model:
    """Fit the learner that the settings name.

    Parameters
    ----------
    training : Training
        The kernels, the items and the settings. With no kernel, the model is the class prior.

    Returns
    -------
    Model
        Pass it to `predict`.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.learners import Training, fit_model
    >>> run = Study("digits").run()
    >>> specs, items = run.study.catalog.specs, run.samples.items
    >>> training = Training(run.kernels, specs, items, 10, run.settings)
    >>> fit_model(training).intercept.shape
    (10,)
    """
    return LEARNERS[training.settings.model](training) if training.kernels else fit_prior(training)
