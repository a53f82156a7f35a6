#include "jobfile/job_file.h"

#include "jobfile/document.h"
#include "jobfile/document_kind.h"
#include "jobfile/json_lines.h"
#include "jobfile/key_advice.h"
#include "jobfile/setting_reader.h"
#include "jobfile/yaml/syntax_errors.h"

/* A chunk, its queries and their report together fit in a core's own cache. */
enum { CHUNK_SIZE = 64 << 10 };

/* The keys that give a file its structure, numbered after the settings. */
enum { PART_QUERIES = SETTING_COUNT + 1, PART_JOBS, PART_VERSION, PART_COUNT };

typedef struct {
    document *document;
    draft_job *draft;
    uint64_t owners[PART_COUNT];     /* for claim_key */
    problem lacks_value[PART_COUNT]; /* a merged key that is null, until the job overrides it */
    uint64_t own_mapping;
} job_reader;

static events *events_of(const document *doc)
{
    return doc->queries->events;
}

static bool read_job(document *doc, draft_job *draft, problem *why);

static unsigned find_part(span name)
{
    return span_is(name, "queries")   ? PART_QUERIES
           : span_is(name, "jobs")    ? PART_JOBS
           : span_is(name, "version") ? PART_VERSION
                                      : setting_find(name);
}

static bool read_version(events *from, location where, problem *why)
{
    qb_offset version = {0};
    const bool is_one = parse_integer(from->now.text, false, &version) == PARSE_OK &&
                        version.magnitude == 1 && !version.negative;
    return is_one ||
           fail(why, where, "version %s is not one that this quadbatch reads; use 1, or upgrade",
                quoted(from->now.text).text);
}

static bool read_job_list(document *doc, location where, problem *why)
{
    events *from = events_of(doc);
    doc->has_job_list = true;
    for (bool is_first = true; events_next(from, why); is_first = false) {
        const location here = events_place(from, from->now.line);
        if (from->now.type == EVENT_CLOSE)
            return !is_first || fail(why, where, "jobs is an empty list; add a job");
        if (from->now.type == EVENT_SCALAR && span_has(from->now.text, ':'))
            explain_not_a_job(from, from->now.text, why);
        if (from->now.type != EVENT_MAPPING)
            return events_skip_node(from, why) &&
                   fail(why, here, "this item of jobs is not a job; give it queries or input");
        if (!read_job(doc, document_add_job(doc, here), why))
            return false;
    }
    return false;
}

static bool read_list(job_reader *self, unsigned part, location where, problem *why)
{
    document *doc = self->document;
    events *from = events_of(doc);
    const char *name = part == PART_JOBS ? "jobs" : "queries";
    if (from->now.type != EVENT_LIST)
        return events_skip_node(from, why) &&
               fail(why, where, "%s has no list; start each of its items with '- '", name);
    if (part == PART_JOBS && (self->draft != &doc->top || doc->has_job_list))
        return fail(why, where, "jobs can only be given once, at the top; move these jobs there");
    if (part == PART_JOBS ? doc->top.has_queries : self->draft == &doc->top && doc->has_job_list)
        return fail(why, where, "queries is beside jobs; move it into a job");
    return part == PART_JOBS ? read_job_list(doc, where, why)
                             : document_read_queries(doc, self->draft);
}

static bool read_job_pair(void *context, uint64_t mapping, problem *why)
{
    job_reader *self = context;
    events *from = events_of(self->document);
    const location where = events_place(from, from->now.line);
    const unsigned part = find_part(from->now.text);
    const phrase name = quoted(from->now.text);
    if (is_ignored_key(from->now.text))
        return events_skip_pair(from, why);
    if (part == NO_SETTING)
        return refuse_unknown_key(from, why);
    const claim standing = claim_key(&self->owners[part], mapping);
    if (standing == CLAIM_REPEATS)
        return fail(why, where,
                    "the key %s is repeated; remove one, or start the next job with '- '",
                    name.text);
    if (!events_next(from, why))
        return false;
    if (standing == CLAIM_LOSES)
        return events_skip_node(from, why);
    problem_free(&self->lacks_value[part]);
    if (mapping != self->own_mapping && event_is_null(&from->now)) {
        problem_set(&self->lacks_value[part], where,
                    "the key %s has no value; give it one, or remove it", name.text);
        return true;
    }
    if (part == PART_VERSION)
        return read_version(from, where, why);
    if (self->draft->has_run)
        return fail(why, where,
                    "%s comes after more than 65,536 queries or 16 MiB, which ran as they were "
                    "read; move it up, above the list (PyYAML sorts keys unless it is given "
                    "sort_keys=False)",
                    name.text);
    if (part == PART_QUERIES || part == PART_JOBS)
        return read_list(self, part, where, why);
    return read_setting(from, settings_open(&self->draft->settings, part, where, false), why);
}

