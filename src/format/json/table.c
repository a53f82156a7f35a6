/* The header is the keys of the first good record. A copy of the framer looks ahead for that, so
 * that the workers still read every record, the broken ones before it too. */
#include "format/json/table.h"

#include "format/json/features.h"
#include "format/json/framed.h"
#include "format/json/records.h"
#include "text/memory.h"

enum { HEADER_RECORDS = 50 };

const char job_file_complaint[] =
    "this looks like a job file, not a table; run it with no operation: quadbatch FILE";

typedef struct {
    table_source *from;
    json_head *head;
    json_members members;
    size_t tried;
    bool is_found;
    problem first_fault; /* of a record that was passed over */
} header_search;

static location place_of(const header_search *self, size_t offset)
{
    const csv_stream *stream = &self->from->stream;
    return (location){stream->source.name,
                      1 + span_count_line_ends((span){stream->pending.data, offset})};
}

static phrase advice_for(const json_members *members)
{
    static const char *const job_keys[] = {"input", "queries", "jobs"};
    for (size_t i = 0; i < COUNT_OF(job_keys); i++)
        if (json_members_find(members, span_of(job_keys[i])))
            return phrase_of("%s", job_file_complaint);
    for (size_t i = 0; i < members->count; i++) {
        const json_member *each = &members->items[i];
        if (each->type == JSON_ARRAY_START &&
            each->text.data[json_skip_space(each->text, 1)] == '{')
            return phrase_of("if the rows are inside %s, take them out first: jq -c '.KEY[]'",
                             quoted(each->name).text);
    }
    return (phrase){""};
}

static bool take_keys(header_search *self, problem *why)
{
    json_columns distinct = {0};
    const json_members *members = &self->members;
    /* Two are kept free for hidden columns. */
    if (members->count > MAX_COLUMNS - 2)
        return fail(why, NOWHERE,
                    "the object has more than 65,534 keys; check that this is a table");
    for (size_t i = 0; i < members->count; i++)
        if (json_columns_add(&distinct, members->items[i].name))
            csv_record_add(&self->head->names, members->items[i].name);
    json_columns_free(&distinct);
    return true;
}

static bool take_feature_names(header_search *self, span record, problem *why)
{
    feature_parts parts;
    if (!feature_take_apart(record, &self->members, &parts, why))
        return false;
    json_members_read(&self->members, parts.properties.size > 0 ? parts.properties : SPAN("{}"));
    if (!take_keys(self, why))
        return false;
    if (parts.id && !json_members_find(&self->members, SPAN("id"))) {
        csv_record_add(&self->head->names, SPAN("id"));
        self->from->hidden_count++;
    }
    return true;
}

static bool take_names(header_search *self, span record, problem *why)
{
    const json_members *members = &self->members;
    if (self->from->reader == &geojson_reader)
        return take_feature_names(self, record, why);
    if (members->type == JSON_OBJECT_START) {
        self->head->advice = advice_for(members);
        return take_keys(self, why);
    }
    if (members->type != JSON_ARRAY_START || members->count != TILE_ARRAY_SIZE)
        return fail(
            why, NOWHERE,
            "%s is neither an object nor a tile's [x, y, z]; write a row as {\"key\": value, ...}",
            quoted(record).text);
    self->head->has_tile_arrays = true;
    for (size_t i = 0; i < TILE_ARRAY_SIZE; i++)
        csv_record_add(&self->head->names, (span){&"xyz"[i], 1});
    return true;
}

/* JSON Lines needs no framer, and so is the faster to cut. */
static void choose_reader(table_source *from, json_mark mark)
{
    const char *after = from->stream.pending.data + mark.place.start + mark.place.size;
    after += strspn(after, " \t\x1e");
    const bool has_own_line = mark.kind == MARK_LINE && *after != '{' && *after != '[';
    if (from->reader != &geojson_reader)
        from->reader = has_own_line ? &jsonl_reader : &json_reader;
}

/* False if the table cannot be read. */
static bool try_record(header_search *self, json_mark mark, problem *why)
{
    const span record = buffer_part(&self->from->stream.pending, mark.place);
    const json_outcome outcome = json_members_read(&self->members, record);
    problem fault = {0};
    self->tried++;
    if (outcome.status != JSON_OK) {
        const bool is_fatal = json_fault_ends_table(outcome.status, mark.kind);
        problem_set(is_fatal ? why : &self->first_fault,
                    place_of(self, mark.place.start + outcome.offset), "%s",
                    json_describe_fault(record, outcome).text);
        return !is_fatal;
    }
    const location where = place_of(self, mark.place.start);
    self->is_found = take_names(self, record, &fault);
    self->head->line = where.line;
    if (self->is_found)
        choose_reader(self->from, mark);
    else
        problem_set(&self->first_fault, where, "%s", buffer_string(&fault.text));
    problem_free(&fault);
    return true;
}

static bool is_searching(const header_search *self)
{
    return !self->is_found && self->tried < HEADER_RECORDS;
}

static bool find_header(header_search *self, json_framer framer, problem *why)
{
    csv_stream *stream = &self->from->stream;
    const size_t limit = json_record_limit(&framer);
    buffer marks = {0};
    bool ok = true;
    buffer_string(&stream->pending);
    for (size_t start = 0; ok; marks.size = 0) {
        const size_t taken = json_frame(&framer, span_from(buffer_span(&stream->pending), start),
                                        stream->source.at_end, &marks);
        for (size_t i = 0; ok && is_searching(self) && i < marks.size / sizeof(json_mark); i++) {
            json_mark mark = ((const json_mark *)(void *)marks.data)[i];
            mark.place.start += (uint32_t)start;
            ok = mark.kind == MARK_FAULT
                     ? fail(why, place_of(self, mark.place.start), "%s", framer.fault.text)
                     : try_record(self, mark, why);
        }
        start += taken;
        if (!ok || !is_searching(self) || stream->source.at_end)
            break;
        ok = start <= limit
                 ? json_read_more(&stream->source, &stream->pending, start + limit, why)
                 : fail(why, place_of(self, 0),
                        "there is no row in the first %zu MiB; check that this is a table",
                        limit >> 20);
    }
    buffer_free(&marks);
    return ok;
}

bool json_table_open(table_source *from, json_head *head, problem *why)
{
    json_table *table = allocate(1, sizeof *table);
    header_search search = {.from = from, .head = head};
    *head = (json_head){.line = 1};
    from->cutter = table;
    from->hidden_count = 0;
    table->uses_flat_scanner = true;
    table->framer.has_features = from->reader == &geojson_reader;
    bool ok = json_parser_load("reading JSON", (location){from->stream.source.name, 0}, why) &&
              find_header(&search, table->framer, why);
    if (ok && !search.is_found) {
        head->has_no_rows = ok = search.tried == 0;
        problem_pass_on(&search.first_fault, why);
    }
    if (table->framer.has_features) {
        csv_record_add(&head->names, SPAN("shape"));
        from->hidden_count++;
    }
    table->has_tile_arrays = head->has_tile_arrays;
    json_table_set_columns(from, &head->names, from->hidden_count);
    problem_free(&search.first_fault);
    json_members_free(&search.members);
    return ok;
}

void json_table_set_columns(table_source *from, const csv_record *names, size_t hidden_count)
{
    json_table *table = from->cutter;
    json_columns_free(&table->columns);
    for (size_t i = 0; i < names->count - hidden_count; i++)
        json_columns_add(&table->columns, csv_field(names, i));
    table->has_feature_id = hidden_count > 1;
    from->column_count = names->count;
    from->hidden_count = hidden_count;
}
