/* A region's file is a table like any other, so it is read as a step's would be. Each row is added
 * to the region, in order and on one thread. */
#include "table/region_file.h"

#include "io/path.h"
#include "notation/row_area.h"
#include "table/feature_choice.h"
#include "table/table.h"
#include "text/utf8.h"

#include <unistd.h>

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
    for (uint32_t column = 0; column < self->columns.names.count; column++) {
        bool is_place = false;
        key_set left = is_degrees ? bound->keys & PLACE_KEYS : bound->keys;
        for (key each; take_key(&left, &each);)
            is_place |= bound->columns[each] == column;
        if (!is_place || wants_place)
            feature_columns_add_at(&self->properties, csv_field(&self->columns.names, column),
                                   column);
    }
}

static void choose_columns(region_loader *self, const table_input *input)
{
    const setting *named = self->request->properties;
    self->is_of_shapes = input->plan.from == &shape_notation;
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
    const size_t count = self->request->properties ? 0 : feature_read_late(records, row, &late);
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
        table_check_end(input, &rows->quadkeys, why);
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

static void give_value(struct step *to, key which, span text)
{
    to->values.given |= KEY_BIT(which);
    to->values.text[which] = text;
}

static const char *noun_of(const region_loader *self)
{
    return setting_describe(self->request->file->id).name;
}

/* A table's messages advise the flags of the job's own table, so a region's end with how to apply
 * them. No flag helps a file that is not there, and a bad shape asks only for those that apply. */
static void pass_on_failure(const region_loader *self, problem *wrong)
{
    const setting *named = self->request->file;
    problem *why = self->asker->why;
    file_identity file =
        file_identify(files_readable_path(self->asker->files, named->items[0].data), STDIN_FILENO);
    problem_set(why, problem_location(wrong), "in the %s, %s", noun_of(self),
                buffer_string(&wrong->text));
    if (file.exists && !self->is_of_shapes)
        buffer_printf(&why->text,
                      ". The %s takes %sonly --wrap, --snap and --no-pad. To use other flags, "
                      "convert it first: quadbatch convert FILE FLAGS --to tile --keep '' -o "
                      "cells.csv; or give it a header such as wkt, lon,lat or depth,row,col",
                      noun_of(self),
                      named->id == SET_REGION
                          ? "region_from (--region-from) in place of from, and besides "
                          : "");
    file_identity_free(&file);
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
        give_value(&input.step, KEY_WRAP, setting_text(self->request->wrap));
    give_value(&input.step, KEY_SNAP, SPAN("false")); /* the region snaps itself */
    problem wrong = {0};
    if (table_open_next(&input, &wrong))
        read_table(self, &input, &wrong);
    if (problem_is_set(&wrong))
        pass_on_failure(self, &wrong);
    problem_free(&wrong);
    table_input_free(&input);
    return !problem_is_set(self->asker->why);
}

static bool check_properties(const region_loader *self)
{
    const setting *named = self->request->properties;
    for (size_t i = 0; named && i < named->count; i++)
        if (!feature_columns_check(&self->properties, i, &self->columns.names, named,
                                   self->asker->why))
            return false;
    return true;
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
    const bool ok = read_rows(&self) &&
                    feature_choice_check(&self.choice, &self.columns.names, asker->why) &&
                    check_properties(&self);
    if (ok)
        warn(&self);
    into->properties.names = self.properties.names;
    self.properties.names = (csv_record){0};
    feature_columns_free(&self.properties);
    feature_choice_free(&self.choice);
    schema_free(&self.columns);
    return ok;
}
