def report(run_number: int, method: typing.Callable, start: list, alpha: float, steps: int) -> None:
    x = method(np.array(start, dtype=float), np.float64(alpha), steps)
    print(f"Run {run_number} ends at {x.tolist()}, where f = {float(f(x))}")
