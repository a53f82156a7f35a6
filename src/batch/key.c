#include "batch/key.h"

#include "text/print.h"

static const char *const rule_names[] = {"overlap", "center", "inside", "exact", NULL};

const key_info key_table[KEY_COUNT] = {
    [KEY_DEPTH] = {"depth", TYPE_BOUNDED, .value_name = "N",
                   .summary = "the grid is 2^N by 2^N cells", .most = QB_MAX_DEPTH,
                   .takes_range = true},
    [KEY_QUADRANT] = {"quadrant", TYPE_TEXT, .value_name = "DIGITS",
                      .summary = "a digit a level: 1 NE, 2 NW, 3 SW, 4 SE"},
    [KEY_ROW] = {"row", TYPE_INTEGER, .value_name = "N",
                 .summary = "the cell's row, from 0 at the top"},
    [KEY_COL] = {"col", TYPE_INTEGER, .value_name = "N",
                 .summary = "the cell's column, from 0 at the left"},
    [KEY_ZORDER] = {"zorder", TYPE_INDEX, .value_name = "N", .summary = "a Z-order (Morton) index"},
    [KEY_QUADKEY] = {"quadkey", TYPE_TEXT, .value_name = "DIGITS",
                     .summary = "a digit a level: 0 NW, 1 NE, 2 SW, 3 SE"},
    [KEY_TILE] = {"tile", TYPE_TEXT, .value_name = "Z/X/Y",
                  .summary = "a map tile, y from the top"},
    [KEY_TMS] = {"tms", TYPE_TEXT, .value_name = "Z/X/Y",
                 .summary = "a map tile, y from the bottom"},
    [KEY_HILBERT] = {"hilbert", TYPE_INDEX, .value_name = "N", .summary = "a Hilbert index"},
    [KEY_PMTILES] = {"pmtiles", TYPE_INDEX, .value_name = "N", .summary = "a PMTiles tile id"},
    [KEY_QUADBIN] = {"quadbin", TYPE_INDEX, .value_name = "N",
                     .summary = "a Quadbin id, in decimal"},
    [KEY_Z] = {"z", TYPE_BOUNDED, .value_name = "N", .summary = "a tile's depth, beside x and y",
               .most = QB_MAX_DEPTH},
    [KEY_X] = {"x", TYPE_INTEGER, .value_name = "N", .summary = "a tile's column, beside z and y"},
    [KEY_Y] = {"y", TYPE_INTEGER, .value_name = "N",
               .summary = "a tile's row from the top, beside z and x"},
    [KEY_ZOOM_LEVEL] = {"zoom_level", TYPE_BOUNDED, .value_name = "N",
                        .summary = "an MBTiles tile's depth", .most = QB_MAX_DEPTH},
    [KEY_TILE_COLUMN] = {"tile_column", TYPE_INTEGER, .value_name = "N",
                         .summary = "an MBTiles tile's column"},
    [KEY_TILE_ROW] = {"tile_row", TYPE_INTEGER, .value_name = "N",
                      .summary = "an MBTiles tile's row, from the bottom"},
    [KEY_LON] = {"lon", TYPE_DEGREES, .value_name = "DEG", .summary = "a point's longitude"},
    [KEY_LAT] = {"lat", TYPE_DEGREES, .value_name = "DEG", .summary = "a point's latitude"},
    [KEY_COORDS] = {"coords", TYPE_TEXT, .is_list = true, .value_name = "LIST",
                    .summary = "for interleave: 2 to 8 whole numbers"},
    [KEY_COORDS + 1] = {.name = "coords-2", .type = TYPE_TEXT},
    [KEY_COORDS + 2] = {.name = "coords-3", .type = TYPE_TEXT},
    [KEY_COORDS + 3] = {.name = "coords-4", .type = TYPE_TEXT},
    [KEY_COORDS + 4] = {.name = "coords-5", .type = TYPE_TEXT},
    [KEY_COORDS + 5] = {.name = "coords-6", .type = TYPE_TEXT},
    [KEY_COORDS + 6] = {.name = "coords-7", .type = TYPE_TEXT},
    [KEY_COORDS + 7] = {.name = "coords-8", .type = TYPE_TEXT},
    [KEY_SHAPE] = {"shape", TYPE_TEXT, .value_name = "TEXT",
                   .summary = "a shape: WKT, hex WKB or a GeoJSON geometry"},
    [KEY_WEST] = {"west", TYPE_DEGREES, .value_name = "DEG", .summary = "a box's west edge"},
    [KEY_SOUTH] = {"south", TYPE_DEGREES, .value_name = "DEG", .summary = "a box's south edge"},
    [KEY_EAST] = {"east", TYPE_DEGREES, .value_name = "DEG", .summary = "a box's east edge"},
    [KEY_NORTH] = {"north", TYPE_DEGREES, .value_name = "DEG", .summary = "a box's north edge"},
    [KEY_ROW_MIN] = {"row_min", TYPE_INTEGER, .value_name = "N", .summary = "a box's first row"},
    [KEY_COL_MIN] = {"col_min", TYPE_INTEGER, .value_name = "N", .summary = "a box's first column"},
    [KEY_ROW_MAX] = {"row_max", TYPE_INTEGER, .value_name = "N", .summary = "a box's last row"},
    [KEY_COL_MAX] = {"col_max", TYPE_INTEGER, .value_name = "N", .summary = "a box's last column"},
    [KEY_DX] = {"dx", TYPE_INTEGER, .value_name = "N", .summary = "columns to the right",
                .fallback = "0"},
    [KEY_DY] = {"dy", TYPE_INTEGER, .value_name = "N", .summary = "rows up", .fallback = "0"},
    [KEY_TARGET] = {"target", TYPE_TEXT, .is_list = true, .value_name = "CELL",
                    .summary = "the cell to reach, in the same notation"},
    [KEY_WRAP] = {"wrap", TYPE_BOOLEAN, .summary = "join the east and west edges",
                  .fallback = "false"},
    [KEY_PAD] = {"pad", TYPE_BOOLEAN, .summary = "give a quadkey its lost leading zeros back",
                 .fallback = "false"},
    [KEY_TO_DEPTH] = {"to_depth", TYPE_BOUNDED, .value_name = "N",
                      .summary = "the depth of the results", .most = QB_MAX_DEPTH,
                      .takes_range = true},
    [KEY_RADIUS] = {"radius", TYPE_BOUNDED, .value_name = "N",
                    .summary = "how many cells out to go (default 1; 0 for expand)",
                    .most = UINT64_MAX},
    [KEY_INCLUDE_SELF] = {"include_self", TYPE_BOOLEAN,
                          .summary = "list the cell among its neighbours", .fallback = "false"},
    [KEY_RULE] = {"rule", TYPE_CHOICE, .value_name = "RULE",
                  .summary = "overlap, center, inside or exact", .fallback = "overlap",
                  .choices = rule_names},
    [KEY_SNAP] = {"snap", TYPE_BOOLEAN,
                  .summary = "move corners within 1e-11 onto edges (default on)",
                  .fallback = "true"},
    [KEY_CENTROID] = {"centroid", TYPE_BOOLEAN, .summary = "a box or shape stands for its centroid",
                      .fallback = "false"},
    [KEY_INVERT] = {"invert", TYPE_BOOLEAN, .summary = "keep the rows that are outside instead",
                    .fallback = "false"},
    [KEY_COMPACT] = {"compact", TYPE_BOOLEAN, .summary = "give the fewest cells, of mixed depth",
                     .fallback = "false"},
    [KEY_AXES] = {"axes", TYPE_TEXT, .is_list = true, .value_name = "LIST",
                  .summary = "the axes' columns, lowest bit first (default x,y,z)"},
    [KEY_SIGNED] = {"signed", TYPE_BOOLEAN,
                    .summary = "axes may be negative; needs depth, their bits",
                    .fallback = "false"},
    [KEY_MAX_RANGES] = {"max_ranges", TYPE_BOUNDED, .value_name = "N",
                        .summary = "join runs to leave at most N", .least = 1, .most = UINT64_MAX},
    [KEY_MAX_CELLS] = {"max_cells", TYPE_BOUNDED, .value_name = "N",
                       .summary = "refuse a query with more results", .fallback = "10000000",
                       .least = 1, .most = UINT64_MAX},
    [KEY_TO] = {"to", TYPE_TEXT, .is_list = true, .value_name = "LIST",
                .summary = "the notations of the result"},
    [KEY_OP] = {"op", TYPE_TEXT, .value_name = "OP", .summary = "the operation"},
    [KEY_ID] = {"id", TYPE_TEXT, .value_name = "TEXT", .summary = "the query's name in a report"},
    [KEY_EXPECT] = {"expect", TYPE_TEXT, .value_name = "TEXT",
                    .summary = "the result that the query should have"},
};

