"""Answers the judge's cases from standard input, rightly or with one common fault.

Usage: solutions.py move|zorder right|32-bit|doubles|edge
"""
import sys

kind, fault = sys.argv[1:]
CORNERS = "2134"


def held(number):
    """The number as the solution's variables hold it."""
    if fault == "32-bit":
        return (number + 2**31) % 2**32 - 2**31
    return int(float(number)) if fault == "doubles" else number


def move(depth, digits, dx, dy):
    depth, row, col = int(depth), 0, 0
    for digit in digits:
        row = held(2 * row + CORNERS.index(digit) // 2)
        col = held(2 * col + CORNERS.index(digit) % 2)
    row, col = held(row - held(int(dy))), held(col + held(int(dx)))
    limit = held(2**depth) + (fault == "edge")
    if not (0 <= row < limit and 0 <= col < limit):
        return -1
    return "".join(CORNERS[(row >> bit) % 2 * 2 + (col >> bit) % 2]
                   for bit in reversed(range(depth)))


def zorder(depth, row, col):
    row, col, index = held(int(row)), held(int(col)), 0
    for level in reversed(range(int(depth))):
        half = 2**level
        is_below, is_right = row >= half + (fault == "edge"), col >= half
        index = held(index + (2 * is_below + is_right) * half * half)
        row, col = row - is_below * half, col - is_right * half
    return index


solve, size = (move, 4) if kind == "move" else (zorder, 3)
words = sys.stdin.read().split()
for start in range(0, len(words), size):
    print(solve(*words[start:start + size]))
