/* Shapes from text: the known answers, each spelling, and each fault. */
#include "format/csv/csv.h"
#include "region/area_cover.h"
#include "region/shape_reader.h"
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"
#include "support/shape_twins.h"

#include <stdio.h>
#include <stdlib.h>

static shape result;
static problem why;

static const shape_options plain = {0}, long_way = {.long_way = true}, wrapped = {.wrap = true},
                           snapped = {.snap = true};

static shape_status read_text(span text, shape_options options)
{
    problem_free(&why);
    return shape_read(text, options, &result, &why);
}

/* The quadkeys, with spaces between them, until the next call. */
static span cover_of(const char *text, shape_options options, unsigned depth, cover_rule rule)
{
    static outline edges;
    static area_cover cover;
    static cell_columns cells;
    static buffer keys;
    CHECK_CASE(read_text(span_of(text), options) == SHAPE_READ, "%s", buffer_string(&why.text));
    outline_set(&edges, &result);
    area_cover_begin(&cover, (area){&edges, NULL, depth, rule});
    keys.size = 0;
    for (size_t i = 0, count = area_cover_next_cells(&cover, &cells, 0); i < count; i++) {
        char key[QB_DIGITS_SIZE];
        CHECK_OK(qb_cell_to_quadkey(cell_at(&cells, i), key));
        buffer_printf(&keys, "%s%s", i > 0 ? " " : "", key);
    }
    return buffer_span(&keys);
}

static void known_covers(void)
{
    FILE *file = fopen(source_path("tests/vectors/shapes.csv"), "r");
    char line[1024];
    csv_record row = {0};
    unsigned rows = 0;
    CHECK(file && fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); rows++) {
        CHECK_EQUAL(csv_read(span_of(line), ',', &row), CSV_OK);
        char *wkt = span_copy(csv_field(&row, 1)), *zoom = span_copy(csv_field(&row, 2));
        char *wanted = span_copy(csv_field(&row, 4));
        const cover_rule rule = span_is(csv_field(&row, 3), "overlap")  ? RULE_OVERLAP
                                : span_is(csv_field(&row, 3), "center") ? RULE_CENTER
                                                                        : RULE_INSIDE;
        CHECK_TEXT(cover_of(wkt, long_way, (unsigned)strtoul(zoom, NULL, 10), rule), wanted);
        free(wkt), free(zoom), free(wanted);
    }
    CHECK_EQUAL(rows, 15);
    csv_record_free(&row);
    fclose(file);
}

/* Each path as a letter for its kind, and its points. */
static void check_paths(const char *text, const char *wanted)
{
    static buffer paths;
    CHECK_CASE(read_text(span_of(text), plain) == SHAPE_READ, "%s", buffer_string(&why.text));
    paths.size = 0;
    for (const shape_path *path = result.paths;
         result.paths && path < result.paths + result.path_count; path++) {
        buffer_add_byte(&paths, "PLRH"[path->kind]);
        for (size_t i = path->first; i < path->first + path->count; i++)
            buffer_printf(&paths, "%g,%g ", result.points[i].lon, result.points[i].lat);
    }
    CHECK_TEXT(buffer_span(&paths), wanted);
}

#define ONE_TWO "000000000000F03F0000000000000040"

