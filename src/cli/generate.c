#include "cli/generate.h"

#include "check/cases.h"
#include "format/writer.h"
#include "io/folders.h"
#include "io/output.h"
#include "job/output_settings.h"
#include "step/interleave.h"
#include "text/memory.h"
#include "text/print.h"

#include <errno.h>
#include <inttypes.h>

enum { DEFAULT_COUNT = 100, DEFAULT_SEED = 1, WRITE_SIZE = 128 << 10 };

const char generate_help[] =
    "Usage: quadbatch generate move|zorder|interleave [OPTION]...\n"
    "Write test cases with their answers, to test another program with.\n"
    "Corners, edges, steps just off the grid and the depths at which 32-bit, 53-bit\n"
    "and 64-bit arithmetic fail come first, then random cases. The same arguments\n"
    "give the same bytes on every machine and in every release.\n"
    "\n"
    "Options:\n"
    "  --count N          how many cases (default 100)\n"
    "  --seed N           which random cases (default 1)\n"
    "  --depth A-B        from 1 to 64 (default 1-50 for move, 1-15 for zorder);\n"
    "                       for interleave, each axis's bits (default all that fit)\n"
    "  --axes LIST        for interleave: 2 to 8 names (default x,y,z)\n"
    "  --format FORMAT    csv (default): id,quadrant,dx,dy,expect for move,\n"
    "                       id,depth,row,col,expect for zorder,\n"
    "                       and id,x,y,z,expect for interleave\n"
    "                     jsonl: the same, an object a line\n"
    "                     yaml: the same, as a job file\n"
    "                     judge: the input of Baekjoon 1891 or 1074, and no answers\n"
    "  -o, --output FILE  write here, not to standard output\n"
    "  --pairs DIR        write each case as DIR/NNN.in, its answer as DIR/NNN.out\n"
    "\n"
    "Example:\n"
    "  quadbatch generate zorder --depth 1-32 --count 1000\n";

/* The default depths are the limits of the judge's problems. */
static const unsigned usual_depths[CASE_KIND_COUNT] = {
    [CASES_MOVE] = 50, [CASES_ZORDER] = 15, [CASES_INTERLEAVE] = QB_MAX_DEPTH};

static bool read_kind(const options *chosen, case_request *request, problem *why)
{
    if (chosen->operand_count == 0)
        return fail(why, NOWHERE,
                    "generate needs a kind of case; use generate move, zorder or interleave");
    const span name = span_of(chosen->operands[0]);
    for (case_kind kind = 0; kind < CASE_KIND_COUNT; kind++)
        if (span_is(name, case_kind_names[kind]))
            *request = (case_request){kind, 1, usual_depths[kind], .seed = DEFAULT_SEED};
    if (request->most_depth == 0)
        return fail(why, NOWHERE, "generate has no cases for %s; use move, zorder or interleave",
                    quoted(name).text);
    return chosen->operand_count == 1 ||
           fail(why, NOWHERE,
                "generate has no use for %s; give a number of cases with --count, or a file to "
                "write with -o",
                quoted(span_of(chosen->operands[1])).text);
}

static bool refuse_other_flags(const options *chosen, case_kind kind, problem *why)
{
    static const char complaint[] = "generate has no use for --%s; for %s it takes --count, "
                                    "--seed, --depth, --format, --output and %s";
    const char *name = case_kind_names[kind],
               *last = kind == CASES_INTERLEAVE ? "--axes" : "--pairs";
    for (program_option each = OPTION_CHECK; each < OPTION_CASE_COUNT; each++)
        if (chosen->given[each])
            return fail(why, NOWHERE, complaint, program_options[each].name, name, last);
    for (size_t i = 0; i < chosen->flags.count; i++) {
        const setting_id id = chosen->flags.entries[i].id;
        if (id != KEY_DEPTH && id != SET_OUTPUT_FORMAT && id != SET_OUTPUT &&
            (id != KEY_AXES || kind != CASES_INTERLEAVE))
            return fail(why, NOWHERE, complaint, flag_name(id).text, name, last);
    }
    return true;
}

static bool parse_depth(span text, unsigned *depth)
{
    qb_offset number;
    if (parse_integer(text, false, &number) != PARSE_OK || number.negative ||
        number.magnitude < 1 || number.magnitude > QB_MAX_DEPTH)
        return false;
    *depth = (unsigned)number.magnitude;
    return true;
}

static bool read_depths(const setting *flag, case_request *request, problem *why)
{
    if (!flag)
        return true;
    const span text = buffer_span(flag->items);
    span most = text, least;
    span_split(&most, '-', &least);
    if (!parse_depth(least, &request->least_depth) ||
        !parse_depth(most.data ? most : least, &request->most_depth))
        return fail(why, NOWHERE,
                    "--depth %s is not a depth from 1 to 64 or a range of them; write it like "
                    "--depth 12 or --depth 1-32",
                    quoted(text).text);
    return request->least_depth <= request->most_depth ||
           fail(why, NOWHERE, "--depth %s runs backwards; write --depth %u-%u", quoted(text).text,
                request->most_depth, request->least_depth);
}

