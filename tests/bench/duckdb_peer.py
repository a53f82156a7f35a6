"""The table workloads in DuckDB's SQL, written for their one depth and with no checks."""

from bit_steps import mask, packing, spreading

CSV = "read_csv('{source}', header=true, auto_detect=false, escape='\"', columns={types})"
JSON_LINES = "read_json('{source}', format='newline_delimited', columns={types})"


class Query:
    """A chain of SELECTs, each of which sets some columns and keeps the table's own."""

    def __init__(self, source: str, reader: str = CSV, **types: str) -> None:
        self.own = ", ".join(f'"{name}"' for name in types)
        self.sql = reader.format(source=source, types=types)

    def select(self, **columns: str) -> str:
        listed = ", ".join(f"{value} AS {name}" for name, value in columns.items())
        self.sql = f"(SELECT {self.own}, {listed} FROM {self.sql})"
        return self.sql

    def shuffle(self, names: str, way: str, steps: list[tuple[int, int]], **kept: str) -> None:
        for shift, bits in steps:
            self.select(**{x: f"({x} | ({x} {way} {shift})) & {bits}" for x in names}, **kept)


def lookups(source: str) -> str:
    query = Query(source, depth="INT", row="BIGINT", col="BIGINT")
    query.select(x="col", y='"row"')
    query.shuffle("xy", "<<", spreading(31, 2))
    return query.select(zorder="x | (y << 1)")


def voxels(source: str) -> str:
    """Bits are masked before they are shifted, as a shift may not overflow."""
    query = Query(source, x="BIGINT", y="BIGINT", z="BIGINT")
    query.select(a="x", b="y", c="z")
    for shift, bits in spreading(21, 3):
        query.select(**{x: f"({x} & {bits}) | (({x} & {bits >> shift}) << {shift})" for x in "abc"})
    return query.select(zorder="a | (b << 1) | (c << 2)")


def moves(source: str) -> str:
    """Each half of the digits is read as a hexadecimal number, and written as one."""
    ones = mask(15, 4, 1)
    query = Query(source, quadrant="VARCHAR", dx="BIGINT", dy="BIGINT")
    query.select(p=f"('0x' || quadrant[:15])::BIGINT - {ones}", q=f"('0x' || quadrant[16:])::BIGINT - {ones}")
    query.select(
        a=f"(p >> 1) & {ones}", b=f"(q >> 1) & {ones}", c=f"~xor(p, p >> 1) & {ones}", d=f"~xor(q, q >> 1) & {ones}"
    )
    query.shuffle("abcd", ">>", packing(15, 4))
    query.select(y="((a << 15) | b) - dy", x="((c << 15) | d) + dx")
    query.select(a="(y >> 15) & 32767", b="y & 32767", c="(x >> 15) & 32767", d="x & 32767", gone="(x | y) >> 30")
    query.shuffle("abcd", "<<", spreading(15, 4), gone="gone")
    halves = [f"hex({2 * ones} + ({y} << 1) - xor({y}, {x}))" for y, x in ("ac", "bd")]
    return query.select(new_quadrant=f"if(gone = 0, {' || '.join(halves)}, '-1')")


def add_quadkey(query: Query) -> str:
    query.select(s="sin(radians(lat::DOUBLE))")
    query.select(
        x="floor((lon::DOUBLE + 180) / 360 * 262144)::BIGINT",
        y="floor((0.5 - ln((1 + s) / (1 - s)) / (4 * pi())) * 262144)::BIGINT",
    )
    query.shuffle("xy", "<<", spreading(18, 2))
    return query.select(quadkey="to_base(x | (y << 1), 4, 18)")


def points(source: str) -> str:
    return add_quadkey(Query(source, **dict.fromkeys(("id", "lon", "lat"), "VARCHAR")))


def quoted(source: str) -> str:
    return add_quadkey(Query(source, **dict.fromkeys(("id", "name", "lon", "lat", "note"), "VARCHAR")))


def jsonl(source: str) -> str:
    query = Query(source, JSON_LINES, id="BIGINT", lon="DOUBLE", lat="DOUBLE")
    return f"(SELECT id, quadkey FROM {add_quadkey(query)})"


def readings(source: str) -> Query:
    return Query(source, quadkey="VARCHAR", speed="BIGINT", tests="BIGINT")


def centres(source: str) -> str:
    ones = mask(16, 4, 1)
    query = readings(source)
    query.select(p="('0x' || quadkey)::BIGINT")
    query.select(x=f"p & {ones}", y=f"(p >> 1) & {ones}")
    query.shuffle("xy", ">>", packing(16, 4))
    return query.select(
        lon="(x::DOUBLE + 0.5) / 65536 * 360 - 180",
        lat="atan(sinh(pi() * (1 - (y::DOUBLE + 0.5) / 32768))) * (180 / pi())",
    )


def distinct(source: str) -> str:
    return f"(SELECT quadkey, count(*) AS count FROM {readings(source).sql} GROUP BY ALL ORDER BY quadkey)"


def sums(source: str) -> str:
    columns = "quadkey[:8] AS quadkey, count(*) AS count, sum(tests) AS tests_sum, max(speed) AS speed_max"
    return f"(SELECT {columns} FROM {readings(source).sql} GROUP BY 1 ORDER BY 1)"


def groups(source: str) -> str:
    table = Query(source, quarter="VARCHAR", quadkey="VARCHAR", speed="BIGINT", tests="BIGINT").sql
    columns = "quarter, quadkey[:7] AS quadkey, count(*) AS count, sum(tests) AS tests_sum"
    return f"(SELECT {columns} FROM {table} GROUP BY 1, 2 ORDER BY 1, 2)"


QUERIES = {
    each.__name__: each for each in (lookups, voxels, moves, points, quoted, centres, distinct, sums, groups, jsonl)
}
QUERIES["gzip"] = points


def script(workload: str, source: str, output: str, threads: int) -> str:
    form = "json" if workload == "jsonl" else "csv, HEADER"
    return f"SET threads={threads}; COPY {QUERIES[workload](source)} TO '{output}' (FORMAT {form}, USE_TMP_FILE false)"
