def sample_batches(size: int, seed: int) -> typing.Iterator:
    """Yield the row indices of each mini-batch. Every epoch starts with a Fisher-Yates shuffle."""
    epoch = 0
    while True:
        order = list(range(len(xs)))
        for i in range(len(xs)):
            j = i + random_bits(seed + 2**32, epoch, i) % (len(xs) - i)
            order[i], order[j] = order[j], order[i]
        for first in range(0, len(xs), size):
            yield order[first:first + size]
        epoch += 1
