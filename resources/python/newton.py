def newton_step(x: np.ndarray, g: np.ndarray, alpha: float, sign: float) -> np.ndarray:
    return x - alpha * np.linalg.solve(sign * hessian(x), g)
