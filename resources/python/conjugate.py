def conjugate_step(x: np.ndarray, g: np.ndarray, alpha: float, sign: float, h: float, memory: list) -> np.ndarray:
    """Polak-Ribiere+ conjugate gradient. Restarts along -g if the line search fails."""
    previous_g, previous_direction = memory or (0 * g, 0 * g)
    squared_norm = previous_g @ previous_g
    beta = max(0, g @ (g - previous_g) / squared_norm) if squared_norm > 0 else 0
    direction = -g + beta * previous_direction
    t = find_step_length(x, g, direction, limit_initial_step(x, direction, alpha), 1e-8, sign, h)
    if t == 0 and beta > 0:
        direction = -g
        t = find_step_length(x, g, direction, limit_initial_step(x, direction, alpha), 1e-8, sign, h)
    memory[:] = g, direction
    return x + t * direction
