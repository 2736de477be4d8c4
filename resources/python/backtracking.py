def backtracking_step(x: np.ndarray, g: np.ndarray, alpha: float, sign: float,
                      c: float, shrink: float) -> np.ndarray:
    """Shrink the step length until the Armijo condition holds."""
    value = sign * f(x)
    for _ in range(10_000):
        trial = x - alpha * g
        if np.array_equal(trial, x):
            break
        if sign * f(trial) <= value - alpha * (c * (g @ g)):
            return trial
        alpha *= shrink
    return x
