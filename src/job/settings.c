#include "job/settings.h"

#include "format/writer.h"
#include "step/operation.h"
#include "text/memory.h"

#include <stdlib.h>

enum {
    TABLES = JOB_TABLE | JOB_FOLD,
    ALL_JOBS = TABLES | JOB_REPORT | JOB_BARE,
};

static const setting_info job_settings[SETTING_COUNT] = {
    [SET_NAME] = {"name", SETTING_TEXT, ALL_JOBS, "TEXT",
                  .summary = "the job's name in messages and ids"},
    [SET_VARS] = {"vars", SETTING_PAIRS, ALL_JOBS, "NAME=VALUE",
                  .summary = "fill ${NAME} in paths and names", .flag = "set",
                  .example_pair = "DAY=2026-01-31"},
    [SET_INPUT] = {"input", SETTING_PATHS, TABLES, "FILES",
                   .summary = "the tables to read; - is standard input"},
    [SET_OUTPUT] = {"output", SETTING_PATH, ALL_JOBS, "FILE",
                    .summary = "write here, not to standard output"},
    [SET_INPUT_FORMAT] = {"input_format", SETTING_TEXT, TABLES, "FORMAT",
                          .summary = "as for output (default: by content)"},
    [SET_OUTPUT_FORMAT] = {"output_format", SETTING_TEXT, ALL_JOBS, "FORMAT",
                           .summary = WRITER_NAMES, .other_name = "format"},
    [SET_FROM] = {"from", SETTING_TEXT, TABLES, "NOTATION",
                  .summary = "the table's notation, if it has several", .is_of_step = true},
    [SET_COLUMNS] = {"columns", SETTING_PAIRS, TABLES, "KEY=COLUMN",
                     .summary = "read a key from a column, by name or position", .flag = "column",
                     .example_pair = "lon=longitude_deg", .is_of_step = true},
    [SET_KEEP] = {"keep", SETTING_LIST, JOB_TABLE | JOB_REPORT, "LIST",
                  .summary = "the columns to pass through"},
    [SET_PREFIX] = {"prefix", SETTING_TEXT, TABLES, "TEXT",
                    .summary = "put before each result column's name", .is_of_step = true},
    [SET_STATUS] = {"status", SETTING_BOOLEAN, JOB_TABLE, NULL, .summary = "add a status column"},
    [SET_HEADER] = {"header", SETTING_BOOLEAN, ALL_JOBS, NULL,
                    .summary = "whether input and output have headers"},
    [SET_HEADER_LINE] = {"header_line", SETTING_TEXT, TABLES, "N",
                         .summary = "the header's line (default: detected)"},
    [SET_WIDTH] = {"width", SETTING_TEXT, TABLES, "N",
                   .summary = "how many columns a table with no header has"},
    [SET_OUTPUT_HEADER] = {"output_header", SETTING_BOOLEAN, ALL_JOBS, NULL,
                           .summary = "whether the output has a header"},
    [SET_DELIMITER] = {"delimiter", SETTING_TEXT, TABLES, "CHAR",
                       .summary = "the input's delimiter, or tab (default: detected)"},
    [SET_DECIMAL] = {"decimal", SETTING_TEXT, TABLES, "MARK",
                     .summary = "the table's decimal mark, . or , (default: detected)"},
    [SET_OUTPUT_DELIMITER] = {"output_delimiter", SETTING_TEXT, ALL_JOBS, "CHAR",
                              .summary = "the output's delimiter (default: comma; tab in .tsv)"},
    [SET_ESCAPE_FORMULAS] = {"escape_formulas", SETTING_BOOLEAN, ALL_JOBS, NULL,
                             .summary = "put ' before text that a spreadsheet would run"},
    [SET_SPREADSHEET] = {"spreadsheet", SETTING_BOOLEAN, ALL_JOBS, NULL,
                         .summary = "write CSV that a spreadsheet opens unharmed"},
    [SET_TEMPLATE] = {"template", SETTING_TEXT, ALL_JOBS, "TEXT",
                      .summary = "write tiles as paths, like {z}/{x}/{y}.png", .is_of_step = true},
    [SET_PATTERN] = {"pattern", SETTING_TEXT, ALL_JOBS, "TEXT",
                     .summary = "find the tile in text, like {z}-{x}-{y}", .is_of_step = true},
    [SET_BBOX] = {"bbox", SETTING_JOINED, ALL_JOBS, "W,S,E,N",
                  .summary = "a box's west, south, east and north at once", .is_of_step = true},
    [SET_REGION] = {"region", SETTING_PATH, ALL_JOBS, "FILE",
                    .summary = "shapes or cells to cover, filter or locate by",
                    .feature = USES_REGION, .is_of_step = true},
    [SET_REGION_FROM] = {"region_from", SETTING_TEXT, ALL_JOBS, "NOTATION",
                         .summary = "the region's notation, if it has several",
                         .feature = USES_REGION, .is_of_step = true},
    [SET_WHERE] = {"where", SETTING_PAIRS, ALL_JOBS, "NAME=VALUE",
                   .summary = "take only these of the region's features", .feature = USES_REGION,
                   .example_pair = "NAME=Austria", .is_of_step = true},
    [SET_PROPERTIES] = {"properties", SETTING_LIST, JOB_TABLE, "LIST",
                        .summary = "the region's columns to add (default all)",
                        .feature = USES_PROPERTIES, .is_of_step = true},
    [SET_BY] = {"by", SETTING_LIST, JOB_FOLD, "LIST",
                .summary = "count each value of these columns apart", .feature = USES_AGGREGATES,
                .is_of_step = true, .names_columns = true},
    [SET_SUM] = {"sum", SETTING_LIST, JOB_FOLD, "LIST",
                 .summary = "add up these columns in each cell", .feature = USES_AGGREGATES,
                 .is_of_step = true, .names_columns = true},
    [SET_MEAN] = {"mean", SETTING_LIST, JOB_FOLD, "LIST",
                  .summary = "average these columns in each cell", .feature = USES_AGGREGATES,
                  .is_of_step = true, .names_columns = true},
    [SET_MIN] = {"min", SETTING_LIST, JOB_FOLD, "LIST",
                 .summary = "find the least of these columns in each cell",
                 .feature = USES_AGGREGATES, .is_of_step = true, .names_columns = true},
    [SET_MAX] = {"max", SETTING_LIST, JOB_FOLD, "LIST",
                 .summary = "find the most of these columns in each cell",
                 .feature = USES_AGGREGATES, .is_of_step = true, .names_columns = true},
    [SET_WEIGHT] = {"weight", SETTING_TEXT, JOB_FOLD, "COLUMN",
                    .summary = "count each row as this many", .feature = USES_AGGREGATES,
                    .if_false = "count each row as one, beside a column count", .is_of_step = true,
                    .names_columns = true},
    [SET_MIN_COUNT] = {"min_count", SETTING_TEXT, JOB_FOLD, "N",
                       .summary = "leave out results with a count below this",
                       .feature = USES_AGGREGATES, .is_of_step = true},
    [SET_THEN] = {"then", SETTING_STEPS, ALL_JOBS, "OP",
                  .summary = "pass the results on to another operation"},
    [SET_ON_ERROR] = {"on_error", SETTING_TEXT, ALL_JOBS, "WHAT",
                      .summary = "at a bad row: continue (default), skip or stop"},
    [SET_REJECTS] = {"rejects", SETTING_PATH, ALL_JOBS, "FILE",
                     .summary = "list every bad row here"},
    [SET_BASELINE] = {"baseline", SETTING_PATH, ALL_JOBS, "FILE",
                      .summary = "the CSV that the job should give"},
    [SET_PLOT] = {"plot", SETTING_PATH, ALL_JOBS, "FILE",
                  .summary = "draw the job's cells as an SVG"},
    [SET_COLOR] = {"color", SETTING_TEXT, JOB_FOLD | JOB_BARE, "COLUMN",
                   .summary = "colour a count's plot by one of its columns",
                   .feature = USES_AGGREGATES},
    [SET_OUTLINE] = {"outline", SETTING_PATH, ALL_JOBS, "FILE",
                     .summary = "draw these shapes' edges on the plot"},
};