/* Without the flag, the format is the one that the output's name has as an extension. */
static bool read_format(const setting *flag, const char *path, case_format *format, problem *why)
{
    if (!flag) {
        *format = path_has_format_suffix(path, ".jsonl .ndjson") ? CASES_JSONL
                  : path_has_format_suffix(path, ".yaml .yml")   ? CASES_YAML
                                                                 : CASES_CSV;
        const struct writer *named = writer_for_path(path);
        const bool is_other = named ? named != &csv_writer : output_name_is_foreign(path);
        return *format != CASES_CSV || !is_other ||
               fail(
                   why, NOWHERE,
                   "generate cannot write %s, as the name %s asks; end it in .csv, .jsonl or .yaml",
                   named ? named->name : "that format", quoted(span_of(path)).text);
    }
    for (*format = 0; *format < CASE_FORMAT_COUNT; ++*format)
        if (span_is(buffer_span(flag->items), case_format_names[*format]))
            return true;
    return fail(why, NOWHERE, "generate cannot write the format %s; use csv, jsonl, yaml or judge",
                quoted(buffer_span(flag->items)).text);
}

/* The names are written as they are, beside id and expect. */
static bool is_plain_name(span name)
{
    bool is_plain = !span_is(name, "id") && !span_is(name, "expect");
    for (size_t i = 0; i < name.size; i++)
        is_plain &= (uint8_t)name.data[i] >= ' ' && !span_has(SPAN("\"\\"), name.data[i]);
    return is_plain;
}

static bool read_axes(const options *chosen, case_format format, case_request *request,
                      problem *why)
{
    const setting *flag = settings_get(&chosen->flags, KEY_AXES);
    if (format == CASES_JUDGE || chosen->given[OPTION_PAIRS])
        return fail(why, NOWHERE,
                    "interleave has no judge's format, which --pairs also writes; use --format "
                    "csv, jsonl or yaml");
    request->axes =
        axis_names_split(span_of(setting_string(flag, "x,y,z")), request->axis_names, why);
    if (request->axes == 0)
        return false;
    for (size_t axis = 0; axis < request->axes; axis++)
        if (!is_plain_name(request->axis_names[axis]))
            return fail(why, NOWHERE, "--axes has %s; choose a plain name other than id and expect",
                        quoted(request->axis_names[axis]).text);
    const unsigned most = most_axis_bits(request->axes);
    if (!settings_get(&chosen->flags, KEY_DEPTH))
        request->most_depth = most;
    return request->most_depth <= most ||
           fail(why, NOWHERE, "%zu axes have %u bits each at most; write --depth 1-%u",
                request->axes, most, most);
}

static void write_cases(output *to, case_format format, case_request request, uint64_t count,
                        problem *why)
{
    case_generator cases;
    buffer text = {0};
    bool ok = true;
    const bool has_tabs = format == CASES_CSV && path_has_format_suffix(to->name, ".tsv");
    case_generator_begin(&cases, request);
    case_text_begin(&text, format, &request);
    for (uint64_t done = 0; ok && done < count;) {
        case_text_add(&text, format, &request, ++done, case_generator_next(&cases));
        if (text.size >= WRITE_SIZE || done == count) {
            /* No field of a case has a comma. */
            for (size_t i = 0; has_tabs && i < text.size; i++)
                if (text.data[i] == ',')
                    text.data[i] = '\t';
            ok = output_write(to, buffer_span(&text), why);
            text.size = 0;
        }
    }
    case_generator_free(&cases);
    buffer_free(&text);
}

/* Cases can always be made again, so this does not wait for the disk. */
static bool write_file(const char *path, span text, problem *why)
{
    output to;
    if (!output_open(&to, path, why))
        return false;
    output_write(&to, text, why);
    return lone_output_close(&to, false, why);
}

/* Whether this is the name of a pair's file, and not one that `count` pairs have. */
static bool is_of_other_pairs(span name, uint64_t count)
{
    const span digits = span_take_digits(&name);
    qb_offset number;
    return digits.size > 0 && span_is_among(name, ".in .out") &&
           (digits.size != strlen(index_phrase(count).text) ||
            parse_integer(digits, false, &number) != PARSE_OK || number.magnitude == 0 ||
            number.magnitude > count);
}

