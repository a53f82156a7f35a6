#include "cli/baekjoon.h"

#include "cli/options.h"
#include "text/memory.h"

#include <stdlib.h>
#include <unistd.h>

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

/* The files are one job, so lines are counted on from one file to the next until the job ends. */
typedef struct {
    const judge_format *format;
    const char *const *paths;
    size_t path_count, opened;
    uint64_t *first_lines; /* of each file that has been opened */
    source source;
    bool is_open;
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

static location place_of(judge_reader *self, span value)
{
    return (location){source_name(self->paths[0]), advance_to(self, value.data)};
}

/* It spares nearly every case a second parse of its depth. */
static bool spells_small_number(span text, size_t number)
{
    const char digits[] = {(char)('0' + number / 10 % 10), (char)('0' + number % 10)};
    return number < 100 && span_equals(text, span_from((span){digits, 2}, number < 10));
}

static bool has_only_digits(span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.data[i]))
            return false;
    return true;
}

/* A query's usual advice for these two faults, to leave out the depth or to call the digits a
 * quadkey, cannot be followed in this format. */
static bool check_quadrant(judge_reader *self, span depth_text, span number, problem *why)
{
    qb_offset depth;
    span digits;
    if ((spells_small_number(depth_text, number.size) && !span_has(number, '0')) ||
        parse_integer(depth_text, false, &depth) != PARSE_OK ||
        parse_cell_digits(number, &digits) != PARSE_OK || !has_only_digits(digits))
        return true;
    if (depth.negative || depth.magnitude != digits.size)
        return fail(why, place_of(self, depth_text),
                    "d is %s, but the number %s has %s; each case is: %s, where d is the number's "
                    "length",
                    quoted(depth_text).text, quoted(number).text,
                    counted(digits.size, "digit").text, self->format->layout);
    return !span_has(digits, '0') ||
           fail(why, place_of(self, number), "the number %s has a 0; use the digits 1 to 4",
                quoted(number).text);
}

static bool add_case(judge_reader *self, query_list *list, const span *values, problem *why)
{
    const size_t count = self->format->count;
    if (self->format->keys[1] == KEY_QUADRANT && !check_quadrant(self, values[0], values[1], why))
        return false;
    query_list_add(list, self->format->keys, values, count, advance_to(self, values[0].data));
    advance_to(self, values[count - 1].data + values[count - 1].size);
    return true;
}

static bool open_next_file(judge_reader *self, problem *why)
{
    const char *path = self->paths[self->opened];
    if (self->is_open)
        source_close(&self->source);
    self->text.size = self->at = 0;
    self->first_lines[self->opened++] = ++self->line;
    self->is_open = source_open(&self->source, path, source_name(path), why);
    return self->is_open;
}

static bool read_more(judge_reader *self, problem *why)
{
    if (self->source.at_end)
        return open_next_file(self, why);
    if (self->text.size - self->at > MAX_CASE_SIZE)
        return fail(why, place_of(self, span_from(buffer_span(&self->text), self->at)),
                    "a case is longer than 1 MiB; each is: %s", self->format->layout);
    buffer_drop(&self->text, self->at);
    self->at = 0;
    return source_read(&self->source, &self->text, READ_SIZE, why);
}

static bool fill_cases(void *reader, query_list *list, problem *why)
{
    judge_reader *self = reader;
    bool ok = true;
    while (ok && !query_list_is_full(list)) {
        span values[MAX_CASE_VALUES] = {{0}};
        const size_t found = find_values(self, values);
        const bool at_end = self->source.at_end;
        if (found == self->format->count)
            ok = add_case(self, list, values, why);
        else if (query_count(list) > 0 ||
                 (at_end && found == 0 && self->opened == self->path_count))
            break;
        else if (at_end && found > 0)
            ok = fail(why, place_of(self, values[0]), "the last case has only %s; each is: %s",
                      counted(found, "value").text, self->format->layout);
        else
            ok = read_more(self, why);
    }
    return ok;
}

