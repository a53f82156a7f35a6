#include "engine/verdict.h"

#include "region/region.h"
#include "text/print.h"

static uint64_t bad_rows(const row_counts *counts)
{
    return counts->states[ROW_ERROR] + counts->states[ROW_UNMET];
}

static uint64_t summary_unmet_expects(const delivery *done)
{
    return done->counts.states[ROW_MISMATCH] + done->counts.states[ROW_UNMET];
}

/* A bad or missing row that has an expect is counted as that says, so none is counted twice. */
uint64_t summary_faults(const delivery *done)
{
    const uint64_t *states = done->counts.states;
    const uint64_t unmet = summary_unmet_expects(done);
    if (!done->options.is_strict)
        return unmet + (delivery_shows(done, ROW_ERROR) ? states[ROW_ERROR] : 0);
    const uint64_t lacking = delivery_rows_lacking_expect(done);
    return unmet + (lacking > 0 || delivery_has_expect_column(done)
                        ? lacking
                        : states[ROW_ERROR] + states[ROW_MISSING]);
}

/* Counts are about the job's table if it has just one, and otherwise about the job. */
static void tell(const delivery *done, notice_level level, phrase text)
{
    const struct job *job = done->job;
    const bool has_one_source = !job->inputs || job->inputs->count == 1;
    const location where = has_one_source ? (location){done->reading.file, 0} : job->where;
    observer_tell(done->options.observer, level, where, "%s%s%s", job->name ? job->name : "",
                  job->name ? ": " : "", text.text);
}

static void tell_faults(const delivery *done)
{
    const row_counts *counts = &done->counts;
    const uint64_t faults = summary_faults(done), mismatches = counts->states[ROW_MISMATCH];
    const char *listing = done->job->rejects ? "" : "; set rejects (--rejects) to list them all";
    if (faults > done->shown && done->options.mode == MODE_WRITE)
        tell(done, NOTICE_ERROR,
             phrase_of("%s and %s did not match; showing %s (--max-messages 0 shows all)%s",
                       counted(faults - mismatches, "row error").text,
                       counted(mismatches, "row").text, grouped(done->shown).text,
                       bad_rows(counts) > 0 ? listing : ""));
    if (done->job->on_error == ON_ERROR_SKIP && bad_rows(counts) > 0)
        tell(done, NOTICE_WARNING,
             phrase_of("skipped %s%s", counted(bad_rows(counts), "bad row").text, listing));
}

static void tell_warnings(const delivery *done)
{
    const row_counts *counts = &done->counts;
    if (counts->states[ROW_MISSING] > 0)
        tell(done, NOTICE_WARNING,
             phrase_of("%s had a missing value%s, and so no result",
                       counted(counts->states[ROW_MISSING], "row").text,
                       done->job->step_count > 1 ? " or got no cell from a step" : ""));
    if (counts->titles + counts->blank > 0)
        tell(done, NOTICE_WARNING,
             phrase_of("dropped %s%s%s%s",
                       counts->titles ? counted(counts->titles, "line").text : "",
                       counts->titles ? " above the header" : "",
                       counts->titles && counts->blank ? " and " : "",
                       counts->blank ? counted(counts->blank, "blank row").text : ""));
    if (counts->wrote_root)
        tell(done, NOTICE_WARNING,
             phrase_of("the root was written as an empty field, which reads back as missing; use "
                       "to: tile (--to tile) to keep it"));
}

static void tell_account(const delivery *done)
{
    const row_counts *counts = &done->counts;
    const uint64_t *states = counts->states;
    const uint64_t total = counts->read;
    const uint64_t skipped = done->job->on_error == ON_ERROR_SKIP ? bad_rows(counts) : 0;
    tell(done, NOTICE_DETAIL,
         phrase_of("%s read: %s answered, %s missing, %s skipped, %s; %s written",
                   counted(total, "row").text,
                   grouped(total - smaller(total, states[ROW_MISSING] + bad_rows(counts))).text,
                   grouped(states[ROW_MISSING]).text, grouped(skipped).text,
                   counted(bad_rows(counts) - skipped, "error").text,
                   counted(counts->written, "row").text));
}

/* A region that holds no row is often the wrong one, or has its axes swapped. */
static void tell_rows_in_regions(const delivery *done)
{
    for (size_t i = 0; i < done->job->step_count; i++) {
        const struct step *step = &done->job->steps[i];
        const region *within = done->extras[i].region;
        if (!within || !step->op->needs_table)
            continue;
        const bool is_none = within->rows_held == 0 && done->options.mode == MODE_WRITE;
        tell(done, is_none ? NOTICE_WARNING : NOTICE_DETAIL,
             phrase_of("%s%s of %s in the region", step_label(step).text,
                       grouped(within->rows_held).text, counted(within->rows_tested, "row").text));
    }
}

