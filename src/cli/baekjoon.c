#include "cli/baekjoon.h"

#include "check/case_name.h"
#include "text/memory.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_CASE_VALUES = 4, READ_SIZE = 64 << 10, MAX_CASE_SIZE = 1 << 20 };

typedef struct {
    const char *op;
    const char *layout;
    size_t count, on_first_line;
    key keys[MAX_CASE_VALUES];
} judge_format;

static const judge_format formats[] = {
    {"move", "d number x y", 4, 2, {KEY_DEPTH, KEY_QUADRANT, KEY_DX, KEY_DY}},
    {"zorder", "N r c", 3, 3, {KEY_DEPTH, KEY_ROW, KEY_COL}},
};

/* The files are one job, so lines are counted on from one file to the next until the job ends. */
typedef struct {
    const judge_format *format;
    const char *const *paths;
    size_t path_count, opened;
    uint64_t *first_lines; /* of each file that has been opened */
    source source;
    bool is_open, is_at_first_case;
    marker *marker;     /* NULL unless another program is being marked */
    buffer name, input; /* of a case, for the marker */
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

/* A quick test of a depth against its number's length, so that few depths are parsed twice. */
static bool spells_small_number(span text, size_t number)
{
    const char digits[] = {(char)('0' + number / 10 % 10), (char)('0' + number % 10)};
    return number < 100 && span_equals(text, span_from((span){digits, 2}, number < 10));
}

static bool has_only_digits(span text)
{
    span_take_digits(&text);
    return text.size == 0;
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

/* Many judges' files start with a count. Read as a value, it would shift every case. */
static bool check_no_count(judge_reader *self, const span *values, problem *why)
{
    if (!has_only_digits(values[0]) ||
        span_count_line_ends(span_between(values[0].data, values[1].data)) == 0 ||
        span_count_line_ends(span_between(values[1].data, values[2].data)) > 0)
        return true;
    const location where = place_of(self, values[0]);
    return fail(why, where,
                "the number %s is alone on its line, so it looks like a count of the cases; drop "
                "that line: tail -n +%s FILE | quadbatch ...",
                quoted(values[0]).text,
                index_phrase(where.line + 2 - self->first_lines[self->opened - 1]).text);
}

/* Without quotes, the words after a command's first are taken for files of cases. */
static phrase advise_on_quotes(const judge_reader *self)
{
    const char *command = self->marker ? self->marker->program.command : NULL;
    const char *path = self->paths[self->opened - 1];
    if (!command || strchr(command, ' ') || path_is_standard(path))
        return (phrase){""};
    return phrase_of("; if the file is part of the command, put that in quotes: --run '%s %s'",
                     command, path);
}

static bool check_has_cases(judge_reader *self, span first, problem *why)
{
    if (span_starts_with(first, SPAN("id,")) || span_starts_with(first, SPAN("{\"id\"")) ||
        span_is_among(first, "id op:"))
        return fail(why, place_of(self, first),
                    "%s does not start a judge's case, which is: %s; if generate made the cases, "
                    "add --format judge to it",
                    quoted(first).text, self->format->layout);
    return parse_integer(first, false, &(qb_offset){0}) == PARSE_OK ||
           !advise_on_quotes(self).text[0] ||
           fail(why, place_of(self, first), "%s does not start a judge's case, which is: %s%s",
                quoted(first).text, self->format->layout, advise_on_quotes(self).text);
}

/* The program gets the case in the problem's own lines, however the file has it. */
static bool add_marked_case(judge_reader *self, const span *values, problem *why)
{
    const judge_format *format = self->format;
    const location in_job = place_of(self, values[0]);
    self->name.size = self->input.size = 0;
    case_name_add(&self->name, 0, SPAN("op"), span_of(format->op));
    for (size_t i = 0; i < format->count; i++) {
        case_name_add(&self->name, 0, span_of(key_table[format->keys[i]].name), values[i]);
        buffer_add(&self->input, values[i]);
        buffer_add_byte(&self->input,
                        i + 1 == format->on_first_line || i + 1 == format->count ? '\n' : ' ');
    }
    if (self->input.size > PROGRAM_MOST_INPUT)
        return fail(why, in_job, "a case is longer than 4 KiB; each is: %s", format->layout);
    marker_add_case(
        self->marker,
        (location){self->source.name, in_job.line + 1 - self->first_lines[self->opened - 1]},
        buffer_span(&self->name), buffer_span(&self->input));
    return true;
}

static bool add_case(judge_reader *self, query_list *list, const span *values, problem *why)
{
    const size_t count = self->format->count;
    if ((self->is_at_first_case && !check_no_count(self, values, why)) ||
        (self->format->keys[1] == KEY_QUADRANT &&
         !check_quadrant(self, values[0], values[1], why)) ||
        (self->marker && !add_marked_case(self, values, why)))
        return false;
    self->is_at_first_case = false;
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
    self->is_at_first_case = true;
    self->first_lines[self->opened++] = ++self->line;
    self->is_open = source_open(&self->source, path, source_name(path), why);
    if (!self->is_open)
        buffer_add(&why->text, span_of(advise_on_quotes(self).text));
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

/* It answers what it has before it waits for more. But a marker needs many cases, to run them side
 * by side, and says nothing until the end. */
static bool fill_cases(void *reader, query_list *list, problem *why)
{
    judge_reader *self = reader;
    bool ok = true;
    while (ok && !query_list_is_full(list)) {
        span values[MAX_CASE_VALUES] = {{0}};
        const size_t found = find_values(self, values);
        const bool at_end = self->source.at_end;
        if (found > 0 && self->is_at_first_case && !check_has_cases(self, values[0], why))
            ok = false;
        else if (found == self->format->count)
            ok = add_case(self, list, values, why);
        else if ((query_count(list) > 0 && !self->marker) ||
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
    problem_place(
        why, (location){source_name(self->paths[file]), where.line + 1 - self->first_lines[file]});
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

static bool take_program(const options *chosen, program *tested, problem *why)
{
    enum { USUAL_TIME_LIMIT = 2, LONGEST_TIME_LIMIT = 86400 };
    const char *limit = chosen->given[OPTION_TIME_LIMIT];
    tested->command = chosen->given[OPTION_RUN];
    tested->time_limit = USUAL_TIME_LIMIT;
    if (settings_get(&chosen->flags, SET_BASELINE) || chosen->given[OPTION_UPDATE_BASELINE])
        return fail(why, NOWHERE, "--run takes the answers from the program; remove --%s",
                    chosen->given[OPTION_UPDATE_BASELINE] ? "update-baseline" : "baseline");
    if (span_trim(span_of(tested->command)).size == 0)
        return fail(why, NOWHERE, "--run has no command; give it one, such as --run ./mine");
    return !limit ||
           (parse_real(span_of(limit), false, &tested->time_limit) == PARSE_OK &&
            tested->time_limit > 0 && tested->time_limit <= LONGEST_TIME_LIMIT) ||
           fail(why, NOWHERE,
                "--time-limit %s is not a number of seconds above 0 and up to 86400; write it like "
                "--time-limit 0.5",
                quoted(span_of(limit)).text);
}

/* The answers are another program's, so the usual advice to make a baseline would be wrong. */
static bool take_answers(const judge_reader *reader, const setting *answers, problem *why)
{
    if (!answers)
        return fail(why, NOWHERE,
                    "--judge has no answers to compare; name your program with --run, or a file of "
                    "its answers, a line each, with --baseline");
    const char *path = answers->items->data;
    if (!path_is_standard(path) && access(path, F_OK) != 0)
        return fail(why, NOWHERE,
                    "the answers %s are not there; save your program's output for the cases there",
                    quoted(span_of(path)).text);
    for (size_t i = 0; path_is_standard(path) && i < reader->path_count; i++)
        if (path_is_standard(reader->paths[i]))
            return fail(why, NOWHERE,
                        "the cases and the answers cannot both be standard input; name the file "
                        "of cases");
    return marker_open_answers(reader->marker, path, why);
}

static bool prepare_marker(struct run *run, options *chosen, judge_reader *reader, marker *marking)
{
    settings *flags = &chosen->flags;
    const setting *answers = settings_get(flags, SET_BASELINE);
    if (run->options.mode != MODE_CHECK && !chosen->given[OPTION_RUN])
        return (run->options.mode == MODE_UPDATE) == (answers != NULL) ||
               fail(&run->why, NOWHERE, "%s",
                    answers ? "--baseline is only compared in a check; add --check"
                            : "--update-baseline has no file to write; name it with --baseline");
    run->marker = reader->marker = marking;
    marking->program.at_once = run->options.threads;
    /* The marker gets each case and then its right answer, on one thread and as bare lines. */
    run->options.threads = 1;
    setting_add(settings_open(flags, SET_OUTPUT, NOWHERE, false), SPAN("-"));
    if (chosen->given[OPTION_RUN])
        return take_program(chosen, &marking->program, &run->why);
    if (!take_answers(reader, settings_get(flags, SET_BASELINE), &run->why))
        return false;
    /* Among a run's files, "-" is standard output. */
    if (path_is_standard(settings_get(flags, SET_BASELINE)->items->data))
        setting_add(settings_open(flags, SET_BASELINE, NOWHERE, false), SPAN("/dev/stdin"));
    return true;
}

bool baekjoon_run(struct run *run, options *chosen)
{
    static const char *const standard_input[] = {"-"};
    const span format_name = span_of(chosen->given[OPTION_JUDGE]);
    judge_reader reader = {
        .paths = chosen->operand_count > 0 ? (const char *const *)chosen->operands : standard_input,
        .path_count = larger(chosen->operand_count, 1)};
    if (chosen->op)
        return fail(&run->why, NOWHERE, "--judge names its own operation; remove the word %s",
                    chosen->op->name);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_is(format_name, formats[i].op))
            reader.format = &formats[i];
    if (!reader.format)
        return fail(&run->why, NOWHERE, "--judge %s is not a format; use move or zorder",
                    quoted(format_name).text);
    marker marking = {0};
    reader.first_lines = allocate(reader.path_count, sizeof *reader.first_lines);
    const bool ok =
        check_flags(&chosen->flags, &run->why) && prepare_marker(run, chosen, &reader, &marking) &&
        open_next_file(&reader, &run->why) && answer_cases(run, &reader, &chosen->flags);
    run->marker = NULL;
    marker_free(&marking);
    if (reader.is_open)
        source_close(&reader.source);
    buffer_free(&reader.text);
    buffer_free(&reader.name);
    buffer_free(&reader.input);
    free(reader.first_lines);
    return ok;
}
