/* CSV may start with a bracket too: in a title, a column's name, or a field that holds JSON. That
 * is decided without the parser, so that a build which lacks it still reads such tables.
 *
 * The first columns are the keys of the first good record. A copy of the framer looks ahead for
 * that, so that the workers still read every record, the broken ones before it too. */
#include "format/json/table.h"

#include "core/bits.h"
#include "format/json/features.h"
#include "io/pipeline.h"
#include "text/memory.h"

#include <stdlib.h>

/* Two columns are kept free for a feature's id and geometry. */
enum { HEADER_RECORDS = 50, MOST_KEYS = MAX_COLUMNS - 2 };

const char job_file_complaint[] =
    "this looks like a job file, not a table; run it with no operation: quadbatch FILE";

enum { LOOK_AHEAD = 64 << 10 };

static span skip_to_value(span text)
{
    return span_from(text, json_skip_gap(text, 0));
}

static bool starts_with_bracket(span text)
{
    return text.size > 0 && (text.data[0] == '{' || text.data[0] == '[');
}

static span first_line(span text)
{
    return (span){text.data, strcspn(text.data, "\r\n")};
}

/* Whether the text has its first line and, if that has just a bracket, the next token. */
static bool is_enough(span text)
{
    return first_line(text).size < text.size &&
           (!starts_with_bracket(text) || json_skip_space(text, 1) < text.size);
}

/* Files that are made for a web map start as in: var areas = { */
static bool opens_as_javascript(span text)
{
    static const char *const words[] = {"var ", "let ", "const ", "export "};
    const size_t name_end = strcspn(text.data, "=,;\t\r\n");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_starts_with(text, span_of(words[i])) && text.data[name_end] == '=')
            return starts_with_bracket(skip_to_value(span_from(text, name_end + 1)));
    return false;
}

static bool opens_as_json(span text)
{
    if (!starts_with_bracket(text))
        return false;
    const span inside = span_from(text, json_skip_space(text, 1));
    if (inside.size == 0)
        return true;
    /* Python prints single quotes, and the parser has the better message for that. */
    if (text.data[0] == '{')
        return span_has(SPAN("\"'}"), inside.data[0]);
    const size_t number_size = strspn(inside.data, "-.0123456789");
    return span_has(SPAN("{[]\""), inside.data[0]) ||
           (number_size > 0 && inside.data[json_skip_space(inside, number_size)] == ',');
}

/* Whether more fields follow the first value on its line. */
static bool goes_on_as_csv(span text)
{
    const size_t size = json_bracketed_size(text);
    const span rest_of_line = span_trim(first_line(span_from(text, size)));
    return size > 0 && rest_of_line.size > 0 && !starts_with_bracket(skip_to_value(rest_of_line)) &&
           !span_equals(rest_of_line, SPAN(",")) && span_has(SPAN(",;|\t "), text.data[size]);
}

/* Moves `at` to the next line that is not blank, and reads enough to tell what that is. */
static bool read_line_at(csv_stream *stream, size_t *at, problem *why)
{
    for (;;) {
        buffer_string(&stream->pending);
        *at = json_skip_gap(buffer_span(&stream->pending), *at);
        if (is_enough(span_from(buffer_span(&stream->pending), *at)) || stream->source.at_end ||
            stream->pending.size > MAX_RECORD_SIZE || (stream->pending.size >= *at + LOOK_AHEAD))
            return true;
        if (!json_read_more(&stream->source, &stream->pending, MAX_RECORD_SIZE, why))
            return false;
    }
}

bool json_table_is_title(table_source *from)
{
    enum { CSV_LINES = 2 };
    const buffer *pending = &from->stream.pending;
    size_t at = json_skip_gap(buffer_span(pending), 0);
    span line = span_trim(first_line(span_from(buffer_span(pending), at)));
    bool is_title = json_bracketed_size(line) == line.size;
    problem ignored = {0}; /* the next read meets it again */
    for (int i = 0; is_title && i < CSV_LINES; i++) {
        at += line.size;
        is_title = read_line_at(&from->stream, &at, &ignored);
        line = first_line(span_from(buffer_span(pending), at));
        is_title = is_title && line.size > 0 && !starts_with_bracket(line);
    }
    problem_free(&ignored);
    return is_title;
}

typedef enum { KEY_OTHER, KEY_IS_TYPE, KEY_IS_FEATURES, KEY_IS_JOB_LIST } telling_key;

/* What the first record's members show. */
typedef struct {
    unsigned member_depth; /* 2 within an array */
    telling_key key;
    bool has_feature_type, has_geometry_type, has_geometry, has_coordinates;
    bool has_lon, has_lat;
    bool is_geojson, is_job_file;
    const char *start;
} first_record;

