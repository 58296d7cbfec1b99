"""Many runs from one YAML file, on local cores or a Dask cluster, gathered in one table."""

from workbench.study.sweeps.plan import Run
from workbench.study.sweeps.runner import run_sweep
from workbench.study.sweeps.table import TABLE_NAME, read_sweep

__all__ = ["TABLE_NAME", "Run", "read_sweep", "run_sweep"]