const key_spelling key_spellings[] = {
    {"zoom", KEY_DEPTH},    {"tile_x", KEY_COL}, {"tile_y", KEY_ROW},   {"morton", KEY_ZORDER},
    {"longitude", KEY_LON}, {"lng", KEY_LON},    {"latitude", KEY_LAT}, {NULL, NO_KEY},
};

key key_find(span name)
{
    for (key each = 0; each < KEY_COUNT; each++)
        if (span_is(name, key_table[each].name) && key_table[each].summary)
            return each;
    const key_spelling *other = key_spellings;
    while (other->name && !span_is(name, other->name))
        other++;
    return other->key;
}

void key_offer_all(suggestion *to)
{
    for (key each = 0; each < KEY_COUNT; each++)
        if (key_table[each].summary)
            suggestion_offer(to, key_table[each].name);
    for (const key_spelling *other = key_spellings; other->name; other++)
        suggestion_offer(to, other->name);
}

const char *key_advice_for_axis(span name)
{
    return span_is(name, "x")   ? "for x, write col (a column), lon (degrees) or dx (a move)"
           : span_is(name, "y") ? "for y, write row (a row), lat (degrees) or dy (a move)"
           : span_is(name, "z") ? "for z, write depth (a zoom level) or zorder (an index)"
                                : NULL;
}