setting_info setting_describe(setting_id id)
{
    if (id >= KEY_COUNT)
        return job_settings[id];
    const key_info *info = &key_table[id];
    return (setting_info){
        .name = info->name,
        .type = info->is_list                ? SETTING_JOINED
                : info->type == TYPE_BOOLEAN ? SETTING_BOOLEAN
                                             : SETTING_TEXT,
        .kinds = id == KEY_ID || id == KEY_EXPECT ? JOB_BARE : ALL_JOBS,
        .value_name = info->value_name,
        .summary = info->summary,
        .is_of_step = id < KEY_ID,
        .if_false = id == KEY_PAD    ? "take quadkeys of mixed lengths as written"
                    : id == KEY_WRAP ? "let a wide edge go the long way round"
                    : id == KEY_SNAP ? "leave corners exactly as written"
                                     : NULL,
    };
}

setting_id setting_find(span name)
{
    setting_id id = key_find(name);
    if (id != NO_KEY)
        return id;
    while (id < SETTING_COUNT && !span_is(name, job_settings[id].name) &&
           !(job_settings[id].other_name && span_is(name, job_settings[id].other_name)))
        id++;
    return id;
}

void setting_offer_all(suggestion *to)
{
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++)
        suggestion_offer(to, job_settings[id].name);
    key_offer_all(to);
}

