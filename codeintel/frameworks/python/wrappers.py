"""Libraries whose decorators only wrap a function: Tenacity, backoff and Numba."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "a library",
    inert_decorators="tenacity.retry backoff.on_* numba.jit numba.njit",
)
