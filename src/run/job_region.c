#include "run/job_region.h"

#include "job/region_settings.h"
#include "job/setting_values.h"
#include "query/evaluate.h"
#include "query/row_area.h"
#include "table/region/region_file.h"
#include "text/memory.h"

#include <stdlib.h>

static void give(key_texts *values, key which, span text)
{
    values->given |= KEY_BIT(which);
    values->text[which] = text;
}

static void add_box_of_row(region *into, batch *rows)
{
    if (rows->plan->from->is_degrees) {
        region_add_box(into, batch_bounds(rows, 0));
    } else if (batch_begin_row(rows, 0)) {
        while (batch_next_results(rows))
            for (size_t i = 0; i < rows->results.count; i++)
                region_add_cell(into, cell_at(&rows->results.cells, i));
    }
}

/* The box is read as a query for its compact cover, so it is checked as any other box is. */
static bool add_box(region *into, struct job *job, const delivery *out)
{
    const key_set own = job_region_box_keys(job);
    key_set left =
        own | (job->values.given & (AREA_KEYS | KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_MAX_CELLS)));
    key_texts values = {0};
    for (key each; take_key(&left, &each);)
        give(&values, each, buffer_span(job->settings[each]->items));
    give(&values, KEY_COMPACT, SPAN("true"));
    give(&values, KEY_SNAP, SPAN("false")); /* the region snaps itself */
    job->extras.depth_is_regions = (own & degrees_box_notation.keys) == 0;
    if (!job->extras.depth_is_regions)
        give(&values, KEY_DEPTH, SPAN("0"));
    const plan_request request = {.origin = ORIGIN_FLAGS,
                                  .extras = &(plan_extras){0},
                                  .defaults = &values,
                                  .given_op = &cover_operation};
    struct plan plan;
    problem wrong = {0};
    if (plan_make(&plan, &request, &wrong)) {
        batch *rows = batch_new(out->options.kernel);
        batch_use_plan(rows, &plan);
        rows->explains = true;
        rows->count = 1;
        batch_evaluate(rows);
        if (row_is_good(rows, 0))
            add_box_of_row(into, rows);
        if (!row_is_good(rows, 0))
            problem_set(&wrong, NOWHERE, "%.*s", (int)batch_message(rows, 0).size,
                        batch_message(rows, 0).data);
        batch_free(rows);
    }
    if (problem_is_set(&wrong))
        problem_set(out->why, job->settings[first_key(own)]->where, "%s",
                    buffer_string(&wrong.text));
    problem_free(&wrong);
    return !problem_is_set(out->why);
}

static bool add_file(region *into, const struct job *job, const delivery *out)
{
    const setting *const *of = job->settings;
    const region_request request = {.file = of[SET_REGION],
                                    .from = of[SET_REGION_FROM],
                                    .where = of[SET_WHERE],
                                    .with_properties = job->op->uses & USES_PROPERTIES,
                                    .properties = of[SET_PROPERTIES],
                                    .wrap = of[KEY_WRAP],
                                    .pad = job_region_pad(job)};
    return region_read_file(into, &request, out) &&
           (!request.with_properties || into->properties.names.count > 0 || job->status ||
            fail(out->why, request.file->where,
                 "the region has no properties for %s to add; set status (--status) to mark the "
                 "rows that are outside it, or use filter",
                 job->op->name));
}

static bool load_region(struct job *job, const delivery *out)
{
    if (!job->settings[SET_REGION] && job_region_box_keys(job) == 0)
        return true;
    region *made = job->extras.region = allocate(1, sizeof *made);
    if (!setting_read_boolean(job->settings[KEY_SNAP], true, &made->snaps, out->why) ||
        !(job->settings[SET_REGION] ? add_file(made, job, out) : add_box(made, job, out)))
        return false;
    region_finish(made, job->op->needs_table);
    if (job->op->uses & USES_PROPERTIES)
        properties_finish(&made->properties, made->feature_count, job->output_delimiter,
                          job->escaping);
    return true;
}

/* A check draws no plot. */
static bool load_outline(struct job *job, const delivery *out)
{
    const region_request request = {.file = job->settings[SET_OUTLINE],
                                    .wrap = job->settings[KEY_WRAP],
                                    .pad = job_region_pad(job)};
    if (!request.file || !job->plot || out->options.mode != MODE_WRITE)
        return true;
    region *made = job->extras.outline = allocate(1, sizeof *made);
    if (!region_read_file(made, &request, out))
        return false;
    region_finish(made, false);
    return true;
}

bool job_regions_load(struct job *job, const delivery *out)
{
    return load_region(job, out) && load_outline(job, out);
}

static void discard(region *loaded)
{
    if (loaded)
        region_free(loaded);
    free(loaded);
}

void job_regions_free(struct job *job)
{
    discard(job->extras.region);
    discard(job->extras.outline);
}
