#include <config.h>

#include "cli/baekjoon.h"
#include "cli/console.h"
#include "cli/generate.h"
#include "cli/help.h"
#include "cli/process.h"
#include "engine/run.h"
#include "engine/sheet.h"
#include "text/memory.h"

#include <unistd.h>

/* Whether the flags hold a query: a cell, a box, a shape or a region. */
static bool flags_have_place(const settings *flags)
{
    const setting *named = settings_get(flags, KEY_OP);
    const operation *op = named ? operation_find(span_trim(buffer_span(named->items))) : NULL;
    /* The box of an operation that needs a table is its region, and not a query. */
    if (op && op->needs_table && op->uses & USES_REGION)
        return false;
    return (settings_keys(flags) & PLACE_KEYS) != 0 ||
           (settings_get(flags, SET_REGION) && operation_can_ask_of_region(op));
}

static bool one_job_run(struct run *run, job_sources sources)
{
    sources.folders = &run->folders;
    sources.used_variables = &run->used_variables;
    struct job job;
    const bool ok =
        job_prepare(&job, &sources, &run->why) && run_admit(run, &job) && run_job(run, &job, NULL);
    job_free(&job);
    return ok;
}

/* More are accepted and not used: long before this, reading the input is the limit. */
enum { MAX_THREADS = 256 };

/* Scripts start many such runs, and counting the CPUs takes longer than the answer does. */
static bool asks_for_one_result(const options *chosen)
{
    return chosen->op && !chosen->op->begin && !chosen->last_step && chosen->operand_count == 0 &&
           !settings_get(&chosen->flags, SET_INPUT) && flags_have_place(&chosen->flags);
}

static bool configure(struct run *run, const options *chosen)
{
    const char *const *given = chosen->given;
    const char *kernel_name = given[OPTION_KERNEL] ? given[OPTION_KERNEL] : "auto";
    run->options.kernel = kernel_find(kernel_name);
    if (!run->options.kernel)
        return fail(
            &run->why, NOWHERE,
            "--kernel %s is not in this build, or cannot run on this CPU; use auto or portable",
            quoted(span_of(kernel_name)).text);
    uint64_t threads =
        given[OPTION_THREADS] || asks_for_one_result(chosen) ? 1 : process_cpu_count();
    if (!option_read_number(chosen, OPTION_THREADS, 1, &threads, &run->why) ||
        !option_read_number(chosen, OPTION_MAX_MESSAGES, 0, &run->options.max_messages, &run->why))
        return false;
    run->options.threads = (unsigned)smaller(threads, MAX_THREADS);
    if (given[OPTION_MAX_MESSAGES] && run->options.max_messages == 0)
        run->options.max_messages = UINT64_MAX;
    run->files.skips_sync = given[OPTION_NO_SYNC] != NULL;
    run->options.shows_working = given[OPTION_EXPLAIN] != NULL;
    run->options.is_strict = given[OPTION_STRICT] != NULL;
    return true;
}

static bool print_about(const struct run *run, const options *chosen)
{
    const setting *of_step = chosen->last_step ? settings_get(chosen->last_step, KEY_OP) : NULL;
    buffer text = {0};
    if (chosen->given[OPTION_HELP_ALL])
        help_write_all(&text);
    else if (chosen->given[OPTION_HELP] && chosen->generates)
        buffer_add(&text, span_of(generate_help));
    else if (chosen->given[OPTION_HELP])
        help_write(&text, of_step ? operation_find(setting_text(of_step)) : chosen->op);
    else
        buffer_printf(&text, "quadbatch %s (%s kernel)\n", PACKAGE_VERSION,
                      run->options.kernel->name);
    console_print(buffer_span(&text));
    buffer_free(&text);
    return true;
}