phrase key_list(key_set keys)
{
    phrase list = {""};
    for (key each; take_key(&keys, &each);)
        list = phrase_of("%s%s%s", list.text, list.text[0] ? ", " : "", key_table[each].name);
    return list;
}

bool bbox_split(span text, span edges[BBOX_EDGES])
{
    text = span_trim(text);
    if (text.size >= 2 && span_has(SPAN("[("), text.data[0]) &&
        span_has(SPAN("])"), text.data[text.size - 1]))
        text = (span){text.data + 1, text.size - 2};
    for (size_t i = 0; i < BBOX_EDGES; i++) {
        if (!span_split(&text, ',', &edges[i]))
            return false;
        edges[i] = span_trim(edges[i]);
    }
    return !text.data;
}

phrase bbox_complaint(span text)
{
    return phrase_of("bbox %s is not four numbers; give west, south, east and north, like "
                     "5.9,45.8,10.5,47.8",
                     quoted(text).text);
}

static parse_status parse_whole(const key_info *info, span text, bool dot_groups, key_value *value)
{
    qb_offset number;
    const parse_status status = parse_integer(text, dot_groups, &number);
    if (status != PARSE_OK)
        return status;
    *value = (key_value){.low = number.magnitude, .negative = number.negative};
    const bool in_range = !number.negative && value->low >= info->least && value->low <= info->most;
    return info->type == TYPE_BOUNDED && !in_range ? PARSE_TOO_LARGE : PARSE_OK;
}

/* Whether the text is A-B, of two values that are right in themselves. */
static bool parse_range(const key_info *info, span text, key_value *value)
{
    span first_text;
    key_value first;
    span_split(&text, '-', &first_text);
    if (!info->takes_range || !text.data ||
        parse_whole(info, first_text, true, &first) != PARSE_OK ||
        parse_whole(info, text, true, value) != PARSE_OK)
        return false;
    value->high = first.low;
    value->is_range = true;
    return true;
}

static parse_status parse_choice(const key_info *info, span text, key_value *value)
{
    for (; info->choices[value->low]; value->low++)
        if (span_is(span_trim(text), info->choices[value->low]))
            return PARSE_OK;
    return PARSE_MALFORMED;
}

parse_status key_parse(key which, span text, number_rules rules, key_value *value)
{
    const key_type type = key_table[which].type;
    char room[RESPELT_SIZE];
    *value = (key_value){0};
    if (rules.decimal_mark &&
        (type == TYPE_INTEGER || type == TYPE_BOUNDED || type == TYPE_INDEX)) {
        const parse_status status = parse_respell(&text, rules.decimal_mark, room);
        if (status != PARSE_OK)
            return status;
        rules.dot_groups = false;
    }
    switch (type) {
    case TYPE_INTEGER:
    case TYPE_BOUNDED:
        if (parse_range(&key_table[which], text, value))
            return value->high <= value->low ? PARSE_OK : PARSE_MALFORMED;
        return parse_whole(&key_table[which], text, rules.dot_groups, value);
    case TYPE_CHOICE:
        return parse_choice(&key_table[which], text, value);
    case TYPE_INDEX: {
        uint128 index = 0;
        const parse_status status = parse_index(text, rules.dot_groups, &index, &value->negative);
        value->low = (uint64_t)index;
        value->high = (uint64_t)(index >> 64);
        return status;
    }
    case TYPE_DEGREES:
        return parse_real(text, rules.decimal_comma, &value->degrees);
    case TYPE_BOOLEAN: {
        bool truth = false;
        const bool known = parse_boolean(text, &truth);
        value->low = truth;
        return known ? PARSE_OK : PARSE_MALFORMED;
    }
    default:
        return PARSE_OK;
    }
}