static void tell_small_counts(const delivery *done)
{
    for (size_t i = 0; i < done->job->step_count; i++) {
        const struct step *step = &done->job->steps[i];
        const uint64_t left_out = done->extras[i].aggregates->left_out;
        if (step->min_count != NO_DECIMAL)
            tell(done, left_out > 0 ? NOTICE_WARNING : NOTICE_DETAIL,
                 phrase_of("%sleft out %s with a count below %s", step_label(step).text,
                           counted(left_out, "result").text,
                           setting_string(step->settings[SET_MIN_COUNT], "")));
    }
}

/* A baseline vouches for the bad rows in it, so no later check would speak of them. */
static void tell_recorded_bad_rows(const delivery *done)
{
    const uint64_t count = done->counts.states[ROW_ERROR];
    if (count > 0 && done->job->on_error == ON_ERROR_CONTINUE && !delivery_shows(done, ROW_ERROR))
        tell(done, NOTICE_WARNING,
             phrase_of("the baseline records %s, which --check will accept; to see why, run with "
                       "--check --strict in place of --update-baseline",
                       counted(count, "bad row").text));
}

void summary_tell(const delivery *done)
{
    tell_faults(done);
    if (done->options.mode == MODE_WRITE)
        tell_warnings(done);
    if (done->options.mode == MODE_UPDATE)
        tell_recorded_bad_rows(done);
    tell_rows_in_regions(done);
    tell_small_counts(done);
    tell_account(done);
}

typedef struct {
    const run_file *output;
    size_t job_number;
    problem complaint;
} feeder;

static size_t count_feeders(const run_verdicts *self)
{
    return self->feeders.size / sizeof(feeder);
}

static void complain_of_nothing_to_compare(const delivery *done, problem *why)
{
    const bool is_update = done->options.mode == MODE_UPDATE;
    const location where = done->job->where;
    if (done->counts.read == 0 || done->job->baseline)
        problem_set(why, where,
                    "the job gives no rows, so no baseline or expect can test it; check its input");
    else if (delivery_has_expect_column(done) && !is_update)
        problem_set(why, where, "every expect is blank, so nothing is compared; fill them in");
    else if (is_update)
        problem_set(why, where,
                    "the job has no baseline to write, and no expect; name a file for it with "
                    "baseline: FILE (--baseline FILE)");
    else if (done->likely_expect.text[0])
        problem_set(why, where,
                    "the job has nothing to compare; if the column %s has the right answers, "
                    "rename it to expect, or say so (--column expect=%s)",
                    done->likely_expect.text, done->likely_expect.text);
    else
        problem_set(why, where,
                    "the job has nothing to compare; give its rows an expect, or name a baseline "
                    "with baseline: FILE (--baseline FILE)");
}

static void add_difference_count(const delivery *done, uint64_t differences, buffer *out)
{
    buffer_printf(out, ", %s", counted(differences, "difference").text);
    if (done->new_baseline && done->new_baseline->is_spoilt)
        buffer_add(out, SPAN("; the baseline is left as it was"));
    if (done->findings.count < differences)
        buffer_printf(out, "; showing %s (--max-messages 0 shows all)",
                      grouped(done->findings.count).text);
}

static void summarise(const delivery *done, job_verdict verdict, uint64_t compared,
                      uint64_t differences, buffer *out)
{
    if (verdict == JOB_IS_FEEDER) {
        buffer_printf(out, "%s for a later job, and nothing to compare",
                      counted(done->counts.written, "row").text);
        return;
    }
    buffer_printf(out, "%s compared", counted(compared, "row").text);
    const uint64_t lacking = delivery_rows_lacking_expect(done);
    if (lacking > 0)
        buffer_printf(out, ", %s with %s expect", counted(lacking, "row").text,
                      delivery_has_expect_column(done) ? "a blank" : "no");
    if (differences > 0)
        add_difference_count(done, differences, out);
}

static void add_heading(const struct job *job, const char *word, buffer *out)
{
    buffer_printf(out, "%s ", word);
    if (job->where.file)
        buffer_printf(out, "%s:%s: ", job->where.file, index_phrase(job->where.line).text);
    if (job->name)
        buffer_printf(out, "%s: ", job->name);
}

