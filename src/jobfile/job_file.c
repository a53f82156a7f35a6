#include "jobfile/job_file.h"

#include "jobfile/json_lines.h"
#include "jobfile/query_parser.h"
#include "jobfile/query_reader.h"
#include "jobfile/setting_reader.h"
#include "jobfile/yaml/events.h"
#include "text/memory.h"

#include <stdlib.h>

/* A chunk, its queries and their report together fit in a core's own cache. */
enum { CHUNK_SIZE = 64 << 10 };

enum { MAX_HELD_QUERIES = 65536, MAX_HELD_SIZE = 16 << 20 };

/* A store that outgrows the small size will likely come near the large, so that is reserved. */
enum { SMALL_STORE = 256 << 10, LARGE_STORE = 16 << 20 };

typedef struct {
    settings settings;
    location where;
    bool has_queries;
    bool was_yielded; /* for a document's top: it, or any job in its list */

    /* Its queries are those in this part of the store, and then any that `rest` has yet to read. */
    const buffer *store;
    size_t held_from, held_to;
    query_reader *rest;
} held_job;

typedef struct {
    size_t queries, size;
} held_amount;

/* A zeroed one has not begun. */
typedef struct {
    bool has_begun, has_job_list;
    held_job top;   /* the only job, or what stands beside `jobs` */
    held_job item;  /* the item of `jobs` that is being read */
    buffer waiting; /* a held_job for each earlier item that has not run */

    /* What the reading is inside of, from the outermost */
    bool is_in_top, is_in_job_list, is_in_item, is_in_queries;
    setting_reader top_reader, item_reader;
    location job_list_place;
    bool has_item;

    /* Lists of queries, packed end to end. Touching new memory costs more than reading the queries
     * does, so no room is left between them. */
    buffer store;
    held_amount in_earlier_lists, in_this_list;
} document;

struct job_file_reader {
    job_file_options options;
    source text;
    events events;
    query_reader queries;
    query_list chunk; /* on its way to the store */

    bool is_past_first_document;
    bool is_one_of_several; /* jobs, documents or job files */
    document document;

    bool has_group, ends_document;
    buffer group; /* of parsed_job */
};

/* Holding queries */

static void store_list(buffer *store, const query_list *list)
{
    if (store->size > SMALL_STORE && store->capacity < LARGE_STORE)
        prefer_huge_pages(buffer_reserve(store, LARGE_STORE), LARGE_STORE);
    query_list_pack(list, store);
}

static bool fill_from_job(void *held, query_list *list, problem *why)
{
    held_job *job = held;
    if (job->held_from == job->held_to)
        return !job->rest || query_reader_fill_or_lend(job->rest, list, why);
    job->held_from = query_list_unpack(list, job->store, job->held_from);
    return true;
}

static uint64_t scan_rest(void *held, query_list *list, uint64_t *numbered)
{
    return query_reader_scan(((const held_job *)held)->rest, list, numbered);
}

/* Yielding jobs */

static held_job *current_job(document *doc)
{
    return doc->is_in_item ? &doc->item : &doc->top;
}

static size_t waiting_count(const document *doc)
{
    return doc->waiting.size / sizeof(held_job);
}

static held_job *waiting_job(const document *doc, size_t i)
{
    return (held_job *)(void *)doc->waiting.data + i;
}

static void add_to_group(job_file_reader *self, held_job *job)
{
    document *doc = &self->document;
    job->store = &doc->store;
    job->was_yielded = doc->top.was_yielded = true;
    *(parsed_job *)buffer_push(&self->group, sizeof(parsed_job)) = (parsed_job){
        .sources = {.flags = self->options.flags,
                    .own = &job->settings,
                    .shared = job == &doc->top ? NULL : &doc->top.settings,
                    .where = job->where,
                    .has_queries = job->has_queries,
                    .is_one_of_several = self->is_one_of_several},
        .feed = {fill_from_job, job, self->text.name, job->rest ? &self->text : NULL, scan_rest}};
}