static void every_spelling(void)
{
    static const char *const points[] = {
        "POINT(1 2)",
        " point ( 1.0\t2e0 )\r\n",
        "SRID=4326;POINT(1 2)",
        "srid=4326; POINTM(1 2 9)",
        "POINT Z (1 2 NaN)",
        "POINTZM(1 2 3 4)",
        "MULTIPOINT((1 2))",
        "MULTIPOINT(EMPTY, (1 2), EMPTY)",
        "multipoint z (+1. .2e1 -inf, empty)",
        "SRID=4269;POINT(1 2)",
        "SRID=4258;POINT(1 2)",
        "01010000A073130000" ONE_TWO "0000000000000000",
        "0104000000020000000101000000000000000000F87F000000000000F87F0101000000" ONE_TWO,
        "{\"coordinates\":[[],[1,2,3,4,5,6],[]],\"type\":\"MultiPoint\"}",
        "{\"type\":\"Point\",\"crs\":\"urn:ogc:def:crs:EPSG::4269\",\"coordinates\":[1,2]}",
        "{\"type\":\"Point\",\"crs\":\"EPSG:4258\",\"coordinates\":[1,2]}",
        "GEOMETRYCOLLECTION(POINT EMPTY,POINT(1 2))",
        "0101000000" ONE_TWO,
        "\\x0101000020e6100000" ONE_TWO,
        "0x00000000013FF00000000000004000000000000000",
        "01B90B0000" ONE_TWO ONE_TWO,
        "01010000C0" ONE_TWO ONE_TWO,
        "0107000000010000000101000000" ONE_TWO,
        "{\"coordinates\": [1, 2, 3], \"bbox\": [1, 2, 1, 2], \"type\": \"Point\"}",
        "{\"type\":\"Point\",\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"EPSG:4326\"}},"
        "\"coordinates\":[1,2]}",
        "{\"type\":\"Feature\",\"properties\":{\"type\":\"x\",\"coordinates\":[5,6]},"
        "\"geometry\":{\"type\":\"MultiPoint\",\"coordinates\":[[1,2]]}}"};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        check_paths(points[i], "P1,2 ");
    static const char *const empties[] = {"",
                                          "NULL",
                                          "\\N",
                                          "POLYGON EMPTY",
                                          "GEOMETRYCOLLECTION(LINESTRING EMPTY)",
                                          "0101000000000000000000F87F000000000000F87F",
                                          "{\"type\":\"Point\",\"coordinates\":[]}",
                                          "{\"type\":\"MultiPolygon\",\"coordinates\":[[[]]]}",
                                          "{\"type\":\"Feature\",\"geometry\":null}"};
    for (size_t i = 0; i < COUNT_OF(empties); i++)
        check_paths(empties[i], "");
    check_paths("LINEARRING(0 0,9 0,0 9,0 0)", "L0,0 9,0 0,9 0,0 ");
    const char *mixed = "L1,2 3,4 L5,6 7,8 R0,0 9,0 0,9 0,0 H1,1 2,1 1,2 1,1 R5,5 6,5 5,6 5,5 ";
    check_paths("GEOMETRYCOLLECTION(MULTILINESTRING((1 2,3 4),(5 6,7 8)),MULTIPOLYGON("
                "((0 0,9 0,0 9,0.0 0),(1 1,2 1,1 2,1 1)),((5 5,6 5,5 6,5 5))))",
                mixed);
    check_paths(
        "{\"geometries\":[{\"type\":\"MultiLineString\",\"coordinates\":[[[1,2],[3,4]],"
        "[[5,6],[7,8]]]},{\"coordinates\":[[[[0,0],[9,0],[0,9],[0,0]],[[1,1],[2,1],[1,2]]],"
        "[[[5,5],[6,5],[5,6]]]],\"type\":\"MultiPolygon\"}],\"type\":\"GeometryCollection\"}",
        mixed);
}

