#!/usr/bin/env bash
# A cell's area and bounds in metres.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_areas_are_those_of_the_reference_at_every_depth() {
    need python3
    python3 "$SOURCE_DIR/tests/support/areas.py" >tiles.csv
    run convert --to area tiles.csv
    equal "$(awk -F , '$2 "" == $3 ""' out | wc -l)" $((33 * 24))
    run convert --tile 33/0/0 --to area
    says '0 to 32'
}

# The world is EPSG:3857's own extent, and the tile is from mercantile's tests of xy_bounds.
test_mercator_bounds_are_the_published_ones() {
    run convert --tile 0/0/0 --to mercator
    gives '-20037508.342789244 -20037508.342789244 20037508.342789244 20037508.342789244'
    run convert --tile 10/486/332 --to mercator \
        --expect '-1017529.7205322663 7005300.768279833 -978393.962050256 7044436.526761846'
    exits 0
    run convert --tile 10/486/332 --to mercator \
        --expect '-1017529.7205 7005300.768279833 -978393.962050256 7044436.526761846'
    exits 1
}

test_neighbours_share_edges_that_are_printed_in_the_fewest_digits() {
    need python3
    python3 - >tiles.csv <<'END'
import math, random
random.seed(1)
print("tile,expected")
for i in range(3200):
    z = 1 + i % 32
    x, y = (2 ** (z - 1) + random.choice([-1, 1]) * random.getrandbits(random.randrange(z)) - 1 for _ in "xy")
    edge = lambda n: repr((2 * n / 2**z - 1) * (math.pi * 6378137)).removesuffix(".0")
    for col, row in (x, y), (x + 1, y + 1):
        print(f"{z}/{col}/{row},{edge(col)} {edge(2**z - row - 1)} {edge(col + 1)} {edge(2**z - row)}")
END
    run convert --to mercator tiles.csv
    equal "$(awk -F , '$2 == $3 " " $4 " " $5 " " $6' out | wc -l)" 6400
    equal "$(tail -n +2 out | paste -d , - - | awk -F , '$5 "" == $9 "" && $4 "" == $12 ""' | wc -l)" 3200
}

test_measures_are_numbers_and_are_empty_off_the_grid() {
    run convert --tile 1/1/0 --to mercator --format jsonl
    gives '{"xmin":0,"ymin":0,"xmax":20037508.342789244,"ymax":20037508.342789244}'
    table 'tile 0/0/0' move --dx 1 --to tile,area,mercator --keep ''
    gives tile,area_km2,xmin,ymin,xmax,ymax -1,,,,,
}

run_tests
