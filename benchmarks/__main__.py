"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all, and prints their figures."""

import platform
import sys
from importlib import import_module

from benchmarks.figures import show
from workbench.base.threads import thread_count

NAMES = (
    *("similarity", "mklmnn", "skm", "reading", "plumbing"),
    *("pipeline", "predict", "ablation", "app", "accuracy", "baselines", "paper_controls"),
    *("scenes", "strokes", "labelling", "doubts", "tables", "formats", "cache", "defaults"),
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from {', '.join(NAMES)}.")
print(f"{platform.platform()}, Python {platform.python_version()}, {thread_count()} threads")
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    show(import_module(f"benchmarks.{name}").measure())
