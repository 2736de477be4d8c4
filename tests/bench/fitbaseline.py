"""Time a fit's mean squared error and its analytic gradient in NumPy.

usage: fitbaseline.py linear|tanh ROW_COUNT REPEAT_COUNT
Prints the minimum time in ms, then the loss and the gradient, which the caller compares with its own.
"""
import sys
import time
from typing import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
SumFunction = Callable[[Array, Array], list[float]]


def sum_linear_terms(x: Array, y: Array) -> list[float]:
    r = 0.5 * x + 0.6 - y
    return [r @ r, 2 * (r @ x), 2 * r.sum()]


def sum_tanh_terms(x: Array, y: Array) -> list[float]:
    a, b, c, d = 0.5, 0.6, 0.7, 0.8
    t = np.tanh(b * x + c)
    r = a * t + d - y
    inner = r * (1 - t * t)
    return [r @ r, 2 * (r @ t), 2 * a * (inner @ x), 2 * a * inner.sum(), 2 * r.sum()]


def compute_block_mean(sum_terms: SumFunction, x: Array, y: Array, size: int) -> Array:
    sums = [sum_terms(x[i:i + size], y[i:i + size]) for i in range(0, len(x), size)]
    return np.sum(sums, axis=0) / len(x)


def main() -> None:
    sum_terms: SumFunction = {"linear": sum_linear_terms, "tanh": sum_tanh_terms}[sys.argv[1]]
    row_count, repeat_count = int(sys.argv[2]), int(sys.argv[3])
    x = 3 * np.sin(np.arange(row_count, dtype=np.float64))
    y = np.cos(x) + x
    min_seconds = float("inf")
    # Use the fastest of unblocked evaluation and two block sizes that fit in the cache.
    for size in (row_count, 16384, 8192):
        for _ in range(repeat_count):
            start_time = time.perf_counter()
            result = compute_block_mean(sum_terms, x, y, size)
            min_seconds = min(min_seconds, time.perf_counter() - start_time)
    print(1000 * min_seconds, *result)


if __name__ == "__main__":
    main()
