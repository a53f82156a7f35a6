#include "engine/extras.h"

#include "batch/evaluate.h"
#include "notation/row_area.h"
#include "table/region_file.h"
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
static bool add_box(const struct step *step, plan_extras *extras, const delivery *out)
{
    const key_set own = step_region_box_keys(step);
    key_set left =
        own | (step->values.given & (AREA_KEYS | KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_MAX_CELLS)));
    key_texts values = {0};
    for (key each; take_key(&left, &each);)
        give(&values, each, buffer_span(step->settings[each]->items));
    give(&values, KEY_COMPACT, SPAN("true"));
    give(&values, KEY_SNAP, SPAN("false")); /* the region snaps itself */
    extras->depth_is_regions = (own & degrees_box_notation.keys) == 0;
    if (!extras->depth_is_regions)
        give(&values, KEY_DEPTH, SPAN("0"));
    const plan_request request = {.origin = ORIGIN_FLAGS,
                                  .extras = &(plan_extras){0},
                                  .defaults = &values,
                                  .given_op = &cover_operation};
    struct plan plan;
    const location where = step->settings[first_key(own)]->where;
    if (!plan_make(&plan, &request, out->why))
        return problem_place(out->why, where);
    batch *rows = batch_new(out->options.kernel);
    batch_use_plan(rows, &plan);
    rows->explains = true;
    rows->count = 1;
    batch_evaluate(rows);
    if (row_is_good(rows, 0))
        add_box_of_row(extras->region, rows);
    const bool ok =
        row_is_good(rows, 0) || fail(out->why, where, "%.*s", (int)batch_message(rows, 0).size,
                                     batch_message(rows, 0).data);
    batch_free(rows);
    return ok;
}

static bool add_file(const struct step *step, region *into, const delivery *out)
{
    const setting *const *of = step->settings;
    const region_request request = {.file = of[SET_REGION],
                                    .from = of[SET_REGION_FROM],
                                    .where = of[SET_WHERE],
                                    .with_properties = step->op->uses & USES_PROPERTIES,
                                    .properties = of[SET_PROPERTIES],
                                    .wrap = of[KEY_WRAP],
                                    .pad = step_false_pad(step)};
    return region_read_file(into, &request, out) &&
           (!request.with_properties || into->properties.names.count > 0 ||
            (out->job->status && step == job_last_step(out->job)) ||
            fail(out->why, request.file->where,
                 "the region has no properties for %s to add; set status (--status) to mark the "
                 "rows that are outside it, or use filter",
                 step->op->name));
}

static bool load_region(const struct step *step, plan_extras *extras, const delivery *out)
{
    if (!step->settings[SET_REGION] && step_region_box_keys(step) == 0)
        return true;
    region *loaded = extras->region = allocate(1, sizeof *loaded);
    if (!setting_read_boolean(step->settings[KEY_SNAP], true, &loaded->snaps, out->why) ||
        !(step->settings[SET_REGION] ? add_file(step, loaded, out) : add_box(step, extras, out)))
        return step_blame(step, out->why);
    region_finish(loaded, step->op->needs_table);
    if (step->op->uses & USES_PROPERTIES)
        properties_finish(&loaded->properties, loaded->feature_count, out->job->output_delimiter,
                          out->job->escaping);
    return true;
}

/* A check draws no plot. */
static bool load_outline(plan_extras *extras, const delivery *out)
{
    const struct job *job = out->job;
    const region_request request = {.file = job->settings[SET_OUTLINE],
                                    .wrap = job->settings[KEY_WRAP],
                                    .pad = step_false_pad(job->steps)};
    if (!request.file || !job->plot || out->options.mode != MODE_WRITE)
        return true;
    extras->outline = allocate(1, sizeof *extras->outline);
    if (!region_read_file(extras->outline, &request, out))
        return false;
    region_finish(extras->outline, false);
    return true;
}

bool extras_load(delivery *out)
{
    const struct job *job = out->job;
    plan_extras *extras = out->extras = allocate(job->step_count, sizeof *extras);
    for (size_t i = 0; i < job->step_count; i++) {
        extras[i] = job->steps[i].extras;
        extras[i].aggregates = allocate(1, sizeof *extras[i].aggregates);
        if (!load_region(&job->steps[i], &extras[i], out))
            return false;
    }
    return load_outline(&extras[job->step_count - 1], out);
}

static void discard(region *loaded)
{
    if (loaded)
        region_free(loaded);
    free(loaded);
}

void extras_free(delivery *out)
{
    for (plan_extras *each = out->extras; each < out->extras + out->job->step_count; each++) {
        discard(each->region);
        discard(each->outline);
        if (each->aggregates)
            aggregate_set_free(each->aggregates);
        free(each->aggregates);
    }
    free(out->extras);
}