static void yield_waiting_jobs(job_file_reader *self)
{
    document *doc = &self->document;
    /* Later items are not known yet, so a job that is yielded early counts as one of several. */
    self->is_one_of_several |= doc->is_in_item || waiting_count(doc) > 1;
    self->has_group = true;
    for (size_t i = 0; i < waiting_count(doc); i++)
        add_to_group(self, waiting_job(doc, i));
}

/* Adds the current job to the group, and leaves the rest of its list for its feed to read. */
static void yield_streaming_job(job_file_reader *self)
{
    held_job *job = current_job(&self->document);
    job->rest = &self->queries;
    self->document.is_in_queries = false;
    self->has_group = true;
    add_to_group(self, job);
}

static void free_waiting_jobs(document *doc)
{
    for (size_t i = 0; i < waiting_count(doc); i++)
        settings_free(&waiting_job(doc, i)->settings);
    buffer_free(&doc->waiting);
}

static void clear_document(document *doc)
{
    free_waiting_jobs(doc);
    settings_free(&doc->top.settings);
    settings_free(&doc->item.settings);
    setting_reader_free(&doc->top_reader);
    setting_reader_free(&doc->item_reader);
    buffer_free(&doc->store);
    *doc = (document){0};
}

static void release_group(job_file_reader *self)
{
    document *doc = &self->document;
    held_job *job = current_job(doc);
    if (self->ends_document) {
        clear_document(doc);
    } else {
        free_waiting_jobs(doc);
        buffer_drop(&doc->store, job->held_from);
        job->held_from = 0;
        job->held_to = doc->store.size;
    }
    self->group.size = 0;
    self->has_group = self->ends_document = false;
}

/* Reading a document. Each step reads a little and returns, so that any of them can yield. */

static void begin_queries(job_file_reader *self)
{
    document *doc = &self->document;
    held_job *job = current_job(doc);
    job->has_queries = doc->is_in_queries = true;
    job->held_from = job->held_to = doc->store.size;
    doc->in_this_list = (held_amount){0};
    query_reader_begin(&self->queries, LIST_OF_ITEMS);
    if (self->options.holds_no_queries) {
        yield_waiting_jobs(self);
        yield_streaming_job(self);
    }
}

static bool is_too_much(held_amount amount)
{
    return amount.queries > MAX_HELD_QUERIES || amount.size > MAX_HELD_SIZE;
}

static held_amount held_in_all(const document *doc)
{
    return (held_amount){doc->in_earlier_lists.queries + doc->in_this_list.queries,
                         doc->in_earlier_lists.size + doc->in_this_list.size};
}

/* If the document has too much to hold, its earlier jobs are yielded to make room. If this list
 * alone is too much, its job goes with them. */
static bool hold_more_queries(job_file_reader *self, problem *why)
{
    document *doc = &self->document;
    if (self->queries.has_ended) {
        doc->in_earlier_lists = held_in_all(doc);
        doc->is_in_queries = false;
        return true;
    }
    query_list_clear(&self->chunk);
    if (!query_reader_fill(&self->queries, &self->chunk, why))
        return false;
    store_list(&doc->store, &self->chunk);
    current_job(doc)->held_to = doc->store.size;
    doc->in_this_list.queries += query_count(&self->chunk);
    doc->in_this_list.size += query_list_text_size(&self->chunk);
    if (is_too_much(held_in_all(doc))) {
        doc->in_earlier_lists = (held_amount){0};
        yield_waiting_jobs(self);
    }
    if (is_too_much(doc->in_this_list))
        yield_streaming_job(self);
    return true;
}