const setting *settings_get(const settings *self, setting_id id)
{
    for (size_t i = 0; self && i < self->count; i++)
        if (self->entries[i].id == id)
            return &self->entries[i];
    return NULL;
}

key_set settings_keys(const settings *self)
{
    key_set keys = 0;
    for (size_t i = 0; i < self->count; i++)
        if (self->entries[i].id < KEY_COUNT)
            keys |= KEY_BIT(self->entries[i].id);
    return keys;
}

static void free_items(setting *self)
{
    for (size_t i = 0; self->items && i < self->count; i++)
        buffer_free(&self->items[i]);
    free(self->items);
}

/* A step has no steps of its own. */
static void empty_setting(setting *self)
{
    for (size_t i = 0; self->steps && i < self->count; i++) {
        for (size_t k = 0; k < self->steps[i].count; k++)
            free_items(&self->steps[i].entries[k]);
        free(self->steps[i].entries);
    }
    free(self->steps);
    free_items(self);
    *self = (setting){.id = self->id, .where = self->where};
}

setting *settings_open(settings *self, setting_id id, location where, bool keep_items)
{
    const setting *found = settings_get(self, id);
    const size_t place = found ? (size_t)(found - self->entries) : self->count;
    if (!found) {
        self->entries = grow_by_one(self->entries, self->count++, sizeof *self->entries);
        self->entries[place] = (setting){.id = id};
    }
    setting *entry = &self->entries[place];
    entry->where = where;
    if (!keep_items)
        empty_setting(entry);
    return entry;
}

void setting_add(setting *self, span item)
{
    const setting_type type = setting_describe(self->id).type;
    if (type == SETTING_JOINED && self->count > 0) {
        buffer_add_byte(&self->items[0], ',');
    } else {
        self->items = grow_by_one(self->items, self->count, sizeof *self->items);
        self->items[self->count++] = (buffer){0};
    }
    buffer *text = &self->items[self->count - 1];
    buffer_add(text, item);
    buffer_string(text);
}

bool settings_spread_bbox(settings *self, problem *why)
{
    const setting box = *settings_get(self, SET_BBOX);
    const span text = box.count > 0 ? setting_text(&box) : SPAN("");
    span edges[BBOX_EDGES];
    if (!bbox_split(text, edges))
        return fail(why, box.where, "%s", bbox_complaint(text).text);
    for (unsigned i = 0; i < BBOX_EDGES; i++)
        setting_add(settings_open(self, KEY_WEST + i, box.where, false), edges[i]);
    return true;
}

settings *setting_add_step(setting *then, location where, problem *why)
{
    if (then->count == MAX_LATER_STEPS) {
        problem_set(why, where, TOO_MANY_STEPS, MAX_LATER_STEPS);
        return NULL;
    }
    then->steps = grow_by_one(then->steps, then->count, sizeof *then->steps);
    then->steps[then->count] = (settings){.where = where};
    return &then->steps[then->count++];
}

void settings_free(settings *self)
{
    for (size_t i = 0; i < self->count; i++)
        empty_setting(&self->entries[i]);
    free(self->entries);
    *self = (settings){0};
}

bool setting_read_boolean(const setting *entry, bool fallback, bool *value, problem *why)
{
    *value = fallback;
    return !entry || parse_boolean(setting_text(entry), value) ||
           fail(why, entry->where, "%s %s is not a boolean; write true or false",
                setting_describe(entry->id).name, quoted(setting_text(entry)).text);
}

bool setting_read_delimiter(const setting *entry, char fallback, char *delimiter, problem *why)
{
    *delimiter = fallback;
    if (!entry)
        return true;
    const span given = setting_text(entry);
    const span text = span_is(given, "tab") || span_is(given, "\\t") ? SPAN("\t")
                      : span_is(given, "space")                      ? SPAN(" ")
                                                                     : given;
    *delimiter = text.data[0];
    return (text.size == 1 && !span_has(SPAN("\"\r\n\0"), *delimiter) && !(*delimiter & 0x80)) ||
           fail(why, entry->where,
                "%s %s cannot be used; give one ASCII character that is not a quote, or tab or "
                "space",
                setting_describe(entry->id).name, quoted(text).text);
}

bool setting_read_count(const setting *entry, uint64_t most, uint64_t *count, problem *why)
{
    qb_offset number = {0};
    const bool ok =
        !entry || (parse_integer(setting_text(entry), false, &number) == PARSE_OK &&
                   !number.negative && number.magnitude >= 1 && number.magnitude <= most);
    *count = number.magnitude;
    return ok || fail(why, entry->where, "%s %s cannot be used; give a whole number from 1 to %s",
                      setting_describe(entry->id).name, quoted(setting_text(entry)).text,
                      grouped(most).text);
}
