"""How numba compiles our loops. Whatever it can leave out shortens the first run.

So callers make the arrays: each kind of `np.zeros` takes as long to compile as a small kernel.
"""

from functools import partial

from numba import njit

kernel = partial(njit, cache=True, nogil=True, no_cfunc_wrapper=True)
# For one that only other kernels call, and that is cached as a part of them.
inner_kernel = partial(njit, no_cfunc_wrapper=True, no_cpython_wrapper=True)
