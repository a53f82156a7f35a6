"""A solution of Baekjoon 1891 that reads one case, in two lines: one_case.py right|32-bit|crashing|looping"""
import sys

fault = sys.argv[1]
depth, digits = input().split()
dx, dy = map(int, input().split())
row = col = 0
for digit in digits:
    row, col = 2 * row + (digit in "34"), 2 * col + (digit in "14")
row, col = row - dy, col + dx
if fault == "32-bit":
    row, col = (row if row < 0 else row % 2**32), (col if col < 0 else col % 2**32)
while fault == "looping" and dx == dy == 0:
    pass
if 0 <= row < 2**int(depth) and 0 <= col < 2**int(depth):
    print("".join("2134"[(row >> bit) % 2 * 2 + (col >> bit) % 2] for bit in reversed(range(int(depth)))))
elif fault == "crashing":
    raise IndexError("off the grid")
else:
    print(-1)
