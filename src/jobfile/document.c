#include "jobfile/document.h"

#include "list/query_store.h"
#include "text/memory.h"

#include <stdlib.h>

enum { MAX_HELD_QUERIES = 65536, MAX_HELD_SIZE = 16 << 20 };

static void free_draft(draft_job *draft)
{
    settings_free(&draft->settings);
    settings_free(&draft->resolved);
}

static void drop_jobs(document *self, size_t count)
{
    for (size_t i = 0; i < self->job_count; i++) {
        if (i < count) {
            free_draft(self->jobs[i]);
            free(self->jobs[i]);
        } else {
            self->jobs[i - count] = self->jobs[i];
        }
    }
    self->job_count -= count;
}

draft_job *document_add_job(document *self, location where)
{
    draft_job *added = allocate(1, sizeof *added);
    added->where = where;
    self->jobs = grow_by_one(self->jobs, self->job_count, sizeof(draft_job *));
    self->jobs[self->job_count++] = added;
    return added;
}

typedef struct {
    const buffer *store;
    draft_job *draft;
    query_reader *rest; /* of its list, if that has not been read to its end */
} draft_feed;

static uint64_t scan_rest(void *feed, query_list *list, uint64_t *numbered)
{
    return query_reader_scan(((const draft_feed *)feed)->rest, list, numbered);
}

static bool fill_from_draft(void *feed, query_list *list, problem *why)
{
    const draft_feed *self = feed;
    draft_job *draft = self->draft;
    if (draft->held_from == draft->held_to)
        return !self->rest || query_reader_fill_or_lend(self->rest, list, why);
    draft->held_from = query_store_get(self->store, draft->held_from, list);
    return true;
}

static bool prepare(const document *self, draft_job *draft, struct job *job)
{
    const job_sources sources = {.flags = self->flags,
                                 .own = &draft->settings,
                                 .shared = draft == &self->top ? NULL : &self->top.settings,
                                 .where = draft->where,
                                 .has_queries = draft->has_queries,
                                 .is_one_of_several = self->is_one_of_several,
                                 .resolved = &draft->resolved,
                                 .used_variables = &self->run->used_variables,
                                 .folders = &self->run->folders};
    return job_prepare(job, &sources, &self->run->why);
}

static bool admit(const document *self, draft_job *draft)
{
    struct job job;
    return prepare(self, draft, &job) && run_admit(self->run, &job);
}

/* Checks them all, and then runs them. With `rest`, the last one's list goes on there. */
static bool run_drafts(document *self, draft_job *const *drafts, size_t count, query_reader *rest)
{
    const source *text = self->queries->events->input.source;
    /* The sender of a pipe may have made files since it sent the last job. */
    self->run->folders.epoch = text->size == 0 ? text->bytes_read : 0;
    struct job job;
    for (size_t i = 0; i < count; i++)
        if (!drafts[i]->has_run && !admit(self, drafts[i]))
            return false;
    for (size_t i = 0; i < count; i++) {
        draft_feed queries = {&self->store, drafts[i], i + 1 == count ? rest : NULL};
        const query_feed feed = {fill_from_draft, &queries, text->name, queries.rest ? text : NULL,
                                 scan_rest};
        if (!drafts[i]->has_run &&
            !(prepare(self, drafts[i], &job) && run_job(self->run, &job, &feed)))
            return false;
        drafts[i]->has_run = self->top.has_run = true;
    }
    return true;
}

static bool is_too_long(size_t queries, size_t size)
{
    return queries > MAX_HELD_QUERIES || size > MAX_HELD_SIZE;
}

/* Later jobs are not known yet, so a job that runs early counts as one of several. */
static bool run_early(document *self, draft_job *draft, bool with_this_one)
{
    if (draft == &self->top)
        return !with_this_one || run_drafts(self, &draft, 1, self->queries);
    const size_t earlier = self->job_count - 1;
    self->is_one_of_several = true;
    if (!run_drafts(self, self->jobs, earlier + with_this_one,
                    with_this_one ? self->queries : NULL))
        return false;
    drop_jobs(self, earlier);
    return true;
}

static bool hold_queries(document *self, draft_job *draft, query_list *chunk)
{
    size_t queries = 0, size = 0;
    while (!self->queries->has_ended) {
        query_list_clear(chunk);
        if (!query_reader_fill(self->queries, chunk, &self->run->why))
            return false;
        query_store_add(&self->store, chunk);
        draft->held_to = self->store.size;
        queries += query_count(chunk);
        size += query_list_text_size(chunk);
        if (is_too_long(self->held_queries + queries, self->held_size + size)) {
            self->held_queries = self->held_size = 0;
            const bool streams = is_too_long(queries, size);
            if (!run_early(self, draft, streams))
                return false;
            buffer_drop(&self->store, draft->held_from);
            draft->held_from = 0;
            draft->held_to = self->store.size;
            if (streams)
                return true;
        }
    }
    self->held_queries += queries;
    self->held_size += size;
    return true;
}

bool document_read_queries(document *self, draft_job *draft)
{
    draft->has_queries = true;
    draft->held_from = draft->held_to = self->store.size;
    query_reader_begin_list(self->queries);
    if (self->holds_no_queries)
        return run_early(self, draft, true);
    query_list chunk = {0};
    const bool ok = hold_queries(self, draft, &chunk);
    query_list_free(&chunk);
    return ok;
}

bool document_run_stream(document *self)
{
    self->top.has_queries = true;
    return run_early(self, &self->top, true);
}

bool document_finish(document *self)
{
    draft_job *const top = &self->top;
    self->is_one_of_several |= self->job_count > 1;
    return self->has_job_list ? run_drafts(self, self->jobs, self->job_count, NULL)
                              : run_drafts(self, &top, 1, NULL);
}

void document_free(document *self)
{
    drop_jobs(self, self->job_count);
    free(self->jobs);
    free_draft(&self->top);
    buffer_free(&self->store);
}
