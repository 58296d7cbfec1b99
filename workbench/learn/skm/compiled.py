"""How this package's loops are compiled."""

from functools import partial

from numba import njit

# None is called through a C pointer or divides by zero, and code for those is slow to compile.
compiled = partial(njit, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
