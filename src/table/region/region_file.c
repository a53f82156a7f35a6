/* A region's file is a table like any other, so it is read by a small job of its own, whose sink
 * adds each row to the region. Workers split chunks side by side, but take turns at the sink, in
 * order. So the loader and the region belong to the worker whose chunk is the oldest. */
#include "table/region/region_file.h"

#include "io/path.h"
#include "job/setting_values.h"
#include "query/row_area.h"
#include "table/layout.h"
#include "table/region/feature_choice.h"
#include "table/table.h"
#include "text/utf8.h"

#include <unistd.h>

enum { MOST_THREADS = 3 };

typedef struct {
    region *into;
    const region_request *request;
    const delivery *asker;
    csv_record header;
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
    for (uint32_t column = 0; column < self->header.count; column++) {
        bool is_place = false;
        key_set left = is_degrees ? bound->keys & PLACE_KEYS : bound->keys;
        for (key each; take_key(&left, &each);)
            is_place |= bound->columns[each] == column;
        if (!is_place || wants_place)
            feature_columns_add_at(&self->properties, csv_field(&self->header, column), column);
    }
}

static bool begin(table_job *tables)
{
    table_input *input = &tables->input;
    region_loader *self = input->sink_state;
    const setting *named = self->request->properties;
    self->is_of_shapes = input->plan.from == &shape_notation;
    table_name_columns(input, &self->header);
    feature_choice_begin(&self->choice, self->request->where, &self->header);
    for (size_t i = 0; named && i < named->count; i++)
        feature_columns_add(&self->properties, buffer_span(&named->items[i]), &self->header);
    if (self->request->with_properties && !named)
        want_all_properties(self, input);
    return true;
}

static void take_property(region_loader *self, batch *rows, size_t row, size_t which, field value)
{
    if (self->asker->job->writer->needs_utf8 && !utf8_is_valid(value.text))
        REFUSE_ROW(rows, row, NO_KEY, "the text %s " NOT_UTF8_COMPLAINT, quoted(value.text).text);
    if (value.kind != FIELD_NULL)
        properties_set(&self->into->properties, self->into->feature_count - 1, which, value);
}

/* A row has few of the keys that come after the header, so only its own are gone through. */
static void take_properties(region_loader *self, table_worker *worker, size_t row)
{
    feature_columns *columns = &self->properties;
    record_block *records = &worker->records;
    for (size_t i = 0; i < feature_columns_chosen(columns); i++)
        take_property(self, worker->rows, row, i, feature_columns_read(columns, i, records, row));
    const late_field *late = NULL;
    const size_t count = self->request->properties ? 0 : feature_read_late(records, row, &late);
    for (size_t i = 0; i < count; i++)
        take_property(self, worker->rows, row, feature_columns_add_late(columns, late[i].name),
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

static void take(table_worker *worker)
{
    region_loader *self = worker->input->sink_state;
    batch *rows = worker->rows;
    worker->emitter.is_stopped = !pipeline_commit_early(worker->emitter.turn);
    for (size_t row = 0; row < rows->count && !worker->emitter.is_stopped; row++) {
        if (rows->states[row] != ROW_ERROR &&
            feature_choice_takes(&self->choice, &worker->records, row)) {
            if (row_is_good(rows, row) && add_feature(self->into, rows, row) &&
                self->request->with_properties)
                take_properties(self, worker, row);
            self->missing += rows->states[row] == ROW_MISSING;
        }
        if (rows->states[row] == ROW_ERROR)
            row_emitter_emit(
                &worker->emitter,
                &(evaluated_row){.item = row, .rows = rows, .row = row, .is_unwritten = true});
    }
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

static void copy_setting(settings *into, setting_id id, const setting *from)
{
    if (from)
        setting_add(settings_open(into, id, NOWHERE, false), buffer_span(from->items));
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
    static const struct sink sink = {.begin = begin, .take = take};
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
    settings own = {0}, if_used = {0};
    copy_setting(&own, SET_INPUT, self->request->file);
    copy_setting(&own, KEY_WRAP, self->request->wrap);
    /* The region snaps itself. */
    setting_add(settings_open(&own, KEY_SNAP, NOWHERE, false), SPAN("false"));
    copy_setting(&if_used, KEY_PAD, self->request->pad);
    problem wrong = {0};
    struct job job;
    delivery out = {
        .options = self->asker->options, .job = &job, .files = self->asker->files, .why = &wrong};
    out.options.threads = (unsigned)smaller(out.options.threads, MOST_THREADS);
    if (job_prepare(&job, &(job_sources){.flags = &own, .shared = &if_used}, &wrong)) {
        job.op = &reading;
        job.from = from;
        /* With no columns to write, none can be lost and warned of. */
        job.writer = &lines_writer;
        job.on_error = ON_ERROR_STOP;
        table_run(&out, &sink, self);
    }
    if (problem_is_set(&wrong))
        pass_on_failure(self, &wrong);
    problem_free(&wrong);
    delivery_free(&out);
    settings_free(&own);
    settings_free(&if_used);
    return !problem_is_set(self->asker->why);
}

static bool check_properties(const region_loader *self)
{
    const setting *named = self->request->properties;
    for (size_t i = 0; named && i < named->count; i++)
        if (!feature_columns_check(&self->properties, i, &self->header, named, self->asker->why))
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
                    feature_choice_check(&self.choice, &self.header, asker->why) &&
                    check_properties(&self);
    if (ok)
        warn(&self);
    into->properties.names = self.properties.names;
    self.properties.names = (csv_record){0};
    feature_columns_free(&self.properties);
    feature_choice_free(&self.choice);
    csv_record_free(&self.header);
    return ok;
}
