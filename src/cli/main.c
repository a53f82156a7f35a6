#include "cli/baekjoon.h"
#include "cli/console.h"
#include "cli/flag_job.h"
#include "cli/help.h"
#include "cli/operand_advice.h"
#include "cli/process.h"
#include "jobfile/job_file.h"

#include <unistd.h>

/* More are accepted and not used: long before this, reading the input is the limit. */
enum { MAX_THREADS = 256 };

static bool configure(struct run *run, const options *chosen)
{
    const char *const *given = chosen->given;
    const char *kernel_name = given[OPTION_KERNEL] ? given[OPTION_KERNEL] : "auto";
    run->kernel = kernel_find(kernel_name);
    if (!run->kernel)
        return fail(
            &run->why, NOWHERE,
            "--kernel %s is not in this build, or cannot run on this CPU; use auto or portable",
            quoted(span_of(kernel_name)).text);
    qb_offset threads = {process_cpu_count(), false};
    if (given[OPTION_THREADS] &&
        (parse_integer(span_of(given[OPTION_THREADS]), false, &threads) != PARSE_OK ||
         threads.negative || threads.magnitude == 0))
        return fail(&run->why, NOWHERE, "--threads %s is not a count; use 1 or more",
                    quoted(span_of(given[OPTION_THREADS])).text);
    run->threads = (unsigned)smaller(threads.magnitude, MAX_THREADS);
    return true;
}

static bool print_about(const struct run *run, const options *chosen)
{
    buffer text = {0};
    if (chosen->given[OPTION_HELP])
        help_write(&text, chosen->op);
    else
        buffer_printf(&text, "quadbatch %s (%s kernel)\n", PACKAGE_VERSION, run->kernel->name);
    console_print(buffer_span(&text));
    buffer_free(&text);
    return true;
}

static bool run_judge(struct run *run, const options *chosen)
{
    if (chosen->op || chosen->operand_count > 1 || run->mode != MODE_WRITE)
        return fail(
            &run->why, NOWHERE,
            "--judge takes no operation and no check, and one file at most; remove the rest");
    return baekjoon_run(run, chosen->given[OPTION_JUDGE],
                        chosen->operand_count > 0 ? chosen->operands[0] : "-", &chosen->flags);
}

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
    return flag_job_run(run, flags);
}

static bool run_job_files(struct run *run, const options *chosen)
{
    const char *first = chosen->operands[0];
    if (!strpbrk(first, "./") && !path_is_standard(first) && access(first, F_OK) != 0)
        return fail(&run->why, NOWHERE, "%s is neither an operation nor a job file; %s",
                    quoted(span_of(first)).text, operation_advice(span_of(first)).text);
    const job_file_options how = {&chosen->flags, chosen->operand_count > 1,
                                  .uses_fast_items = true};
    for (size_t i = 0; i < chosen->operand_count; i++)
        if (!run_protect_job_file(run, chosen->operands[i]))
            return false;
    for (size_t i = 0; i < chosen->operand_count; i++)
        if (!job_file_run(run, chosen->operands[i], &how))
            return false;
    return true;
}

static bool dispatch(struct run *run, options *chosen)
{
    const char *const *given = chosen->given;
    if (given[OPTION_HELP] || given[OPTION_VERSION])
        return print_about(run, chosen);
    if (given[OPTION_CHECK] && given[OPTION_UPDATE_BASELINE])
        return fail(&run->why, NOWHERE,
                    "--check and --update-baseline cannot go together; to write the baselines, "
                    "remove --check");
    run->mode = given[OPTION_CHECK]             ? MODE_CHECK
                : given[OPTION_UPDATE_BASELINE] ? MODE_UPDATE
                                                : MODE_WRITE;
    if (given[OPTION_JUDGE])
        return run_judge(run, chosen);
    if (!chosen->op && chosen->operand_count > 0)
        return run_job_files(run, chosen);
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
    run.observer = console_open(chosen.given[OPTION_QUIET]     ? NOTICE_ERROR
                                : chosen.given[OPTION_VERBOSE] ? NOTICE_DETAIL
                                                               : NOTICE_WARNING);
    if (is_parsed && configure(&run, &chosen))
        dispatch(&run, &chosen);
    const bool is_done = run_end(&run);
    settings_free(&chosen.flags);
    if (!console_close() || !is_done)
        return EXIT_NOT_DONE;
    return run.failed > 0 ? EXIT_DONE_WITH_FAULTS : EXIT_DONE;
}