static void every_fault_says_where_and_why(void)
{
    static const char *const cases[][2] = {
        {"Austria", "'Austria' is not a shape"},
        {"CIRCULARSTRING(0 0,1 1,2 0)", "is not a shape"},
        {"POINT(1 2) POINT(3 4)", "character 12, 'POINT(3 4)': there is more after its end"},
        {"POINT(1 2", "its end: it stops before its last closing bracket"},
        {"POINT(1,5 2,5)", "character 7, '1,5 2,5)': a point has only one number"},
        {"POINT(nan nan)", "character 7, 'nan nan)': a coordinate is not a finite number"},
        {"POINT(1 1e999)", "point 1 of the shape, (1 inf), is not a pair of finite numbers"},
        {"POINT(1 2,3 4)", "make it a MULTIPOINT"},
        {"LINESTRING(0 0,1 1 2 2)", "character 16, '1 1 2 2)': the points do not all have"},
        {"POINT(1 2 x)", "character 11, 'x)': a coordinate is not"},
        {"LINESTRING(0 0,,1 1)", "character 16, ',1 1)': a point is missing"},
        {"POLYGON(0 0,1 1,1 0,0 0)", "character 9, '0 0,1 1,1 0,0 0)': an opening bracket"},
        {"MULTIPOINT((1 2)(3 4))", "character 17, '(3 4))': a comma or a closing bracket"},
        {"GEOMETRYCOLLECTION(CIRCULARSTRING(0 0,1 1,2 0))", "the type is unknown"},
        {"SRID=4267;POINT(1 2)", "SRID 4267"},
        {"01030000000100000002000000" ONE_TWO "00000000000000400000000000000040",
         "ring at byte 10 of the shape's WKB is not closed"},
        {"LINEARRING(0 0,9 0,0 9,0 1)", "this ring is not closed"},
        {"LINESTRING(1 1)", "a line has too few points"},
        {"POLYGON((0 0,1 1,0 0))", "this ring has too few points"},
        {"POLYGON((0 0,1 1,1 0,0 1))",
         "character 9, '(0 0,1 1,1 0,0 1))': this ring is not closed"},
        {"POINT(47.6 -122.3)", "if the axes are swapped"},
        {"POINT(0 90.000002)", "latitude outside"},
        {"MULTIPOINT(1 2,360.1 0)", "point 2 of the shape, (360.1 0), is out of range"},
        {"POLYGON((0 0,9 0,0 9,0 0),(1 1,500000 5000000,1 2,1 1))",
         "point 2 of ring 2 of the shape's polygon 1, (500000 5000000), is out of range"},
        {"SRID=3857;POINT(1 2)", "SRID 3857"},
        {"0101000020110F0000" ONE_TWO, "SRID 3857"},
        {"0101000000" ONE_TWO "0", "ends at character 42"},
        {"0102000000FFFFFFFF" ONE_TWO, "cut short after 25 bytes"},
        {"0108000000", "unknown type at byte 1"},
        {"01010000G0", "at character 9"},
        {"{\"type\":\"Point\",\"coordinates\":[NaN,2]}", "at character 32"},
        {"{\"type\":\"Point\",\"coordinates\":[\"1\",2]}", "a coordinate is not a number"},
        {"{\"type\":\"LineString\",\"coordinates\":[[1,2],[3]]}", "2 numbers or more"},
        {"{\"type\":\"LineString\",\"coordinates\":[[1,2],[],[3,4]]}", "2 numbers or more"},
        {"{\"type\":\"LineString\",\"coordinates\":[[1,2],[[3,4]]]}", "not nested evenly"},
        {"{\"type\":\"LineString\",\"coordinates\":[[1,2]]}", "too few points for a line"},
        {"{\"type\":\"Polygon\",\"coordinates\":[[[1,2],[3,4]]]}", "too few points for a ring"},
        {"{\"type\":\"Polygon\",\"coordinates\":[[1,2],[3,4],[5,6]]}", "within 3 arrays, not 2"},
        {"{\"type\":\"Circle\",\"coordinates\":[1,2]}", "the type is unknown"},
        {"{\"coordinates\":[1,2]}", "has no \"type\""},
        {"{\"type\":\"Point\"}", "\"coordinates\""},
        {"{\"type\":\"Point\",\"coordinates\":[1,2],\"coordinates\":[3,4]}", "is repeated"},
        {"{\"type\":\"Point\",\"coordinates\":[1,2],\"crs\":{\"type\":\"name\",\"properties\":"
         "{\"name\":\"EPSG:3857\"}}}",
         "3857"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_CASE(read_text(span_of(cases[i][0]), plain) == SHAPE_BAD, "for %s", cases[i][0]);
        CHECK_CASE(strstr(buffer_string(&why.text), cases[i][1]), "for %s", why.text.data);
    }
    static const char *const openings[] = {"GEOMETRYCOLLECTION(", "010700000001000000"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        buffer deep = {0};
        while (deep.size < 1000000)
            buffer_add(&deep, span_of(openings[i]));
        CHECK_EQUAL(read_text(buffer_span(&deep), plain), SHAPE_BAD);
        CHECK(strstr(buffer_string(&why.text), "nested too deeply"));
        buffer_free(&deep);
    }
}

/* At depth 2, columns change at -90, 0 and 90, and rows at 66.5, 0 and -66.5. */
static void edges_that_are_run_twice_divide_nothing(void)
{
    const char *spike = "POLYGON((-1 -1,91 -1,91 70,-1 70,-1 10,60 30,-1 10,-1 -1))";
    CHECK_TEXT(cover_of(spike, plain, 2, RULE_INSIDE), "12");
    const char *in_pieces =
        "POLYGON((-2 -1,91 -1,91 70,-2 70,-2 9,20 20,40 30,60 40,30 25,-2 9,-2 -1))";
    CHECK_TEXT(cover_of(in_pieces, plain, 2, RULE_INSIDE), "12");
    const char *spike_and_notch =
        "POLYGON((-2 -1,91 -1,91 70,-2 70,-2 9,60 40,-2 9,9 5,-2 1,-2 -1))";
    CHECK_TEXT(cover_of(spike_and_notch, plain, 2, RULE_INSIDE), "");
    const char *halves =
        "POLYGON((-1 -1,40 -1,40 70,-1 70,-1 -1),(40 -1,91 -1,91 70,40 70,40 9,40 -1))";
    CHECK_TEXT(cover_of(halves, plain, 2, RULE_INSIDE), "12");
    const char *parts =
        "MULTIPOLYGON(((-1 -1,50 -1,50 70,-1 70,-1 -1)),((40 -1,91 -1,91 70,40 70,40 -1)))";
    CHECK_TEXT(cover_of(parts, plain, 2, RULE_INSIDE), "");
    CHECK_TEXT(cover_of(parts, plain, 2, RULE_CENTER), "12");
    CHECK_TEXT(cover_of("POLYGON((1 0,50 0,90 0,1 0))", plain, 2, RULE_OVERLAP), "30 31");
    CHECK_TEXT(cover_of("POLYGON((0 9,0 0,9 0,0 0,0 9))", plain, 2, RULE_OVERLAP), "12 30");
    CHECK_TEXT(cover_of("POLYGON((0 9,0 0,9 0,0 9))", plain, 2, RULE_OVERLAP), "12");
    CHECK_TEXT(cover_of("POLYGON((45 1,45 60,45 9,45 1))", plain, 2, RULE_CENTER), "12");
}

static void round_the_world(void)
{
    const char *pacific = "POLYGON((170 1,-170 1,-170 9,170 9,170 1))";
    CHECK_TEXT(cover_of(pacific, long_way, 2, RULE_OVERLAP), "02 03 12 13");
    CHECK_EQUAL(read_text(span_of(pacific), plain), SHAPE_BAD);
    CHECK_TEXT(cover_of(pacific, wrapped, 2, RULE_OVERLAP), "02 13");
    const char *band = "POLYGON((-180 1,180 1,180 9,-180 9,-180 1))";
    CHECK_TEXT(cover_of(band, wrapped, 2, RULE_OVERLAP), "02 03 12 13");
    CHECK_TEXT(cover_of(band, plain, 2, RULE_OVERLAP), "02 03 12 13");
    const char *cap = "POLYGON((-180 -70,-60 -75,60 -75,180 -70,180 -90,-180 -90,-180 -70))";
    CHECK_TEXT(cover_of(cap, wrapped, 2, RULE_OVERLAP), "22 23 32 33");
    CHECK_TEXT(cover_of("LINESTRING(170 1,180 1,-180 1,-170 1)", wrapped, 2, RULE_OVERLAP),
               "02 13");
    CHECK_TEXT(cover_of("LINESTRING(170 1,180.000001 1)", plain, 2, RULE_OVERLAP), "13");
    CHECK_TEXT(cover_of("LINESTRING(350 1,10 1)", wrapped, 2, RULE_OVERLAP), "03 12");
    CHECK_TEXT(cover_of("POINT(-190 -90.000001)", plain, 2, RULE_OVERLAP), "33");
    CHECK_TEXT(
        cover_of("POLYGON((-300 -1,300 -1,300 70,-300 70,-300 -1))", long_way, 2, RULE_INSIDE),
        "02 03 12 13");
    CHECK_EQUAL(read_text(SPAN("POLYGON((0 80,120 80,-120 80,0 80))"), wrapped), SHAPE_BAD);
}

static void snapping_moves_only_what_is_very_near(void)
{
    const char *near = "POLYGON((-9e-12 1,90.000000000009 1,90 66.513260443119,-9e-12 1))";
    CHECK_TEXT(cover_of(near, snapped, 2, RULE_OVERLAP), "12");
    CHECK_TEXT(cover_of(near, plain, 2, RULE_OVERLAP), "03 10 11 12 13");
    CHECK_TEXT(cover_of("LINESTRING(-2e-11 1,-2e-11 2)", snapped, 2, RULE_OVERLAP), "03");
    CHECK_TEXT(cover_of("LINESTRING(-9e-12 1,-9e-12 2)", snapped, 2, RULE_OVERLAP), "12");
    CHECK_TEXT(cover_of("POINT(-9e-12 1)", snapped, 2, RULE_OVERLAP), "03");
}

static void every_edge_draws_what_is_near_it(void)
{
    random_state random = 8;
    for (unsigned round = 0; round < 20000; round++) {
        const unsigned depth = round % 33;
        const double line = (double)random_below(&random, (UINT64_C(1) << depth) + 1);
        const double lon = reference_longitude(line, depth), lat = reference_latitude(line, depth);
        const double side = round % 2 ? 1 : -1, near = 0.99e-11 * side, far = 1.01e-11 * side;
        CHECK(snap_latitude(lat + near) == lat && snap_latitude(lat + far) == lat + far);
        CHECK(fabs(lon + far) > 180 ||
              (snap_longitude(lon + near) == lon && snap_longitude(lon + far) == lon + far));
    }
}

/* Each geometry is tried whole, and then with a byte changed, added or taken out. */
static void plain_geojson_is_read_as_the_parser_reads_it(void)
{
    static const char *const geometries[] = {
        "{\"type\":\"Point\",\"coordinates\":[-0.1000000000000000,47.60620000000000118]}",
        "{ \"type\": \"MultiPoint\", \"coordinates\": [ [1, 2], [179.999999999999, -0] ] }",
        "{\"type\":\"MultiLineString\",\"coordinates\":[[[-69.899121093749997,0.000000000000000],["
        "3.25,4]],[[5,6],[7,80.3]]]}",
        ("{\"type\":\"MultiPolygon\",\"coordinates\":[[[[0,0],[9,0],[9,9],[0,0]],[[2,1],[8,1],[8,"
         "7],[2,1]]],[[[1,1],[1,2],[2,2],[1,1]]]]}")};
    static const char marks[] = "[]{},:\"-+.e0 19\n";
    random_state random = 7;
    for (size_t round = 0; round < 8000; round++) {
        const char *whole = geometries[round % 4];
        const size_t at = random_below(&random, strlen(whole));
        const bool is_changed = round >= 4;
        const phrase text = phrase_of("%.*s%.*s%s", (int)at, whole, is_changed && round % 3 > 0,
                                      &marks[random_below(&random, sizeof marks - 1)],
                                      whole + at + (is_changed && round % 3 < 2));
        bool is_plain;
        const char *difference = compare_geojson_readers(span_of(text.text), &is_plain);
        CHECK_CASE(!difference && (is_plain || is_changed), "%s", text.text);
    }
}

int main(void)
{
    const test_case tests[] = {TEST(plain_geojson_is_read_as_the_parser_reads_it),
                               TEST(known_covers),
                               TEST(every_spelling),
                               TEST(every_fault_says_where_and_why),
                               TEST(edges_that_are_run_twice_divide_nothing),
                               TEST(round_the_world),
                               TEST(every_edge_draws_what_is_near_it),
                               TEST(snapping_moves_only_what_is_very_near)};
    if (read_text(SPAN("{}"), plain) != SHAPE_NO_LIBRARY)
        return run_tests(tests, COUNT_OF(tests));
    printf("1..0 # SKIP %s\n", buffer_string(&why.text));
    return 0;
}
