def splitmix64(bits: int) -> int:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = (bits + 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def random_bits(seed: int, counter: int, index: int) -> int:
    """Downhill's counter-based random number generator."""
    return splitmix64(splitmix64(splitmix64(seed) ^ int(counter)) ^ index)