/* `jobs` is refused inside a job, so this goes one level deep. */
static bool read_job(document *doc, draft_job *draft, problem *why)
{
    events *from = events_of(doc);
    job_reader reader = {.document = doc, .draft = draft, .own_mapping = from->mappings + 1};
    events_read_pairs(from, read_job_pair, &reader, why);
    for (size_t part = 0; part < PART_COUNT; part++)
        problem_pass_on(&reader.lacks_value[part], why);
    return !problem_is_set(why);
}

static bool read_document(document *doc, problem *why)
{
    events *from = events_of(doc);
    doc->top.where = events_place(from, from->now.line);
    if (from->now.type == EVENT_SCALAR) {
        explain_not_a_job(from, from->now.text, why);
        return false;
    }
    return from->now.type == EVENT_LIST ? document_read_queries(doc, &doc->top)
                                        : read_job(doc, &doc->top, why);
}

static bool run_document(document *doc)
{
    struct run *run = doc->run;
    events *from = events_of(doc);
    const size_t first_job = run->finished;
    if (!read_document(doc, &run->why) || !events_find_document(from, &run->why)) {
        /* Jobs that ran early did so on settings that may be wrong. */
        run->finished = first_job;
        return false;
    }
    doc->is_one_of_several |= from->now.type != EVENT_END;
    return document_finish(doc);
}

/* With a table from the flags, a mapping of query keys is that table's job. */
static bool may_hold_bare_queries(const settings *flags)
{
    return !settings_get(flags, SET_INPUT);
}

static bool starts_stream(const document *doc, bool *is_stream)
{
    events *from = events_of(doc);
    mapping_keys found = {0};
    *is_stream = false;
    if (from->now.type != EVENT_MAPPING || !may_hold_bare_queries(doc->flags))
        return true;
    if (!document_look_ahead(from, &found, &doc->run->why))
        return false;
    for (size_t i = 0; i < doc->flags->count; i++)
        if (doc->flags->entries[i].id < KEY_COUNT)
            found.query_keys |= KEY_BIT(doc->flags->entries[i].id) & PLACE_KEYS;
    *is_stream = document_is_first_query(&found);
    return true;
}

/* Each leaves the events at the next document's first node, or at the end. */
static bool run_stream(document *doc, list_form form, uint64_t line)
{
    doc->top.where = events_place(events_of(doc), line);
    query_reader_begin_stream(doc->queries, form);
    return document_run_stream(doc);
}

static bool run_next(document *doc)
{
    bool is_stream;
    return starts_stream(doc, &is_stream) &&
           (is_stream ? run_stream(doc, LIST_OF_DOCUMENTS, events_of(doc)->now.line)
                      : run_document(doc));
}

static bool run_first(document *doc)
{
    events *from = events_of(doc);
    if (may_hold_bare_queries(doc->flags) && json_lines_detect(&from->input, &doc->run->why))
        return run_stream(doc, LIST_OF_LINES, 1);
    if (problem_is_set(&doc->run->why) || !events_find_document(from, &doc->run->why))
        return false;
    if (from->now.type == EVENT_END)
        return fail(&doc->run->why, events_place(from, 0),
                    "the job file is empty; give it queries or input");
    return run_next(doc);
}

bool job_file_run(struct run *run, const char *path, const job_file_options *options)
{
    source text;
    if (!source_open(&text, path, source_name(path), &run->why))
        return false;
    events from;
    query_reader queries;
    events_open(&from, &text, options->chunk_size > 0 ? options->chunk_size : CHUNK_SIZE);
    query_reader_init(&queries, &from, run->options.kernel, options->uses_fast_items);
    bool ok = true;
    for (bool is_first = true; ok && (is_first || from.now.type != EVENT_END); is_first = false) {
        document doc = {.run = run,
                        .flags = options->flags,
                        .queries = &queries,
                        .is_one_of_several = options->is_one_of_several || !is_first,
                        .holds_no_queries = options->holds_no_queries};
        ok = is_first ? run_first(&doc) : run_next(&doc);
        document_free(&doc);
    }
    run->files.has_unread_jobs |= !ok && from.now.type != EVENT_END;
    query_reader_free(&queries);
    events_close(&from);
    source_close(&text);
    return ok;
}
