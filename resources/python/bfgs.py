def bfgs_step(x: np.ndarray, g: np.ndarray, alpha: float, sign: float, h: float, memory: list) -> np.ndarray:
    """BFGS (Nocedal and Wright, 2006, algorithm 6.1). Restarts along -g if the line search fails."""
    previous_g, s, inverse_hessian = memory or (0 * g, 0 * g, np.zeros((len(x), len(x))))
    y = g - previous_g
    curvature = s @ y
    if curvature > 0:
        if inverse_hessian[0, 0] == 0:
            inverse_hessian = np.eye(len(x)) * (curvature / (y @ y))
        product = inverse_hessian @ y
        update = ((1 + y @ product / curvature) / 2 * s - product) / curvature
        inverse_hessian = inverse_hessian + (np.outer(update, s) + np.outer(s, update))
    direction = -inverse_hessian @ g
    t = find_step_length(x, g, direction, 1, 0.5, sign, h)
    if t == 0:
        inverse_hessian, direction = 0 * inverse_hessian, -g
        t = find_step_length(x, g, direction, limit_initial_step(x, g, alpha), 0.1, sign, h)
    memory[:] = g, t * direction, inverse_hessian
    return x + t * direction