static bool begin_list(job_file_reader *self, setting_id part, location where, problem *why)
{
    document *doc = &self->document;
    if (self->events.now.type != EVENT_LIST)
        return events_skip_node(&self->events, why) &&
               fail(why, where, "%s has no list; start each of its items with '- '",
                    part == PART_JOBS ? "jobs" : "queries");
    if (part == PART_JOBS && doc->has_job_list)
        return fail(why, where, "jobs can only be given once, at the top; move these jobs there");
    if (part == PART_JOBS ? doc->top.has_queries : !doc->is_in_item && doc->has_job_list)
        return fail(why, where, "queries is beside jobs; move it into a job");
    if (part == PART_QUERIES) {
        begin_queries(self);
    } else {
        doc->has_job_list = doc->is_in_job_list = true;
        doc->job_list_place = where;
    }
    return true;
}

static bool read_version(const event *value, location where, problem *why)
{
    qb_offset version = {0};
    const bool is_one = parse_integer(value->text, false, &version) == PARSE_OK &&
                        version.magnitude == 1 && !version.negative;
    return is_one ||
           fail(why, where, "version %s is not one that this quadbatch reads; use 1, or upgrade",
                quoted(value->text).text);
}

static void end_job(document *doc)
{
    if (!doc->is_in_item)
        doc->is_in_top = false;
    else if (doc->item.was_yielded)
        settings_free(&doc->item.settings);
    else
        *(held_job *)buffer_push(&doc->waiting, sizeof(held_job)) = doc->item;
    doc->item = (held_job){0};
    doc->is_in_item = false;
}

static bool read_job_pair(job_file_reader *self, problem *why)
{
    document *doc = &self->document;
    held_job *job = current_job(doc);
    setting_reader *pair = doc->is_in_item ? &doc->item_reader : &doc->top_reader;
    if (!setting_reader_next(pair, why)) {
        end_job(doc);
        return !problem_is_set(why);
    }
    if (pair->id == PART_VERSION)
        return read_version(&self->events.now, pair->where, why);
    if (job->was_yielded)
        return fail(why, pair->where,
                    "%s comes after more than 65,536 queries or 16 MiB, which ran as they were "
                    "read; move it up, above the list (PyYAML sorts keys unless it is given "
                    "sort_keys=False)",
                    pair->name.text);
    if (pair->id == PART_QUERIES || pair->id == PART_JOBS)
        return begin_list(self, pair->id, pair->where, why);
    return setting_reader_read_value(pair, &job->settings, why);
}

static bool begin_item(job_file_reader *self, problem *why)
{
    document *doc = &self->document;
    events *from = &self->events;
    if (!events_next(from, why))
        return false;
    const location here = events_place(from, from->now.line);
    if (from->now.type == EVENT_CLOSE) {
        doc->is_in_job_list = false;
        return doc->has_item || fail(why, doc->job_list_place, "jobs is an empty list; add a job");
    }
    if (from->now.type == EVENT_SCALAR && span_has(from->now.text, ':'))
        explain_not_a_job(from, from->now.text, why);
    if (from->now.type != EVENT_MAPPING)
        return events_skip_node(from, why) &&
               fail(why, here, "this item of jobs is not a job; give it queries or input");
    doc->has_item = doc->is_in_item = true;
    doc->item.where = here;
    setting_reader_begin(&doc->item_reader, from);
    return true;
}

static bool end_document(job_file_reader *self, problem *why)
{
    document *doc = &self->document;
    if (!events_find_document(&self->events, why))
        return false;
    self->is_one_of_several |= !job_file_is_all_read(self);
    self->ends_document = true;
    yield_waiting_jobs(self);
    if (!doc->has_job_list && !doc->top.was_yielded)
        add_to_group(self, &doc->top);
    return true;
}

/* No settings can follow a stream of queries, so none of it is held. Its feed leaves the events at
 * the next document's first node, or at the end. */
static bool yield_stream(job_file_reader *self, list_form form, uint64_t line)
{
    self->document.top =
        (held_job){.where = events_place(&self->events, line), .has_queries = true};
    query_reader_begin(&self->queries, form);
    yield_streaming_job(self);
    self->ends_document = true;
    return true;
}

