"""The shifts and masks that move bits apart, for the peers that work on whole columns."""


def mask(bits: int, stride: int, run: int) -> int:
    """Where `bits` bits lie when each run of them starts `stride` times as far up."""
    return sum(1 << (bit // run * run * stride + bit % run) for bit in range(bits))


def runs(bits: int) -> list[int]:
    return [1 << power for power in reversed(range((bits - 1).bit_length()))]


def spreading(bits: int, stride: int) -> list[tuple[int, int]]:
    """Each step is x = (x | x << shift) & mask."""
    return [(run * (stride - 1), mask(bits, stride, run)) for run in runs(bits)]


def packing(bits: int, stride: int) -> list[tuple[int, int]]:
    """Each step is x = (x | x >> shift) & mask."""
    return [(run * (stride - 1), mask(bits, stride, 2 * run)) for run in reversed(runs(bits))]