/* The one job that flags alone describe: a table if there is an input, else a single query. */
static bool run_flags(struct run *run, options *chosen)
{
    settings *flags = &chosen->flags;
    const setting *op_flag = settings_get(flags, KEY_OP);
    if (chosen->op && op_flag && operation_find(buffer_span(op_flag->items)) != chosen->op)
        return fail(&run->why, NOWHERE, "--op %s is not %s; name one operation",
                    quoted(buffer_span(op_flag->items)).text, chosen->op->name);
    if (!operands_check_not_values(chosen, &run->why))
        return false;
    if (chosen->op)
        setting_add(settings_open(flags, KEY_OP, NOWHERE, false), span_of(chosen->op->name));
    for (size_t i = 0; i < chosen->operand_count; i++)
        setting_add(settings_open(flags, SET_INPUT, NOWHERE, true), span_of(chosen->operands[i]));
    if (!settings_get(flags, SET_INPUT) && !flags_have_place(flags))
        setting_add(settings_open(flags, SET_INPUT, NOWHERE, false), SPAN("-"));
    return one_job_run(run, (job_sources){.flags = flags,
                                          .is_bare = !settings_get(flags, SET_INPUT),
                                          .is_sheet = !chosen->op && chosen->operand_count > 0});
}

static phrase advice_for_command(span typed)
{
    for (const option_info *each = program_options; each < program_options + OPTION_COUNT; each++)
        if (span_is(typed, each->name))
            return phrase_of("did you mean --%s?", each->name);
    suggestion likely = {.typed = typed};
    suggestion_offer(&likely, "generate");
    return suggestion_advice(&likely, operation_advice(typed).text);
}

/* The jobs that were never read would also have written to a file that a flag names. */
static void mark_files_of_all_jobs(run_files *files, const settings *flags)
{
    static const setting_id written[] = {SET_OUTPUT, SET_REJECTS, SET_PLOT, SET_BASELINE};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        const setting *flag = settings_get(flags, written[i]);
        run_file *file = flag ? files_find(files, flag->items->data) : NULL;
        if (file)
            file->is_for_all_jobs = true;
    }
}

static bool is_sheet_file(const options *chosen, const char *path)
{
    return !settings_get(&chosen->flags, SET_INPUT) && !path_is_standard(path) &&
           !path_names_descriptor(path) && file_is_sheet(path);
}

/* A sheet among other operands is run as a job file that only names it as its input. */
static bool sheet_job_run(struct run *run, const settings *flags, const char *path)
{
    settings own = {0};
    setting_add(settings_open(&own, SET_INPUT, NOWHERE, false), span_of(path));
    const bool ok = one_job_run(run, (job_sources){.flags = flags,
                                                   .own = &own,
                                                   .where = {path, 1},
                                                   .is_sheet = true,
                                                   .is_one_of_several = true});
    settings_free(&own);
    return ok;
}

static bool run_job_files(struct run *run, const options *chosen)
{
    const char *first = chosen->operands[0];
    if (!strpbrk(first, "./") && !path_is_standard(first) && access(first, F_OK) != 0)
        return fail(&run->why, NOWHERE, "%s is neither an operation nor a job file; %s",
                    quoted(span_of(first)).text, advice_for_command(span_of(first)).text);
    const job_file_options how = {&chosen->flags, chosen->operand_count > 1,
                                  .uses_fast_items = true};
    for (size_t i = 0; i < chosen->operand_count; i++)
        if (!run_protect_job_file(run, chosen->operands[i]))
            return false;
    for (size_t i = 0; i < chosen->operand_count; i++) {
        const char *path = chosen->operands[i];
        if (!(is_sheet_file(chosen, path) ? sheet_job_run(run, &chosen->flags, path)
                                          : job_file_run(run, path, &how))) {
            run->files.has_unread_jobs |= !run->ended_in_a_job || i + 1 < chosen->operand_count;
            mark_files_of_all_jobs(&run->files, &chosen->flags);
            return false;
        }
    }
    return true;
}

/* A pipe cannot be looked at first, so it is a sheet only if input_format says that it is CSV. */
static bool operands_are_sheets(const options *chosen)
{
    const setting *format = settings_get(&chosen->flags, SET_INPUT_FORMAT);
    const bool is_csv = format && reader_find(span_trim(setting_text(format))) == &csv_reader;
    bool are_sheets = !settings_get(&chosen->flags, SET_INPUT);
    for (size_t i = 0; are_sheets && i < chosen->operand_count; i++) {
        const char *path = chosen->operands[i];
        are_sheets =
            path_is_standard(path) || path_names_descriptor(path) ? is_csv : file_is_sheet(path);
    }
    return are_sheets;
}

/* Sheets make one table, as other inputs do. But a check of their expects makes no table, so each
 * gets a verdict of its own, and may have its own columns. */
