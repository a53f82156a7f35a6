/* A region's file is a table like any other, so it is read as a step's would be. Each row is added
 * to the region, in order and on one thread. */
#include "table/region_file.h"

#include "io/path.h"
#include "notation/row_area.h"
#include "table/table.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

/* Some of the columns of a region's table, by name.
 *
 * The header of a JSON table has only its first row's keys. So a name that is not there is looked
 * for in each row, and is unknown only if no row has had it. A zeroed one is empty. */
typedef struct {
    csv_record names;
    buffer places; /* one for each name that was chosen. The late names follow those */
    name_index late_names;
} feature_columns;

typedef struct {
    uint32_t column; /* NO_COLUMN if it is not in the header */
    bool is_found, is_repeated;
} column_place;

static column_place *place_of(const feature_columns *self, size_t which)
{
    return (column_place *)(void *)self->places.data + which;
}

static void feature_columns_add_at(feature_columns *self, span name, uint32_t column)
{
    csv_record_add(&self->names, name);
    *(column_place *)buffer_push(&self->places, sizeof(column_place)) =
        (column_place){column, column != NO_COLUMN, false};
}

static void feature_columns_add(feature_columns *self, span name, const csv_record *header)
{
    const found_column found = header_find_name(header, name);
    const uint32_t column = found.column;
    feature_columns_add_at(self, column == NO_COLUMN ? name : csv_field(header, column), column);
    place_of(self, self->names.count - 1)->is_repeated = found.is_repeated;
}

/* How many those two have added. Only these can be read and checked. */
static size_t feature_columns_chosen(const feature_columns *self)
{
    return self->places.size / sizeof(column_place);
}

/* The place of such a key among the names, to which it is added if it is new. */
static size_t feature_columns_add_late(feature_columns *self, span name)
{
    const uint32_t known = name_index_find_exact(&self->late_names, name);
    if (known != NO_COLUMN)
        return feature_columns_chosen(self) + known;
    name_index_add(&self->late_names, name);
    csv_record_add(&self->names, name);
    return self->names.count - 1;
}

/* The value lasts until the next is read. */
static field feature_columns_read(feature_columns *self, size_t which, record_block *records,
                                  size_t row)
{
    column_place *place = place_of(self, which);
    field value = NULL_FIELD;
    if (place->column != NO_COLUMN) {
        records->reader->read_row(records, row, &place->column, 1, &value);
        return value;
    }
    const late_field *late = NULL;
    for (size_t i = 0, count = records_late_fields(records, row, &late); i < count; i++) {
        const span name = csv_field(&self->names, which);
        if (!span_equals_any_case(late[i].name, name))
            continue;
        place->is_found = true;
        value = late[i].value;
        if (span_equals(late[i].name, name))
            break;
    }
    return value;
}

/* After the last row: fails if the name, which came from this setting, fits no column or several.
 */
static bool feature_columns_check(const feature_columns *self, size_t which,
                                  const csv_record *header, const setting *from, problem *why)
{
    const span name = csv_field(&self->names, which);
    const char *key_name = setting_describe(from->id).name;
    if (place_of(self, which)->is_repeated)
        return fail(why, from->where,
                    "%s has %s, which is more than one of the region's columns; give its position "
                    "from 1",
                    key_name, quoted(name).text);
    return place_of(self, which)->is_found ||
           fail(why, from->where, "%s has %s, which is not a property of the region; %s", key_name,
                quoted(name).text,
                header_advice(header, name,
                              phrase_of("it has %.290s", header_listing(header).text).text)
                    .text);
}

static void feature_columns_free(feature_columns *self)
{
    csv_record_free(&self->names);
    buffer_free(&self->places);
    name_index_free(&self->late_names);
}

/* Which of a region's features `where` picks: those that have, for every name, one of its values. A
 * zeroed one picks them all. */
typedef struct {
    const setting *where;
    feature_columns columns; /* one for each pair of a name and a value */
    struct wanted_value *values;
    uint64_t taken;
} feature_choice;

enum { NEAREST_KEPT = 4 };

struct wanted_value {
    size_t first_alike; /* the first pair with the same name, which keeps `is_met` for them all */
    bool is_met;        /* by the present row */
    bool is_seen;       /* in any row */
    /* Until it is seen: the values that are most like it, or else the first, nearest first. */
    struct {
        phrase text;
        size_t distance;
    } nearest[NEAREST_KEPT + 1];
    size_t nearest_count;
};

static span value_of(const feature_choice *self, size_t pair)
{
    return buffer_span(&self->where->items[2 * pair + 1]);
}