/* Moves a problem from its line in the job to its line in its own file. */
static void place_in_file(const judge_reader *self, problem *why)
{
    const location where = problem_location(why);
    size_t file = self->opened - 1;
    if (!where.file || strcmp(where.file, source_name(self->paths[0])) != 0)
        return;
    while (file > 0 && self->first_lines[file] > where.line)
        file--;
    problem placed = {0};
    problem_set(
        &placed,
        (location){source_name(self->paths[file]), where.line + 1 - self->first_lines[file]}, "%s",
        buffer_string(&why->text));
    problem_free(why);
    *why = placed;
}

static bool answer_cases(struct run *run, judge_reader *reader, const settings *flags)
{
    settings own = {0};
    setting_add(settings_open(&own, KEY_OP, NOWHERE, false), span_of(reader->format->op));
    setting_add(settings_open(&own, SET_ON_ERROR, NOWHERE, false), SPAN("stop"));
    /* Other threads may look at a feed's source, so one that is opened again cannot be given. */
    const query_feed feed = {.fill = fill_cases,
                             .self = reader,
                             .file = reader->source.name,
                             .source = reader->path_count == 1 ? &reader->source : NULL};
    job_sources sources = {.flags = flags, .own = &own, .is_bare = true};
    for (size_t i = 0; i < reader->format->count; i++)
        sources.case_keys |= KEY_BIT(reader->format->keys[i]);
    struct job job;
    bool ok = job_prepare(&job, &sources, &run->why);
    for (size_t i = 0; i < reader->path_count; i++)
        ok = ok && run_protect_job_file(run, reader->paths[i]);
    ok = ok && run_admit(run, &job) && run_job(run, &job, &feed);
    place_in_file(reader, &run->why);
    job_free(&job);
    settings_free(&own);
    return ok;
}

static bool check_flags(const settings *flags, problem *why)
{
    for (size_t i = 0; i < flags->count; i++) {
        const setting_id id = flags->entries[i].id;
        if (id != SET_OUTPUT && id != SET_PLOT && id != SET_BASELINE)
            return fail(why, NOWHERE, "--judge has no use for --%s; remove it", flag_name(id).text);
    }
    return true;
}

/* The answers are another program's, so the usual advice to make a baseline would be wrong. */
static bool take_answers(const judge_reader *reader, run_mode mode, settings *flags, problem *why)
{
    const setting *answers = settings_get(flags, SET_BASELINE);
    if (!answers)
        return mode == MODE_WRITE || fail(why, NOWHERE,
                                          "--judge has no answers to compare; put --baseline "
                                          "before the name of a file that has them, a line each");
    const char *path = answers->items->data;
    if (mode == MODE_WRITE)
        return fail(why, NOWHERE, "--baseline is only compared in a check; add --check");
    if (mode == MODE_UPDATE)
        return true;
    if (!path_is_standard(path))
        return access(path, F_OK) == 0 ||
               fail(why, NOWHERE,
                    "the answers %s are not there; save your program's output for the cases there",
                    quoted(span_of(path)).text);
    for (size_t i = 0; i < reader->path_count; i++)
        if (path_is_standard(reader->paths[i]))
            return fail(why, NOWHERE,
                        "the cases and the answers cannot both be standard input; name the file "
                        "of cases");
    /* Among a run's files, "-" is standard output. */
    setting_add(settings_open(flags, SET_BASELINE, NOWHERE, false), SPAN("/dev/stdin"));
    return true;
}

bool baekjoon_run(struct run *run, const char *format_name, char *const *paths, size_t path_count,
                  settings *flags)
{
    static const char *const standard_input[] = {"-"};
    judge_reader reader = {.paths = path_count > 0 ? (const char *const *)paths : standard_input,
                           .path_count = larger(path_count, 1)};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_is(span_of(format_name), formats[i].op))
            reader.format = &formats[i];
    if (!reader.format)
        return fail(&run->why, NOWHERE, "--judge %s is not a format; use move or zorder",
                    quoted(span_of(format_name)).text);
    reader.first_lines = allocate(reader.path_count, sizeof *reader.first_lines);
    const bool ok = check_flags(flags, &run->why) &&
                    take_answers(&reader, run->options.mode, flags, &run->why) &&
                    open_next_file(&reader, &run->why) && answer_cases(run, &reader, flags);
    if (reader.is_open)
        source_close(&reader.source);
    buffer_free(&reader.text);
    free(reader.first_lines);
    return ok;
}