/* A local judge takes every pair in its folder, so two runs must not mix there. */
static bool refuse_other_pairs(const char *folder, uint64_t count, problem *why)
{
    folder_cache cache = {0};
    folder_entries found;
    buffer path = {0};
    buffer_printf(&path, "%s/", folder);
    bool ok = folders_find_names(&cache, buffer_span(&path), SPAN(""), SPAN(""), &found) ||
              cannot_write(folder, why);
    for (size_t i = 0; ok && i < found.count; i++)
        if (is_of_other_pairs(found.entries[i]->name, count))
            ok = fail(why, ((location){folder, 0}),
                      "the folder has %s, which this run would leave among its own cases; remove "
                      "the numbered .in and .out files, or name another folder",
                      quoted(found.entries[i]->name).text);
    buffer_free(&path);
    folders_free(&cache);
    return ok;
}

static bool write_pairs(const char *folder, case_request request, uint64_t count, problem *why)
{
    if (!refuse_other_pairs(folder, count, why))
        return false;
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return cannot_write(folder, why);
    const int width = (int)strlen(index_phrase(count).text);
    case_generator cases;
    buffer path = {0}, text = {0};
    bool ok = true;
    case_generator_begin(&cases, request);
    for (uint64_t done = 0; ok && done++ < count;) {
        const generated_case next = case_generator_next(&cases);
        for (int is_answer = 0; ok && is_answer <= 1; is_answer++) {
            path.size = text.size = 0;
            buffer_printf(&path, "%s/%0*" PRIu64 ".%s", folder, width, done,
                          is_answer ? "out" : "in");
            case_text_add(&text, is_answer ? CASES_CSV : CASES_JUDGE, &request, done, next);
            /* The answer is a row's last field. */
            const char *start = is_answer ? strrchr(buffer_string(&text), ',') + 1 : text.data;
            ok = write_file(buffer_string(&path), span_between(start, text.data + text.size), why);
        }
    }
    case_generator_free(&cases);
    buffer_free(&path);
    buffer_free(&text);
    return ok;
}

static bool check_pairs_flags(const options *chosen, case_format format, problem *why)
{
    const bool has_output = settings_get(&chosen->flags, SET_OUTPUT) != NULL;
    if (has_output || (settings_get(&chosen->flags, SET_OUTPUT_FORMAT) && format != CASES_JUDGE))
        return fail(why, NOWHERE,
                    "--pairs writes its own files, in the judge's format; remove --%s",
                    has_output ? "output" : "format");
    return chosen->given[OPTION_PAIRS][0] ||
           fail(why, NOWHERE, "--pairs has no folder; name one, such as --pairs cases");
}

/* The deepest chosen cases come last, and those are the ones that find an overflow. */
static void warn_of_cases_left_out(const observer *listener, case_request request, uint64_t count)
{
    case_generator cases;
    case_generator_begin(&cases, request);
    const generated_case *chosen = (const void *)cases.chosen.data;
    const size_t all = cases.chosen.size / sizeof *chosen;
    if (count < all)
        observer_tell(listener, NOTICE_WARNING, NOWHERE,
                      "--count %" PRIu64 " cuts the chosen cases short, at depth %u of %u; "
                      "--count %zu holds them all",
                      count, chosen[count - 1].cell.depth, request.most_depth, all);
    case_generator_free(&cases);
}

static bool write_output(const char *path, case_format format, case_request request, uint64_t count,
                         bool syncs, problem *why)
{
    output to;
    if (!output_open(&to, path, why))
        return false;
    write_cases(&to, format, request, count, why);
    return lone_output_close(&to, syncs, why);
}

bool generate_run(const options *chosen, const observer *listener, problem *why)
{
    const setting *output_flag = settings_get(&chosen->flags, SET_OUTPUT);
    const char *path = output_flag ? output_flag->items->data : "-";
    case_request request = {0};
    case_format format = CASES_CSV;
    uint64_t count = DEFAULT_COUNT;
    if (!read_kind(chosen, &request, why) || !refuse_other_flags(chosen, request.kind, why) ||
        !option_read_number(chosen, OPTION_CASE_COUNT, 1, &count, why) ||
        !option_read_number(chosen, OPTION_SEED, 0, &request.seed, why) ||
        !read_depths(settings_get(&chosen->flags, KEY_DEPTH), &request, why) ||
        !read_format(settings_get(&chosen->flags, SET_OUTPUT_FORMAT), path, &format, why) ||
        (request.kind == CASES_INTERLEAVE && !read_axes(chosen, format, &request, why)))
        return false;
    const char *folder = chosen->given[OPTION_PAIRS];
    const bool ok =
        folder ? check_pairs_flags(chosen, format, why) && write_pairs(folder, request, count, why)
               : write_output(path, format, request, count, !chosen->given[OPTION_NO_SYNC], why);
    if (ok)
        warn_of_cases_left_out(listener, request, count);
    return ok;
}
