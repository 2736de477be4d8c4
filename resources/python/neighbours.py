def compass_step(x: np.ndarray, alpha: float, sign: float) -> np.ndarray:
    """Compass search: return the lowest of x and the points at distance alpha along each axis."""
    candidates = [x] + [x + offset * axis for axis in np.eye(len(x)) for offset in (alpha, -alpha)]
    return min(candidates, key=lambda point: sign * f(point))
