class Trial:
    """sign * f and its directional derivative at x + t * direction. If h > 0, by central differences."""

    def __init__(self, x: np.ndarray, t: float, direction: np.ndarray, sign: float, h: float) -> None:
        point, dt = x + t * direction, h / np.linalg.norm(direction)
        if h:
            derivative = (f(point + dt * direction) - f(point - dt * direction)) / (2 * dt)
        else:
            derivative = gradient(point) @ direction
        self.t, self.value, self.derivative = t, sign * f(point), sign * derivative

    def is_at_most(self, other: "Trial") -> bool:
        return self.value <= other.value + 1e-14 * abs(other.value)  # allows for rounding error

    def compute_secant_step(self, other: "Trial") -> float:
        return self.t - self.derivative * (other.t - self.t) / (other.derivative - self.derivative)


def limit_initial_step(x: np.ndarray, direction: np.ndarray, alpha: float) -> float:
    """Return a step length short enough not to skip the nearest minimum."""
    norm = np.linalg.norm(direction)
    return max(min(alpha * norm, 0.01), 1e-13 * np.linalg.norm(x)) / norm


def find_step_length(x: np.ndarray, g: np.ndarray, direction: np.ndarray, t: float,
                     curvature_tolerance: float, sign: float, h: float) -> float:
    """Return the step length to the first minimum along `direction`, starting from t, or 0 on failure.

    It stops at the strong Wolfe curvature condition (Nocedal and Wright, 2006, section 3.5).
    """
    lower = Trial(x, 0, direction, sign, h)
    lower.derivative = g @ direction
    if not (lower.derivative < 0 and t > 0):
        return 0
    derivative_tolerance = -curvature_tolerance * lower.derivative
    step_scale = (1 + np.linalg.norm(x)) / np.linalg.norm(direction)

    def is_acceptable(trial: Trial) -> bool:
        return trial.is_at_most(lower) and not abs(trial.derivative) > derivative_tolerance

    def is_descending(trial: Trial) -> bool:
        return trial.is_at_most(lower) and trial.derivative < 0

    # Expand the bracket until it contains a minimum.
    upper, expansion_count = Trial(x, t, direction, sign, h), 0
    while not is_acceptable(upper) and is_descending(upper):
        if upper.t > 1e15 * step_scale:
            return 0
        t = upper.t * (1.5 if expansion_count < 30 else 4)
        if upper.derivative > lower.derivative:
            t = min(max(lower.compute_secant_step(upper), 1.05 * upper.t), t)
        lower, upper, expansion_count = upper, Trial(x, t, direction, sign, h), expansion_count + 1

    # Zoom by secant steps, or by bisection where the bracket shrinks too slowly.
    trial, previous_width = upper, np.inf
    for _ in range(200):
        width = upper.t - lower.t
        if is_acceptable(trial) or width <= 1e-15 * upper.t:
            break
        t = lower.compute_secant_step(upper)
        if not (upper.derivative > 0 and lower.t < t < upper.t and width < 0.6 * previous_width):
            t = lower.t + width / 2
        trial, previous_width = Trial(x, t, direction, sign, h), width
        if not is_acceptable(trial):
            lower, upper = (trial, upper) if is_descending(trial) else (lower, trial)
    if is_acceptable(trial):
        return 0 if np.array_equal(x + trial.t * direction, x) else trial.t
    return lower.t if lower.t > 1e-14 * step_scale else 0
