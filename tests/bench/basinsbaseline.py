#!/usr/bin/env python3
"""Time a plain NumPy gradient descent loop over a grid of starts, and print the time in ms.

usage: basinsbaseline.py NAME SIZE HALF_WIDTH RATE STEP_COUNT
"""
import sys
import time
from typing import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Gradient = tuple[Array, Array]
BLOCK_SIZE = 8192  # starts per block, so that the temporaries stay in the cache


def compute_himmelblau_gradient(x: Array, y: Array) -> Gradient:
    a = x * x + y - 11
    b = x + y * y - 7
    return 4 * a * x + 2 * b, 2 * a + 4 * b * y


def compute_camel_gradient(x: Array, y: Array) -> Gradient:
    xx = x * x
    return x * (8 + xx * (2 * xx - 8.4)) + y, x + y * (16 * y * y - 8)


def compute_quadratic_gradient(x: Array, y: Array) -> Gradient:
    return 2 * x, 18 * y


def compute_rastrigin_gradient(x: Array, y: Array) -> Gradient:
    return 2 * x + 20 * np.pi * np.sin(2 * np.pi * x), 2 * y + 20 * np.pi * np.sin(2 * np.pi * y)


def compute_sinusoid_gradient(x: Array, y: Array) -> Gradient:
    return np.cos(x) * np.cos(y) + 0.2 * x, 0.2 * y - np.sin(x) * np.sin(y)


def compute_two_gaussians_gradient(x: Array, y: Array) -> Gradient:
    left, right, yy = x + 1.2, x - 1.2, y * y
    a = 4 * np.exp(-(right * right + yy))
    b = 2 * np.exp(-(left * left + yy))
    return a * right + b * left, (a + b) * y


def compute_gaussian_derivative_gradient(x: Array, y: Array) -> Gradient:
    e = np.exp(-(x * x + y * y))
    return e * (1 - 2 * x * x) + 0.1 * x, y * (0.1 - 2 * x * e)


def main() -> None:
    compute_gradient: Callable[[Array, Array], Gradient] = globals()[f"compute_{sys.argv[1]}_gradient"]
    size, half_width, rate = int(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4])
    step_count = int(sys.argv[5])
    axis = (np.arange(size) + 0.5) / size * 2 * half_width - half_width
    xs, ys = (grid.ravel() for grid in np.meshgrid(axis, axis))
    start_time = time.perf_counter()
    for offset in range(0, size * size, BLOCK_SIZE):
        x, y = xs[offset:offset + BLOCK_SIZE], ys[offset:offset + BLOCK_SIZE]
        for _ in range(step_count):
            gx, gy = compute_gradient(x, y)
            x -= rate * gx
            y -= rate * gy
    print(1000 * (time.perf_counter() - start_time))


if __name__ == "__main__":
    main()
