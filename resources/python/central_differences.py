def central_differences(point: np.ndarray, h: float) -> np.ndarray:
    """Estimate the gradient with step h along each axis."""
    return np.array([(f(point + step) - f(point - step)) / (2 * h) for step in h * np.eye(len(point))])
