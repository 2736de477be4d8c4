def line_search_step(x: np.ndarray, g: np.ndarray, alpha: float, sign: float, h: float) -> np.ndarray:
    """Steepest descent with an exact line search."""
    return x - find_step_length(x, g, -g, limit_initial_step(x, g, alpha), 1e-10, sign, h) * g