/* `where` may be NULL. */
static void feature_choice_begin(feature_choice *self, const setting *where,
                                 const csv_record *header)
{
    const size_t count = where ? where->count / 2 : 0;
    const csv_record *names = &self->columns.names;
    *self = (feature_choice){.where = where, .values = allocate(count + 1, sizeof *self->values)};
    for (size_t i = 0; i < count; i++) {
        feature_columns_add(&self->columns, buffer_span(&where->items[2 * i]), header);
        size_t *first = &self->values[i].first_alike;
        while (!span_equals(csv_field(names, *first), csv_field(names, i)))
            ++*first;
    }
}

static void keep_if_near(struct wanted_value *self, span wanted, span found)
{
    const size_t distance = suggestion_distance(wanted, found);
    size_t place = self->nearest_count;
    if (found.size == 0 || (place == NEAREST_KEPT && distance >= self->nearest[place - 1].distance))
        return;
    const phrase text = quoted(found);
    for (size_t i = 0; i < self->nearest_count; i++)
        if (strcmp(self->nearest[i].text.text, text.text) == 0)
            return;
    for (; place > 0 && self->nearest[place - 1].distance > distance; place--)
        self->nearest[place] = self->nearest[place - 1];
    self->nearest[place].text = text;
    self->nearest[place].distance = distance;
    self->nearest_count += self->nearest_count < NEAREST_KEPT;
}

static bool feature_choice_takes(feature_choice *self, record_block *records, size_t row)
{
    const size_t count = self->columns.names.count;
    for (size_t i = 0; i < count; i++) {
        struct wanted_value *each = &self->values[i];
        const span found = feature_columns_read(&self->columns, i, records, row).text;
        const bool is_equal = span_equals(span_trim(found), span_trim(value_of(self, i)));
        each->is_met = false;
        self->values[each->first_alike].is_met |= is_equal;
        each->is_seen |= is_equal;
        if (!each->is_seen)
            keep_if_near(each, value_of(self, i), found);
    }
    for (size_t i = 0; i < count; i++)
        if (!self->values[self->values[i].first_alike].is_met)
            return false;
    self->taken++;
    return true;
}

/* Values that are not near at all are shown only if none is. */
static bool refuse_unseen(const feature_choice *self, size_t pair, problem *why)
{
    const struct wanted_value *wanted = &self->values[pair];
    const bool has_near = wanted->nearest_count > 0 && wanted->nearest[0].distance != SIZE_MAX;
    problem_set(why, self->where->where, "no feature of the region has %s equal to %s; %s",
                quoted(csv_field(&self->columns.names, pair)).text,
                quoted(value_of(self, pair)).text,
                has_near                    ? "did you mean "
                : wanted->nearest_count > 0 ? "give one of its values, such as "
                                            : "it is empty in them all");
    for (size_t i = 0; i < wanted->nearest_count; i++)
        if (!has_near || wanted->nearest[i].distance != SIZE_MAX)
            buffer_printf(&why->text, "%s%s", i > 0 ? " or " : "", wanted->nearest[i].text.text);
    buffer_add(&why->text, (span){"?", has_near});
    return false;
}

/* After the last row: fails if no row has one of the values, or none was picked. */
static bool feature_choice_check(const feature_choice *self, const csv_record *header, problem *why)
{
    const size_t count = self->columns.names.count;
    for (size_t i = 0; i < count; i++)
        if (!feature_columns_check(&self->columns, i, header, self->where, why))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!self->values[i].is_seen)
            return refuse_unseen(self, i, why);
    return count == 0 || self->taken > 0 ||
           fail(why, self->where->where,
                "no one feature of the region has a value of where for every name; leave one of "
                "the names out");
}

static void feature_choice_free(feature_choice *self)
{
    feature_columns_free(&self->columns);
    free(self->values);
}

typedef struct {
    region *into;
    const region_request *request;
    const delivery *asker;
    schema columns;
    feature_choice choice;
    feature_columns properties;
    uint64_t missing;
    bool is_of_shapes;
} region_loader;

/* Properties are what a row has beside its place. A list of cells has nothing else to tell. */
static void want_all_properties(region_loader *self, const table_input *input)
{
    const binding *bound = &input->head.binding;
    const bool is_degrees = input->plan.from->is_degrees;
    const bool wants_place = binding_column_count(bound) == input->head.column_count && !is_degrees;
    const key_set placing = is_degrees ? PLACE_KEYS : bound->keys;
    for (uint32_t column = 0; column < self->columns.names.count; column++)
        if (wants_place || (binding_keys_at(bound, column) & placing) == 0)
            feature_columns_add_at(&self->properties, csv_field(&self->columns.names, column),
                                   column);
}

