#include "cli/baekjoon.h"

#include "text/memory.h"

enum { MAX_CASE_VALUES = 4, READ_SIZE = 64 << 10, MAX_CASE_SIZE = 1 << 20 };

typedef struct {
    const char *op;
    const char *layout;
    size_t count;
    key keys[MAX_CASE_VALUES];
} judge_format;

static const judge_format formats[] = {
    {"move", "d number x y", 4, {KEY_DEPTH, KEY_QUADRANT, KEY_DX, KEY_DY}},
    {"zorder", "N r c", 3, {KEY_DEPTH, KEY_ROW, KEY_COL}},
};

typedef struct {
    const judge_format *format;
    source source;
    buffer text;
    size_t at;
    uint64_t line; /* of `at` */
} judge_reader;

static bool is_white(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* A value at the very end of the text may go on in the next read. */
static size_t find_values(const judge_reader *self, span values[MAX_CASE_VALUES])
{
    const span text = buffer_span(&self->text);
    size_t count = 0;
    for (size_t at = self->at; count < self->format->count;) {
        while (at < text.size && is_white(text.data[at]))
            at++;
        const size_t start = at;
        while (at < text.size && !is_white(text.data[at]))
            at++;
        if (at == start || (at == text.size && !self->source.at_end))
            break;
        values[count++] = (span){text.data + start, at - start};
    }
    return count;
}

static uint64_t advance_to(judge_reader *self, const char *place)
{
    self->line += span_count_line_ends(span_between(self->text.data + self->at, place));
    self->at = (size_t)(place - self->text.data);
    return self->line;
}

static void add_case(judge_reader *self, query_list *list, const span *values)
{
    const size_t count = self->format->count;
    query_list_add(list, self->format->keys, values, count, advance_to(self, values[0].data));
    advance_to(self, values[count - 1].data + values[count - 1].size);
}

static bool fill_cases(void *reader, query_list *list, problem *why)
{
    judge_reader *self = reader;
    while (!query_list_is_full(list)) {
        span values[MAX_CASE_VALUES] = {{0}};
        const size_t found = find_values(self, values);
        if (found == self->format->count) {
            add_case(self, list, values);
        } else if (query_count(list) > 0) {
            break;
        } else if (self->source.at_end) {
            return found == 0 ||
                   fail(why, (location){self->source.name, advance_to(self, values[0].data)},
                        "the last case has only %s; each is: %s", counted(found, "value").text,
                        self->format->layout);
        } else if (self->text.size - self->at > MAX_CASE_SIZE) {
            return fail(why, (location){self->source.name, self->line},
                        "a case is longer than 1 MiB; each is: %s", self->format->layout);
        } else {
            buffer_drop(&self->text, self->at);
            self->at = 0;
            if (!source_read(&self->source, &self->text, READ_SIZE, why))
                return false;
        }
    }
    return true;
}

static bool answer_cases(struct run *run, judge_reader *reader, const char *path,
                         const settings *flags)
{
    settings own = {0};
    setting_add(settings_open(&own, KEY_OP, NOWHERE, false), span_of(reader->format->op));
    setting_add(settings_open(&own, SET_ON_ERROR, NOWHERE, false), SPAN("stop"));
    const query_feed feed = {
        .fill = fill_cases, .self = reader, .file = reader->source.name, .source = &reader->source};
    struct job job;
    const bool ok = job_prepare(&job, &(job_sources){.flags = flags, .own = &own, .is_bare = true},
                                &run->why) &&
                    run_protect_job_file(run, path) && run_admit(run, &job) &&
                    run_job(run, &job, &feed);
    settings_free(&own);
    return ok;
}

bool baekjoon_run(struct run *run, const char *format_name, const char *path, const settings *flags)
{
    judge_reader reader = {.line = 1};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_is(span_of(format_name), formats[i].op))
            reader.format = &formats[i];
    if (!reader.format)
        return fail(&run->why, NOWHERE, "--judge %s is not a format; use move or zorder",
                    quoted(span_of(format_name)).text);
    for (size_t i = 0; i < flags->count; i++)
        if (flags->entries[i].id != SET_OUTPUT && flags->entries[i].id != SET_PLOT)
            return fail(&run->why, NOWHERE, "--judge has no use for %s; remove it",
                        setting_describe(flags->entries[i].id).name);
    if (!source_open(&reader.source, path, source_name(path), &run->why))
        return false;
    const bool ok = answer_cases(run, &reader, path, flags);
    source_close(&reader.source);
    buffer_free(&reader.text);
    return ok;
}