static bool operands_are_one_table(const struct run *run, const options *chosen)
{
    bool are_checked_apart = run->options.mode == MODE_CHECK && chosen->operand_count > 1 &&
                             !settings_get(&chosen->flags, SET_BASELINE);
    for (size_t i = 0; are_checked_apart && i < chosen->operand_count; i++)
        are_checked_apart = is_sheet_file(chosen, chosen->operands[i]);
    return !are_checked_apart && operands_are_sheets(chosen);
}

static bool choose_mode(struct run *run, const options *chosen)
{
    const char *const *given = chosen->given;
    if (given[OPTION_CHECK] && given[OPTION_UPDATE_BASELINE])
        return fail(&run->why, NOWHERE,
                    "--check and --update-baseline cannot go together; to write the baselines, "
                    "remove --check");
    if (given[OPTION_RUN] && !given[OPTION_JUDGE])
        return fail(&run->why, NOWHERE,
                    "--run tests a program on a judge's cases; add --judge move or --judge zorder");
    if (given[OPTION_TIME_LIMIT] && !given[OPTION_RUN])
        return fail(&run->why, NOWHERE, "--time-limit is only for --run; remove it");
    const bool checks = given[OPTION_CHECK] || given[OPTION_RUN];
    if (given[OPTION_JUNIT] && !checks)
        return fail(&run->why, NOWHERE, "--junit reports on a check; %s",
                    given[OPTION_UPDATE_BASELINE] ? "remove it while you write the baselines"
                                                  : "add --check");
    for (program_option each = OPTION_CASE_COUNT; each <= OPTION_PAIRS; each++)
        if (given[each])
            return fail(&run->why, NOWHERE, "--%s is only for quadbatch generate; remove it",
                        program_options[each].name);
    run->options.mode = checks                          ? MODE_CHECK
                        : given[OPTION_UPDATE_BASELINE] ? MODE_UPDATE
                                                        : MODE_WRITE;
    if (given[OPTION_EXPLAIN] && run->options.mode != MODE_WRITE)
        return fail(&run->why, NOWHERE,
                    "--explain prints the working, but a check prints only its findings; run each "
                    "by itself");
    /* A script that lacks --check would pass for ever. --judge refuses this itself. */
    return run->options.mode != MODE_WRITE || given[OPTION_JUDGE] ||
           !settings_get(&chosen->flags, SET_BASELINE) ||
           fail(&run->why, NOWHERE,
                "--baseline would not be used; add --check to compare with it, or "
                "--update-baseline to write it");
}

static bool dispatch(struct run *run, options *chosen)
{
    const char *const *given = chosen->given;
    if (given[OPTION_HELP] || given[OPTION_HELP_ALL] || given[OPTION_VERSION])
        return print_about(run, chosen);
    if (chosen->generates)
        return generate_run(chosen, run->options.observer, &run->why);
    if (!choose_mode(run, chosen) ||
        (given[OPTION_JUNIT] && !junit_open(&run->verdicts.junit, given[OPTION_JUNIT], &run->why)))
        return false;
    if (given[OPTION_JUDGE])
        return baekjoon_run(run, chosen);
    if (!chosen->op && chosen->operand_count > 0)
        return operands_are_one_table(run, chosen) ? run_flags(run, chosen)
                                                   : run_job_files(run, chosen);
    if (chosen->op || settings_get(&chosen->flags, KEY_OP) ||
        settings_get(&chosen->flags, SET_INPUT) || flags_have_place(&chosen->flags))
        return run_flags(run, chosen);
    return fail(&run->why, NOWHERE,
                "there is nothing to do; name a job file or an operation, or see quadbatch --help");
}

int main(int argc, char **argv)
{
    process_prepare();
    struct run run = {0};
    options chosen;
    const bool is_parsed = options_parse(&chosen, argc, argv, &run.why);
    run.options.observer = console_open(chosen.given[OPTION_QUIET]     ? NOTICE_ERROR
                                        : chosen.given[OPTION_VERBOSE] ? NOTICE_DETAIL
                                                                       : NOTICE_WARNING);
    if (is_parsed && configure(&run, &chosen) && dispatch(&run, &chosen))
        run_check_unused_variables(&run, &chosen.flags);
    const bool is_done = run_end(&run);
    settings_free(&chosen.flags);
    if (!console_close() || !is_done)
        return EXIT_NOT_DONE;
    return run.failed > 0 ? EXIT_DONE_WITH_FAULTS : EXIT_DONE;
}