static void choose_columns(region_loader *self, const table_input *input)
{
    const setting *named = self->request->properties;
    self->is_of_shapes = input->plan.from == &shape_notation;
    self->into->properties.is_among_semicolons = input->plan.rules.dot_groups;
    table_name_columns(input, &self->columns);
    feature_choice_begin(&self->choice, self->request->where, &self->columns.names);
    for (size_t i = 0; named && i < named->count; i++)
        feature_columns_add(&self->properties, buffer_span(&named->items[i]), &self->columns.names);
    if (self->request->with_properties && !named)
        want_all_properties(self, input);
}

static void take_property(region_loader *self, batch *rows, size_t row, size_t which, field value)
{
    if (self->asker->job->writer->needs_utf8 && !utf8_is_valid(value.text))
        REFUSE_ROW(rows, row, NO_KEY, "the text %s " NOT_UTF8_COMPLAINT, quoted(value.text).text);
    if (value.kind != FIELD_NULL)
        properties_set(&self->into->properties, self->into->feature_count - 1, which, value);
}

/* A row has few of the keys that come after the header, so only its own are gone through. */
static void take_properties(region_loader *self, record_block *records, batch *rows, size_t row)
{
    feature_columns *columns = &self->properties;
    for (size_t i = 0; i < feature_columns_chosen(columns); i++)
        take_property(self, rows, row, i, feature_columns_read(columns, i, records, row));
    const late_field *late = NULL;
    const size_t count = self->request->properties ? 0 : records_late_fields(records, row, &late);
    for (size_t i = 0; i < count; i++)
        take_property(self, rows, row, feature_columns_add_late(columns, late[i].name),
                      late[i].value);
}

/* False if it is bad or missing. */
static bool add_feature(region *into, batch *rows, size_t row)
{
    const notation *from = rows->plan->from;
    if (from == &shape_notation) {
        const shape *found = batch_read_shape(rows, row);
        if (found)
            region_add_shape(into, found);
        return found != NULL;
    }
    if (from == &degrees_box_notation)
        region_add_box(into, batch_bounds(rows, row));
    else if (from->is_degrees)
        region_add_point(into, rows->points.lon[row], rows->points.lat[row]);
    else
        region_add_cell(into, cell_at(&rows->cells, row));
    return true;
}

/* `start` is where the records' chunk starts. */
static bool take_rows(region_loader *self, record_block *records, batch *rows, location start,
                      problem *why)
{
    start.line += records->first_line;
    for (size_t row = 0; row < rows->count; row++) {
        if (rows->states[row] != ROW_ERROR && feature_choice_takes(&self->choice, records, row)) {
            if (row_is_good(rows, row) && add_feature(self->into, rows, row) &&
                self->request->with_properties)
                take_properties(self, records, rows, row);
            self->missing += rows->states[row] == ROW_MISSING;
        }
        if (rows->states[row] == ROW_ERROR)
            return fail(
                why, ((location){start.file, start.line + records->reader->row_line(records, row)}),
                "%.*s", (int)batch_message(rows, row).size, batch_message(rows, row).data);
    }
    return !problem_is_set(&records->failure) ||
           fail(why, ((location){start.file, start.line + records->failure.line}), "%s",
                buffer_string(&records->failure.text));
}

static void read_table(region_loader *self, table_input *input, problem *why)
{
    table_source *from = &input->source;
    location start = {from->stream.source.name, input->head.first_row_line};
    input_chunk chunk = {0};
    record_block records = {.explains = true};
    batch *rows = batch_new(from->kernel);
    batch_use_plan(rows, &input->plan);
    choose_columns(self, input);
    bool ok = true;
    for (; ok && (ok = from->reader->cut(from, &chunk, why)) && chunk.text.size > 0;
         start.line += records.first_line) {
        for (records_begin(&records, from, &chunk); ok && records_next(&records);) {
            binding_fill_batch(&input->head.binding, &records, rows);
            table_evaluate(input, &records, rows);
            ok = take_rows(self, &records, rows, start, why);
        }
    }
    if (ok)
        table_check_end(input, &rows->quadkeys, false, why);
    batch_free(rows);
    records_free(&records);
    input_chunk_free(&chunk);
}

/* A shape comes first, as a table of them may also have a centre or a tile for each. */
static void list_notations(const notation *list[MAX_CELL_NOTATIONS + 3])
{
    *list++ = &shape_notation;
    *list++ = &degrees_box_notation;
    for (const notation *const *each = cell_notations; *each; each++)
        if (*each != &point_shape_notation)
            *list++ = *each;
    *list = NULL;
}

static const char *noun_of(const region_loader *self)
{
    return setting_describe(self->request->file->id).name;
}