static void note_key(first_record *self, span name)
{
    const bool is_outermost = self->member_depth == 1;
    const bool is_job_list = span_equals(name, SPAN("queries")) || span_equals(name, SPAN("jobs"));
    self->key = span_equals(name, SPAN("type"))       ? KEY_IS_TYPE
                : span_equals(name, SPAN("features")) ? KEY_IS_FEATURES
                : is_outermost && is_job_list         ? KEY_IS_JOB_LIST
                                                      : KEY_OTHER;
    self->has_lon |= span_is_among(name, "lon lng longitude");
    self->has_lat |= span_is_among(name, "lat latitude");
    self->has_geometry |= span_equals(name, SPAN("geometry"));
    self->has_coordinates |=
        span_equals(name, SPAN("coordinates")) || span_equals(name, SPAN("geometries"));
}

/* Members come in any order, so a collection may have to be recognised by its features, before its
 * type has come. */
static bool note_event(void *context, const json_event *event)
{
    first_record *self = context;
    if (event->depth == 0 && event->type == JSON_ARRAY_START)
        self->member_depth = 2;
    if (event->depth == self->member_depth && event->type == JSON_KEY) {
        note_key(self, event->text);
    } else if (event->depth == self->member_depth && self->key == KEY_IS_TYPE) {
        self->is_geojson |= span_is(event->text, "FeatureCollection");
        self->has_feature_type = span_is(event->text, "Feature");
        self->has_geometry_type = is_geometry_type(event->text);
    } else if (event->depth == self->member_depth + 2 && event->type == JSON_KEY) {
        self->is_geojson |=
            self->key == KEY_IS_FEATURES && span_equals(event->text, SPAN("geometry"));
        self->is_job_file |= self->key == KEY_IS_JOB_LIST;
    }
    self->is_geojson |= (self->has_feature_type && self->has_geometry) ||
                        (self->has_geometry_type && self->has_coordinates);
    const bool ends_record = event->depth + 1 == self->member_depth &&
                             (event->type == JSON_OBJECT_END || event->type == JSON_ARRAY_END);
    /* A collection's rows must not wait for its end, and no row has its lon and lat far down. */
    const bool has_seen_enough =
        (self->is_geojson && self->key == KEY_IS_FEATURES && event->type != JSON_KEY) ||
        ((self->is_geojson || self->is_job_file) && event->source.data - self->start > LOOK_AHEAD);
    return !ends_record && !has_seen_enough;
}

/* If a line is broken before it shows whether it is GeoJSON, the next line is tried. */
static bool look_at_first_record(csv_stream *stream, first_record *found, problem *why)
{
    for (size_t at = 0, tried = 0;;) {
        at = json_skip_gap(buffer_span(&stream->pending), at);
        const span text = span_from(buffer_span(&stream->pending), at);
        *found = (first_record){.member_depth = 1, .start = text.data};
        const json_status status = json_parse_first(text, note_event, found).status;
        const bool has_ended = status != JSON_CUT_SHORT || stream->source.at_end;
        if (has_ended && (status == JSON_MALFORMED || status == JSON_CUT_SHORT) &&
            !found->is_geojson && !found->is_job_file && text.data[0] == '{' &&
            ++tried < HEADER_RECORDS) {
            at += json_line_size(text);
            if (!read_line_at(stream, &at, why))
                return false;
            if (stream->pending.data[at] == '{')
                continue;
        }
        if (has_ended)
            return true;
        if (stream->pending.size > MAX_RECORD_SIZE) {
            /* Only a feature may be this long, and its type may be yet to come. */
            found->is_geojson = found->has_geometry || found->has_coordinates;
            return true;
        }
        if (!json_read_more(&stream->source, &stream->pending, MAX_RECORD_SIZE, why))
            return false;
    }
}

bool json_table_recognise(table_source *from, problem *why)
{
    csv_stream *stream = &from->stream;
    const location file = {stream->source.name, 0};
    size_t at = 0;
    if (!read_line_at(stream, &at, why))
        return false;
    const span text = span_from(buffer_span(&stream->pending), at);
    if (opens_as_javascript(text))
        return fail(
            why, file,
            "this is JSON or GeoJSON inside JavaScript; take it out first: sed '1s/^[^=]*=//; "
            "$s/;[[:space:]]*$//' FILE | quadbatch ...");
    if (!opens_as_json(text) || goes_on_as_csv(text))
        return true;
    first_record found;
    problem no_parser = {0};
    if (!json_parser_load("reading JSON", file, &no_parser)) {
        if (json_table_is_title(from))
            problem_free(&no_parser);
        problem_pass_on(&no_parser, why);
        return !problem_is_set(why);
    }
    if (!look_at_first_record(stream, &found, why))
        return false;
    const bool is_row = found.has_lon && found.has_lat;
    from->reader = found.is_geojson && !is_row ? &geojson_reader : &json_reader;
    return !found.is_job_file || is_row || json_table_is_title(from) ||
           fail(why, file, "%s; if it is a table, set input_format (--input-format json)",
                job_file_complaint);
}

