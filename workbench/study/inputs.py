"""What a study reads from the disk, which its outputs must not replace."""

from pathlib import Path

from workbench.data import available_datasets


def inputs_of(*origins: str | None) -> list[Path]:
    """The paths among data sets' origins.

    Parameters
    ----------
    *origins : str or None
        As `Study.origin`. A name such as `scenes` is no path, so `--out scenes` is free.

    Returns
    -------
    list of Path
    """
    names = {each.name for each in available_datasets()}
    return [Path(each).expanduser() for each in origins if each and each not in names]