static phrase valid_range(const key_info *info)
{
    if (info->type == TYPE_BOUNDED)
        return phrase_of("use %s to %s", index_phrase(info->least).text,
                         index_phrase(info->most).text);
    return phrase_of("%s", info->type == TYPE_INDEX     ? "use 0 to 4^depth - 1"
                           : info->type == TYPE_DEGREES ? "use -180 to 180"
                                                        : "its size can be 2^64 - 1 at most");
}

/* What a whole number with a point or a comma in it is under a decimal mark. Or empty. */
static phrase reading_with_mark(span text, char mark)
{
    char room[RESPELT_SIZE];
    uint128 magnitude;
    bool negative;
    if (parse_respell(&text, mark, room) != PARSE_OK)
        return (phrase){""};
    const parse_status status = parse_index(text, false, &magnitude, &negative);
    if (status != PARSE_OK && status != PARSE_FRACTION)
        return (phrase){""};
    return phrase_of("--decimal %c reads it as %s%s", mark, negative ? "-" : "",
                     status == PARSE_OK ? index_phrase(magnitude).text : "a fraction");
}

static phrase complain_of_separator(span text)
{
    const phrase point = reading_with_mark(text, '.'), comma = reading_with_mark(text, ',');
    return phrase_of("has a thousands separator or a decimal comma; write the digits alone%s%s%s%s",
                     point.text[0] || comma.text[0] ? ", or give a table's decimal mark: " : "",
                     point.text, point.text[0] && comma.text[0] ? ", and " : "", comma.text);
}

static phrase fault_of(const key_info *info, span text, parse_status status)
{
    key_value range;
    const bool is_degrees = info->type == TYPE_DEGREES;
    if (info->type == TYPE_BOOLEAN)
        return phrase_of("is not a boolean; write true or false");
    if (info->type == TYPE_CHOICE)
        return phrase_of("is not known; use %s", info->summary);
    if (parse_range(info, text, &range))
        return phrase_of("runs backwards; write %u-%u", (unsigned)range.low, (unsigned)range.high);
    const bool is_like_range = status == PARSE_MALFORMED && text.size > 0 &&
                               is_digit(text.data[0]) &&
                               (span_has(text, '-') || span_has(text, '.') || span_has(text, ':'));
    if (info->takes_range && (is_like_range || status == PARSE_GROUPED))
        return phrase_of("is not a depth or a range of them; write it like 9 or 9-12, from 0 to %d",
                         QB_MAX_DEPTH);
    if (status == PARSE_FRACTION && (info == &key_table[KEY_X] || info == &key_table[KEY_Y]))
        return phrase_of("is not a whole number, as a tile's is; if x and y are degrees, read them "
                         "as lon and lat (--column lon=x --column lat=y)");
    switch (status) {
    case PARSE_FRACTION:
        return phrase_of("is not a whole number; drop the fraction");
    case PARSE_GROUPED:
        return is_degrees ? phrase_of("has a separator; write it like 47.6062")
                          : complain_of_separator(text);
    case PARSE_OTHER_MARK:
        return phrase_of("%s", OTHER_MARK_COMPLAINT);
    case PARSE_ROUNDED:
        return phrase_of("%s", ROUNDED_COMPLAINT);
    case PARSE_TOO_LARGE:
        return phrase_of("is out of range; %s", valid_range(info).text);
    default:
        return phrase_of("is not a number; write %s",
                         is_degrees ? "decimal degrees, like -122.33" : "it in decimal digits");
    }
}

phrase key_complaint(key which, span text, parse_status status)
{
    const key_info *info = &key_table[which];
    return phrase_of("%s %s %s", info->name, quoted(text).text, fault_of(info, text, status).text);
}