typedef struct {
    table_source *from;
    table_schema *found;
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
    const json_members *members = &self->members;
    if (members->count > MOST_KEYS)
        return fail(why, NOWHERE,
                    "the object has more than 65,534 keys; check that this is a table");
    name_index index = {0};
    for (size_t i = 0; i < members->count; i++)
        if (name_index_find_exact(&index, members->items[i].name) == NO_COLUMN) {
            name_index_add(&index, members->items[i].name);
            csv_record_add(&self->found->names, members->items[i].name);
            csv_record_add(&self->found->first_row, members->items[i].text);
        }
    name_index_free(&index);
    return true;
}

static bool take_feature_names(header_search *self, span record, problem *why)
{
    feature_parts parts;
    if (!feature_take_apart(record, &self->members, &parts, why))
        return false;
    json_members_read(&self->members, parts.geometry.data ? parts.geometry : SPAN("{}"));
    const json_member *type = json_members_find(&self->members, SPAN("type"));
    self->found->starts_with_area = type && !span_is(type->text, "Point");
    json_members_read(&self->members, parts.properties.data ? parts.properties : SPAN("{}"));
    if (!take_keys(self, why))
        return false;
    if (parts.id)
        csv_record_add(&self->found->names, feature_id_name(&self->members));
    return true;
}

