"""Prints tiles with their areas in km2 on WGS 84, from the textbook formula in 60 digits."""

import random
from decimal import Decimal, getcontext

getcontext().prec = 60
PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494")
FLATTENING = 1 / Decimal("298.257223563")
POLAR_RADIUS = Decimal("6378.137") * (1 - FLATTENING)
E = (FLATTENING * (2 - FLATTENING)).sqrt()


def zone(sine):
    """The area from the equator to a latitude, all round the world."""
    x = E * sine
    return PI * POLAR_RADIUS**2 * (sine / (1 - x * x) + ((1 + x) / (1 - x)).ln() / (2 * E))


def sine_at(row, side):
    grown = (2 * PI * (1 - Decimal(2 * row) / side)).exp()
    return (grown - 1) / (grown + 1)


# The ellipsoid's surface, as NIMA TR8350.2 gives its authalic radius of 6371007.1809 m.
assert abs((2 * zone(Decimal(1)) / (4 * PI)).sqrt() - Decimal("6371.0071809")) < Decimal("1e-7")
random.seed(1)
print("tile,wanted")
for depth in range(33):
    side = 2**depth
    for row in [0, side - 1, side // 2, (side - 1) // 2] + [random.randrange(side) for _ in range(20)]:
        area = (zone(sine_at(row, side)) - zone(sine_at(row + 1, side))) / side
        print(f"{depth}/{random.randrange(side)}/{row},{Decimal(f'{area:.8e}').normalize():f}")
