"""Many runs: comparisons, ablations, cross-validation, tuning, curves, sweeps and doubts."""