/* With a table from the flags, a mapping of query keys is that table's job. */
static bool may_hold_bare_queries(const job_file_reader *self)
{
    return !settings_get(self->options.flags, SET_INPUT);
}

/* Returning false is an error only if `why` is set. */
static bool starts_stream(job_file_reader *self, problem *why)
{
    mapping_facts found;
    if (self->events.now.type != EVENT_MAPPING || !may_hold_bare_queries(self) ||
        !document_look_ahead(&self->events, &found, why))
        return false;
    found.query_keys |= settings_keys(self->options.flags) & PLACE_KEYS;
    /* A mapping that asks about no cell or box is more likely a job that lacks its queries. */
    return !found.is_surely_job && !found.has_job_setting &&
           (found.query_keys & (PLACE_KEYS | KEY_BIT(KEY_ID) | KEY_BIT(KEY_EXPECT))) != 0;
}

static bool begin_document(job_file_reader *self, problem *why)
{
    document *doc = &self->document;
    events *from = &self->events;
    const bool is_first = !self->is_past_first_document;
    self->is_one_of_several |= !is_first;
    self->is_past_first_document = doc->has_begun = true;
    if (is_first && may_hold_bare_queries(self) && json_lines_detect(&from->input, why))
        return yield_stream(self, LIST_OF_LINES, 1);
    if (is_first && (problem_is_set(why) || !events_find_document(from, why)))
        return false;
    if (from->now.type == EVENT_END)
        return fail(why, events_place(from, 0), "the job file is empty; give it queries or input");
    if (starts_stream(self, why))
        return yield_stream(self, LIST_OF_DOCUMENTS, from->now.line);
    if (from->now.type == EVENT_SCALAR)
        explain_not_a_job(from, from->now.text, why);
    if (problem_is_set(why))
        return false;
    doc->top.where = events_place(from, from->now.line);
    doc->is_in_top = from->now.type == EVENT_MAPPING;
    if (doc->is_in_top)
        setting_reader_begin(&doc->top_reader, from);
    else
        begin_queries(self);
    return true;
}

static bool read_more(job_file_reader *self, problem *why)
{
    const document *doc = &self->document;
    return doc->is_in_queries    ? hold_more_queries(self, why)
           : doc->is_in_item     ? read_job_pair(self, why)
           : doc->is_in_job_list ? begin_item(self, why)
           : doc->is_in_top      ? read_job_pair(self, why)
           : doc->has_begun      ? end_document(self, why)
                                 : begin_document(self, why);
}

job_file_reader *job_file_open(const char *path, const job_file_options *options,
                               const struct kernel *kernel, problem *why)
{
    job_file_reader *self = allocate(1, sizeof *self);
    if (!source_open(&self->text, path, source_name(path), why)) {
        free(self);
        return NULL;
    }
    self->options = *options;
    self->is_one_of_several = options->is_one_of_several;
    events_open(&self->events, &self->text,
                options->chunk_size > 0 ? options->chunk_size : CHUNK_SIZE);
    query_reader_init(&self->queries, &self->events, kernel, options->uses_fast_items);
    return self;
}

bool job_file_next(job_file_reader *self, job_group *group, problem *why)
{
    if (self->has_group)
        release_group(self);
    if (job_file_is_all_read(self))
        return false;
    while (!self->has_group)
        if (!read_more(self, why))
            return false;
    *group = (job_group){.jobs = (const void *)self->group.data,
                         .count = self->group.size / sizeof(parsed_job),
                         .source = &self->text,
                         .ends_document = self->ends_document};
    return true;
}

bool job_file_is_all_read(const job_file_reader *self)
{
    return self->events.now.type == EVENT_END;
}

void job_file_close(job_file_reader *self)
{
    clear_document(&self->document);
    buffer_free(&self->group);
    query_list_free(&self->chunk);
    query_reader_free(&self->queries);
    events_close(&self->events);
    source_close(&self->text);
    free(self);
}