static bool take_names(header_search *self, span record, problem *why)
{
    const json_members *members = &self->members;
    if (self->from->reader == &geojson_reader)
        return take_feature_names(self, record, why);
    if (members->type == JSON_OBJECT_START) {
        self->found->advice = advice_for(members);
        return take_keys(self, why);
    }
    if (members->type != JSON_ARRAY_START || members->count != TILE_ARRAY_SIZE)
        return fail(
            why, NOWHERE,
            "%s is neither an object nor a tile's [x, y, z]; write a row as {\"key\": value, ...}",
            quoted(record).text);
    self->found->form = ROWS_TILES;
    for (size_t i = 0; i < TILE_ARRAY_SIZE; i++)
        csv_record_add(&self->found->names, (span){&"xyz"[i], 1});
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
    self->found->line = where.line;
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

static bool open_table(table_source *from, table_schema *found, problem *why)
{
    json_table *table = allocate(1, sizeof *table);
    header_search search = {.from = from, .found = found};
    from->cutter = table;
    table->uses_flat_scanner = true;
    table->framer.has_features = from->reader == &geojson_reader;
    found->line = 1;
    found->form = table->framer.has_features ? ROWS_FEATURES : ROWS_NAMED;
    bool ok = json_parser_load("reading JSON", (location){from->stream.source.name, 0}, why) &&
              find_header(&search, table->framer, why);
    if (ok && !search.is_found) {
        found->has_no_rows = ok = search.tried == 0;
        problem_pass_on(&search.first_fault, why);
    }
    /* The lines of an empty array are not blank rows. */
    if (found->has_no_rows)
        from->stream.pending.size = 0;
    table->form = found->form;
    table->has_lines = from->reader == &jsonl_reader;
    problem_free(&search.first_fault);
    json_members_free(&search.members);
    return ok;
}

static void close_table(table_source *from)
{
    free(from->cutter);
    from->cutter = NULL;
}

#define JSON_READER(reader_name)                                                                   \
    {                                                                                              \
        .name = (reader_name), .open = open_table, .cut = json_rows_cut, .close = close_table,     \
        .splitter_size = sizeof(json_rows), .split = json_rows_split,                              \
        .free_splitter = json_rows_free, .read_column = json_rows_read_column,                     \
        .read_row = json_rows_read_row, .read_fields = json_rows_read_fields,                      \
        .read_late_fields = json_rows_read_late_fields, .read_feature = json_rows_read_feature,    \
        .row_text = json_rows_text, .row_line = json_rows_line                                     \
    }

const struct reader jsonl_reader = JSON_READER("jsonl"), json_reader = JSON_READER("json"),
                    geojson_reader = JSON_READER("geojson");

void json_table_set_columns(table_source *from, const json_columns *columns)
{
    json_table *table = from->cutter;
    table->columns = columns;
    from->column_count = columns->keys.names.count + (table->form == ROWS_FEATURES);
}

/* The search for late keys. Workers list them, and they get their columns in order, as each chunk
 * is committed. */
typedef struct {
    table_source *from;
    json_columns known; /* what `all` had at the start, since workers must not see it change */
    name_index *all;
    buffer last_rows; /* of uint64_t: for each of those columns, the last row that has filled it */
    uint64_t row;
    problem ignored;
} key_search;

typedef struct {
    key_search *search;
    input_chunk chunk;
    record_block rows;
    struct {
        csv_record names;
        buffer row_ends; /* of size_t */
    } found[PIPELINE_SLOTS];
} key_worker;

static bool cut_chunk(void *worker)
{
    key_worker *self = worker;
    return json_rows_cut(self->search->from, &self->chunk, &self->search->ignored) &&
           self->chunk.text.size > 0;
}

static void list_late_keys(void *worker, unsigned slot, pipeline_turn *turn)
{
    key_worker *self = worker;
    record_block *rows = &self->rows;
    csv_record *names = &self->found[slot].names;
    pipeline_note_chunk_size(turn, self->chunk.text.size);
    for (records_begin(rows, self->search->from, &self->chunk);
         !problem_is_set(&rows->failure) && records_next(rows);) {
        for (size_t row = 0; rows->has_late_fields && row < rows->count; row++) {
            const late_field *late;
            const size_t count = json_rows_read_late_fields(rows, row, &late);
            for (size_t i = 0; i < count; i++)
                csv_record_add(names, late[i].name);
            *(size_t *)buffer_push(&self->found[slot].row_ends, sizeof(size_t)) = names->count;
        }
    }
    problem_free(&rows->failure);
}

/* Marks a column as filled by the present row. Returns false if it already was. */
static bool fill_column(key_search *self, size_t column)
{
    while (self->last_rows.size <= column * sizeof(uint64_t))
        *(uint64_t *)buffer_push(&self->last_rows, sizeof(uint64_t)) = 0;
    uint64_t *last = (uint64_t *)(void *)self->last_rows.data + column;
    const bool was_free = *last != self->row;
    *last = self->row;
    return was_free;
}

/* As when a row is read, a key takes a column in another case only if that is free. */
static void add_row_keys(key_search *self, const csv_record *names, size_t first, size_t end)
{
    const size_t known_count = self->known.keys.names.count;
    bool has_new = false;
    self->row++;
    for (size_t i = first; i < end; i++) {
        const size_t column = name_index_find_exact(self->all, csv_field(names, i));
        has_new |= column == NO_COLUMN || !fill_column(self, column);
    }
    for (size_t i = first; has_new && i < end; i++) {
        const span name = csv_field(names, i);
        const size_t column = name_index_find(self->all, name).column;
        if (name_index_find_exact(self->all, name) == NO_COLUMN &&
            (column == NO_COLUMN || column < known_count || !fill_column(self, column))) {
            name_index_add(self->all, name);
            fill_column(self, self->all->names.count - 1);
        }
    }
}

static bool add_chunk_keys(void *worker, unsigned slot)
{
    key_worker *self = worker;
    buffer *row_ends = &self->found[slot].row_ends;
    const size_t *ends = (const void *)row_ends->data;
    for (size_t row = 0; row < row_ends->size / sizeof *ends; row++)
        add_row_keys(self->search, &self->found[slot].names, row > 0 ? ends[row - 1] : 0,
                     ends[row]);
    csv_record_free(&self->found[slot].names);
    self->found[slot].names = (csv_record){0};
    row_ends->size = 0;
    return self->search->all->names.count <= MOST_KEYS;
}

bool json_table_add_keys(table_source *from, unsigned threads, name_index *all, problem *why)
{
    static const pipeline_calls steps = {cut_chunk, list_late_keys, add_chunk_keys, NULL};
    key_search search = {.from = from, .known.keys = name_index_make(&all->names), .all = all};
    json_table_set_columns(from, &search.known);
    key_worker *workers = allocate(threads, sizeof *workers);
    for (key_worker *each = workers; each < workers + threads; each++)
        each->search = &search;
    pipeline_run(&steps, workers, sizeof *workers, threads);
    for (key_worker *each = workers; each < workers + threads; each++) {
        records_free(&each->rows);
        input_chunk_free(&each->chunk);
        for (size_t slot = 0; slot < PIPELINE_SLOTS; slot++) {
            csv_record_free(&each->found[slot].names);
            buffer_free(&each->found[slot].row_ends);
        }
    }
    free(workers);
    ((json_table *)from->cutter)->columns = NULL;
    name_index_free(&search.known.keys);
    buffer_free(&search.last_rows);
    problem_free(&search.ignored);
    return all->names.count <= MOST_KEYS ||
           fail(why, ((location){from->stream.source.name, 0}),
                "the rows have more than 65,534 different keys; list the columns that you want in "
                "keep (--keep NAME,NAME), or write JSON (--format jsonl)");
}
