"""The table workloads in DuckDB's SQL, written for their one depth and with no checks."""

from bit_steps import mask, packing, spreading


class Query:
    """A chain of SELECTs, each of which sets some columns and keeps the table's own."""

    def __init__(self, source: str, **types: str) -> None:
        self.own = ", ".join(f'"{name}"' for name in types)
        self.sql = f"read_csv('{source}', header=true, auto_detect=false, escape='\"', columns={types})"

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


def points(source: str) -> str:
    with open(source, encoding="ascii") as table:
        query = Query(source, **dict.fromkeys(table.readline().strip().split(","), "VARCHAR"))
    query.select(s="sin(radians(lat::DOUBLE))")
    query.select(
        x="floor((lon::DOUBLE + 180) / 360 * 262144)::BIGINT",
        y="floor((0.5 - ln((1 + s) / (1 - s)) / (4 * pi())) * 262144)::BIGINT",
    )
    query.shuffle("xy", "<<", spreading(18, 2))
    return query.select(quadkey="to_base(x | (y << 1), 4, 18)")


def script(workload: str, source: str, output: str, threads: int) -> str:
    query = {"lookups": lookups, "moves": moves, "points": points, "quoted": points}[workload](source)
    return f"SET threads={threads}; COPY {query} TO '{output}' (FORMAT csv, HEADER, USE_TMP_FILE false)"
