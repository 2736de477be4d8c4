def sample_gaussian(seed: int, n: int, count: int) -> np.ndarray:
    """Return standard normal noise for step n, by the Box-Muller transform."""
    bits = [random_bits(seed, n, i) for i in range(count)]
    u, v = (np.array([[b >> 12, splitmix64(b) >> 12] for b in bits]).T + 0.5) / 2**52
    return np.sqrt(-2 * np.log(u)) * np.cos(2 * np.pi * v)