/* Whether the advice has a flag that is only for the job's own table. */
static bool has_flag_of_table(const char *advice, bool has_region_from)
{
    static const char *const own[] = {"--wrap", "--no-wrap", "--no-pad", "--region-from"};
    for (const char *flag = advice; (flag = strstr(flag, "--")); flag += 2) {
        bool is_own = false;
        for (size_t i = 0; i < COUNT_OF(own) - !has_region_from; i++)
            is_own |= span_starts_with(span_of(flag), span_of(own[i]));
        if (!is_own && flag[2] >= 'a' && flag > advice && span_has(SPAN("( "), flag[-1]))
            return true;
    }
    return false;
}

/* A message is a complaint and then advice. Advice that the region cannot take is for a run of
 * convert, so that command goes before it. */
static void pass_on_failure(const region_loader *self, problem *wrong)
{
    const setting *named = self->request->file;
    const char *text = buffer_string(&wrong->text), *advice = strstr(text, "; ");
    problem *why = self->asker->why;
    if (span_starts_with(span_of(text), SPAN("the table is empty"))) {
        problem_set(why, problem_location(wrong),
                    "the %s's file is empty; if it is meant to have no cells, give it a header "
                    "line, such as tile",
                    noun_of(self));
        return;
    }
    if (!advice || self->is_of_shapes || !has_flag_of_table(advice, named->id == SET_REGION)) {
        problem_set(why, problem_location(wrong), "in the %s, %s", noun_of(self), text);
        return;
    }
    problem_set(why, problem_location(wrong),
                "in the %s, %.*s; convert it first (quadbatch convert %s --to tile --keep '' -o "
                "cells.csv), and in that run %s",
                noun_of(self), (int)(advice - text), text, named->items[0].data,
                strstr(advice, "--region-from") ? "choose with from (--from)" : advice + 2);
}

static bool read_rows(region_loader *self)
{
    const notation *notations[MAX_CELL_NOTATIONS + 3];
    list_notations(notations);
    const setting *named = self->request->from;
    const notation *from = named ? notation_find(notations, setting_text(named)) : NULL;
    if (named && (!from || !from->read))
        return fail(self->asker->why, named->where,
                    "region_from %s is not a notation that a region can have; %s",
                    quoted(setting_text(named)).text,
                    notation_advice(notations, setting_text(named), true).text);
    const input_kind places = {"shape or cell", notations, KEY_SHAPE, .is_region = true,
                               .preferred = from ? NULL : &shape_notation};
    const operation reading = {.name = "a region",
                               .keys = KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_SNAP),
                               .reads = &places,
                               .depth_use = DEPTH_NOT_FOR_DEGREES,
                               .needs_table = true,
                               .map = map_unchanged};
    table_input input = {.step = {.op = &reading,
                                  .from = from,
                                  .settings[KEY_PAD] = self->request->pad,
                                  .table = {.header = true, .may_lack_header = true}},
                         .extras = &(plan_extras){0},
                         .inputs = self->request->file,
                         .options = &self->asker->options,
                         .files = self->asker->files};
    if (self->request->wrap)
        key_texts_set(&input.step.values, KEY_WRAP, setting_text(self->request->wrap));
    key_texts_set(&input.step.values, KEY_SNAP, SPAN("false")); /* the region snaps itself */
    problem wrong = {0};
    if (table_open_next(&input, &wrong))
        read_table(self, &input, &wrong);
    if (problem_is_set(&wrong))
        pass_on_failure(self, &wrong);
    problem_free(&wrong);
    table_input_free(&input);
    return !problem_is_set(self->asker->why);
}

static void warn(const region_loader *self)
{
    const observer *to = self->asker->options.observer;
    const location where = {source_name(self->request->file->items[0].data), 0};
    if (self->missing > 0)
        observer_tell(to, NOTICE_WARNING, where, "the %s leaves out %s with no shape or cell",
                      noun_of(self), counted(self->missing, "row").text);
    else if (self->into->feature_count == 0)
        observer_tell(to, NOTICE_WARNING, where, "the %s is empty", noun_of(self));
}

bool region_read_file(region *into, const region_request *request, const delivery *asker)
{
    region_loader self = {.into = into, .request = request, .asker = asker};
    bool ok =
        read_rows(&self) && feature_choice_check(&self.choice, &self.columns.names, asker->why);
    for (size_t i = 0; ok && request->properties && i < request->properties->count; i++)
        ok = feature_columns_check(&self.properties, i, &self.columns.names, request->properties,
                                   asker->why);
    if (ok)
        warn(&self);
    into->properties.names = self.properties.names;
    self.properties.names = (csv_record){0};
    feature_columns_free(&self.properties);
    feature_choice_free(&self.choice);
    schema_free(&self.columns);
    return ok;
}
