"""Which features? A view's columns, ranked on one run's test rows or on every fold's."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.base.progress import Progress, held_at, silent
from workbench.experiments.validation import CrossValidation
from workbench.experiments.validation.fold_runs import result_on
from workbench.inspection.importance import column_importance
from workbench.scoring.folds import corrected_interval
from workbench.scoring.interval import Interval
from workbench.study.results import Result

_ANY_LOSS = 1e3  # a log loss has no range to clip an interval to


def feature_importance(
    subject: Result | CrossValidation,
    views: str | Iterable[str] | None = None,
    *,
    n_repeats: int | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Rank the columns within each view by how much the model needs them on held-out rows.

    One column at a time is shuffled among the test rows, and nothing is retrained. Its importance
    is the rise in log loss, with every class weighing the same. Columns that say the same thing
    cover for each other, so a low importance doesn't mean that a column is unrelated to the class.
    If you will choose columns by this, use `evaluate_on="validation"`.

    Parameters
    ----------
    subject : ClassifyResult or CrossValidation
        Of a table. A cross-validation is far steadier on a small one, since it tests every row.
        Of more than 400 test rows in a run or a fold, that many are drawn evenly from the classes.
    views : str or iterable of str, optional
        The views to rank. By default, all that are on and have columns.
    n_repeats : int, optional
        How often each column is shuffled. By default five times for a run, and once in each fold.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    DataFrame
        A row for each view and column, under their own names, the most important of a view first.
        `low` and `high` are the ends of a 95% interval of `importance`: over the test rows of a
        run, or over the folds. They are not widened for the number of columns. `accuracy_lost` is
        the fall in class-mean accuracy.

    Raises
    ------
    WorkbenchError
        If the data is no table, or a view is off or is a precomputed kernel.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from workbench import Study, dataset_from_arrays, feature_importance
    >>> genes = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 4)), columns=list("abcd"))
    >>> result = Study(dataset_from_arrays({"genes": genes}, genes["c"] > 0)).run()
    >>> feature_importance(result).index[0]
    ('genes', 'c')
    """
    views = views if views is None or isinstance(views, str) else list(views)
    if isinstance(subject, CrossValidation):
        table = _over_folds(subject, views, 1 if n_repeats is None else n_repeats, progress)
    else:
        table = column_importance(subject, views, 5 if n_repeats is None else n_repeats, progress)
    places = pd.factorize(table.index.get_level_values("view"))[0]
    return table.iloc[np.lexsort((-table["importance"], places))]


def _over_folds(
    validation: CrossValidation, views: str | list[str] | None, n_repeats: int, progress: Progress
) -> pd.DataFrame:
    folds, tables = validation.folds, []
    for number in range(len(folds)):
        report = held_at(progress, "Shuffling the columns", number / len(folds))
        result = result_on(folds.study(number), validation.settings, report)
        tables.append(column_importance(result, views, n_repeats, report))
    n_train, n_test = np.sum([(len(train), len(test)) for train, test in folds], axis=0)

    def mean_of(column: str) -> Interval:
        each = np.array([table[column] for table in tables])
        return corrected_interval(each, n_test / n_train, bounds=(-_ANY_LOSS, _ANY_LOSS))

    found = mean_of("importance")
    columns = {"importance": found.value, "low": found.low, "high": found.high}
    return pd.DataFrame(
        columns | {"accuracy_lost": mean_of("accuracy_lost").value}, tables[0].index
    )