/* It is only said once the new baseline is in place. */
static void prepare_announcement(const delivery *done)
{
    run_file *file = done->new_baseline;
    buffer *text = &file->announcement;
    const uint64_t changed =
        done->baseline ? baseline_differences(done->baseline) : done->counts.written;
    file->is_unchanged = done->baseline && changed == 0;
    add_heading(done->job, file->is_unchanged ? "UNCHANGED" : "UPDATED", text);
    buffer_printf(text, "%s %s %s", counted(done->counts.written, "row").text,
                  file->is_unchanged ? "left unchanged in" : "written to", done->job->baseline);
    if (!file->is_unchanged && file->output.draft.replaces)
        buffer_printf(text, ", %s changed", counted(changed, "row").text);
}

static void tell_verdict(const delivery *done, job_verdict verdict, span summary)
{
    static const char *const words[] = {
        [JOB_PASSED] = "PASS", [JOB_FAILED] = "FAIL", [JOB_IS_FEEDER] = "RAN"};
    const observer *to = done->options.observer;
    buffer heading = {0};
    add_heading(done->job, words[verdict], &heading);
    buffer_add(&heading, summary);
    to->notice(NOTICE_VERDICT, NOWHERE, buffer_span(&heading));
    buffer_free(&heading);
    span rest = buffer_span(&done->findings.lines);
    for (span line; span_split(&rest, '\n', &line) && line.size > 0;)
        observer_tell(to, NOTICE_VERDICT, NOWHERE, "  %.*s", (int)line.size, line.data);
}

static void add_test_case(junit_report *report, const delivery *done, job_verdict verdict,
                          span summary)
{
    static const junit_outcome outcomes[] = {
        [JOB_PASSED] = JUNIT_PASSED, [JOB_FAILED] = JUNIT_FAILED, [JOB_IS_FEEDER] = JUNIT_SKIPPED};
    const struct job *job = done->job;
    junit_add(report,
              &(junit_case){outcomes[verdict],
                            job->where.file ? job->where : (location){done->reading.file, 0},
                            job->name, summary, buffer_span(&done->findings.lines)});
}

/* From another program's answers or from a baseline. In an update, the old baseline's do not count.
 */
static uint64_t count_other_differences(const delivery *done)
{
    if (done->marker)
        return done->marker->differences;
    return done->baseline && !done->new_baseline ? baseline_differences(done->baseline) : 0;
}

bool verdict_give(run_verdicts *self, const delivery *done, job_verdict *verdict)
{
    const bool has_answers = done->job->baseline || done->marker;
    const uint64_t compared = has_answers ? done->counts.written : done->counts.expected;
    const uint64_t differences = summary_faults(done) + count_other_differences(done);
    *verdict = differences > 0 ? JOB_FAILED : JOB_PASSED;
    if (compared == 0 &&
        !(differences > 0 && ((has_answers && !done->new_baseline) || done->options.is_strict))) {
        if (!done->output || done->job->baseline) {
            complain_of_nothing_to_compare(done, done->why);
            return false;
        }
        feeder *added = buffer_push(&self->feeders, sizeof *added);
        *added = (feeder){.output = done->output, .job_number = done->job_number};
        complain_of_nothing_to_compare(done, &added->complaint);
        *verdict = differences > 0 ? JOB_FAILED : JOB_IS_FEEDER;
    }
    if (done->new_baseline) {
        done->new_baseline->is_spoilt =
            summary_unmet_expects(done) > 0 || (done->options.is_strict && differences > 0);
        prepare_announcement(done);
    }
    buffer summary = {0};
    summarise(done, *verdict, compared, differences, &summary);
    if (!done->new_baseline || *verdict == JOB_FAILED)
        tell_verdict(done, *verdict, buffer_span(&summary));
    add_test_case(&self->junit, done, *verdict, buffer_span(&summary));
    buffer_free(&summary);
    return true;
}

void verdicts_note_read(const run_verdicts *self, run_file *file)
{
    if (file)
        file->feeders_read = count_feeders(self);
}

void verdicts_check_feeders(run_verdicts *self, size_t *finished, problem *why)
{
    feeder *feeders = (void *)self->feeders.data;
    for (size_t i = 0; i < count_feeders(self) && !problem_is_set(why); i++) {
        if (i >= feeders[i].output->feeders_read) {
            *finished = feeders[i].job_number;
            problem_pass_on(&feeders[i].complaint, why);
        }
    }
}

void verdicts_end(run_verdicts *self, const problem *why)
{
    feeder *feeders = (void *)self->feeders.data;
    if (problem_is_set(why))
        junit_add(&self->junit, &(junit_case){JUNIT_ERROR, problem_location(why), "the run",
                                              buffer_span(&why->text), buffer_span(&why->text)});
    for (size_t i = 0; i < count_feeders(self); i++)
        problem_free(&feeders[i].complaint);
    buffer_free(&self->feeders);
}
