#include "run/summary.h"

#include "text/print.h"

static uint64_t bad_rows(const row_counts *counts)
{
    return counts->states[ROW_ERROR] + counts->states[ROW_UNMET];
}

static uint64_t unmet_expects(const row_counts *counts)
{
    return counts->states[ROW_MISMATCH] + counts->states[ROW_UNMET];
}

/* The rows that have a message, whether or not it was shown. */
static uint64_t faults(const delivery *done)
{
    return unmet_expects(&done->counts) +
           (delivery_shows(done, ROW_ERROR) ? done->counts.states[ROW_ERROR] : 0);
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
    const uint64_t mismatches = counts->states[ROW_MISMATCH];
    const char *listing = done->job->rejects ? "" : "; set rejects (--rejects) to list them all";
    if (faults(done) > delivery_most_row_messages(done) && done->options.mode == MODE_WRITE)
        tell(done, NOTICE_ERROR,
             phrase_of("%s and %s did not match; the first %s are shown%s",
                       counted(faults(done) - mismatches, "row error").text,
                       counted(mismatches, "row").text,
                       grouped(delivery_most_row_messages(done)).text,
                       bad_rows(counts) > 0 ? listing : ""));
    if (done->job->on_error == ON_ERROR_SKIP && bad_rows(counts) > 0)
        tell(done, NOTICE_WARNING,
             phrase_of("skipped %s%s", counted(bad_rows(counts), "bad row").text, listing));
}

static void tell_warnings(const delivery *done)
{
    const row_counts *counts = &done->counts;
    const key_survey survey = counts->survey;
    if (counts->states[ROW_MISSING] > 0)
        tell(done, NOTICE_WARNING,
             phrase_of("%s had a missing value, and so no result",
                       counted(counts->states[ROW_MISSING], "row").text));
    if (counts->titles + counts->blank > 0)
        tell(done, NOTICE_WARNING,
             phrase_of("dropped %s%s%s%s",
                       counts->titles ? counted(counts->titles, "line").text : "",
                       counts->titles ? " above the header" : "",
                       counts->titles && counts->blank ? " and " : "",
                       counts->blank ? counted(counts->blank, "blank row").text : ""));
    if ((survey.lengths & (survey.lengths - 1)) != 0 && !survey.has_leading_zero)
        tell(done, NOTICE_WARNING,
             phrase_of("the quadkeys differ in length and none starts with 0, so they may have "
                       "lost leading zeros; if so, use --depth %u --pad",
                       bit_length(survey.lengths)));
    if (counts->wrote_root)
        tell(done, NOTICE_WARNING,
             phrase_of("the root was written as an empty field, which reads back as missing; use "
                       "to: tile (--to tile) to keep it"));
}

static void tell_account(const delivery *done)
{
    const row_counts *counts = &done->counts;
    const uint64_t *states = counts->states;
    const uint64_t total = row_counts_total(counts);
    const uint64_t skipped = done->job->on_error == ON_ERROR_SKIP ? bad_rows(counts) : 0;
    tell(done, NOTICE_DETAIL,
         phrase_of("%s read: %s answered, %s missing, %s skipped, %s; %s written",
                   counted(total, "row").text,
                   grouped(total - states[ROW_MISSING] - bad_rows(counts)).text,
                   grouped(states[ROW_MISSING]).text, grouped(skipped).text,
                   counted(bad_rows(counts) - skipped, "error").text,
                   counted(counts->written, "row").text));
}

static void tell_findings(const delivery *done, uint64_t compared, uint64_t differences)
{
    const observer *to = done->options.observer;
    const struct job *job = done->job;
    const bool is_spoilt = done->new_baseline && done->new_baseline->is_spoilt;
    const bool is_updated = done->new_baseline && !is_spoilt;
    buffer heading = {0};
    buffer_printf(&heading, "%s ", differences > 0 ? "FAIL" : is_updated ? "UPDATED" : "PASS");
    if (job->where.file)
        buffer_printf(&heading, "%s:%s: ", job->where.file, index_phrase(job->where.line).text);
    if (job->name)
        buffer_printf(&heading, "%s: ", job->name);
    if (is_updated)
        buffer_printf(&heading, "%s written to %s", counted(compared, "row").text, job->baseline);
    else
        buffer_printf(&heading, "%s compared", counted(compared, "row").text);
    if (differences > 0)
        buffer_printf(&heading, ", %s%s", counted(differences, "difference").text,
                      is_spoilt ? "; the baseline is left as it was" : "");
    to->notice(NOTICE_VERDICT, NOWHERE, buffer_span(&heading));
    buffer_free(&heading);
    span rest = buffer_span(&done->findings.lines);
    for (span line; span_split(&rest, '\n', &line) && line.size > 0;)
        observer_tell(to, NOTICE_VERDICT, NOWHERE, "  %.*s", (int)line.size, line.data);
}

bool summary_give(const delivery *done, bool *has_passed)
{
    const uint64_t differences =
        faults(done) + (done->baseline ? baseline_differences(done->baseline) : 0);
    tell_faults(done);
    if (done->options.mode == MODE_WRITE) {
        tell_warnings(done);
    } else {
        const uint64_t compared =
            done->job->baseline ? done->counts.written : done->counts.expected;
        if (compared == 0 && !(done->baseline && differences > 0))
            return fail(done->why, done->job->where,
                        "the job has no row to compare; give it rows, and a baseline or an expect");
        if (done->new_baseline)
            done->new_baseline->is_spoilt = unmet_expects(&done->counts) > 0;
        tell_findings(done, compared, differences);
    }
    tell_account(done);
    *has_passed = differences == 0;
    return true;
}
