#include "engine/summary.h"

#include "region/region.h"

static uint64_t bad_rows(const row_counts *counts)
{
    return counts->states[ROW_ERROR] + counts->states[ROW_UNMET];
}

uint64_t summary_unmet_expects(const delivery *done)
{
    return done->counts.states[ROW_MISMATCH] + done->counts.states[ROW_UNMET];
}

uint64_t summary_blank_expects(const delivery *done)
{
    return delivery_has_expect_column(done) ? done->counts.read - done->counts.expected : 0;
}

/* A bad or missing row that has an expect is counted as that says, so none is counted twice. */
uint64_t summary_faults(const delivery *done)
{
    const uint64_t *states = done->counts.states;
    const uint64_t unmet = summary_unmet_expects(done);
    if (!done->options.is_strict)
        return unmet + (delivery_shows(done, ROW_ERROR) ? states[ROW_ERROR] : 0);
    return unmet + (delivery_has_expect_column(done) ? summary_blank_expects(done)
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
    tell_account(done);
}
