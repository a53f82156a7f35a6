#include "list/single_query.h"

static void warn_of_bare_csv(const row_layout *layout, const delivery *out)
{
    const struct job *job = out->job;
    if (job->writer->is_bare && !job->settings[SET_OUTPUT_FORMAT] &&
        schema_count(&layout->columns) > 1 && path_has_format_suffix(job->output, ".csv"))
        observer_tell(out->options.observer, NOTICE_WARNING, (location){job->output, 0},
                      "one query's results are written bare, with spaces between their columns; "
                      "for CSV with a header, add --format csv");
}

bool single_query_layout(row_layout *self, const delivery *out)
{
    const struct job *job = out->job;
    *self = (row_layout){.printed_count = 1, .delimiter = job->output_delimiter};
    if (!job->has_one_query) {
        schema_add(&self->columns, SPAN("result"), COLUMN_RESULT);
        return true;
    }
    const plan_request request = {.origin = ORIGIN_FLAGS,
                                  .extras = &job->extras,
                                  .defaults = &job->values,
                                  .varying = job->query_keys & ~job->values.given,
                                  .insisted = job->query_keys};
    struct plan plan;
    problem wrong = {0};
    if (plan_make(&plan, &request, &wrong)) {
        plan_name_columns(&plan, &self->columns);
        self->printed_count = plan.column_count;
        self->attached_count = schema_count(&self->columns) - plan.column_count;
        warn_of_bare_csv(self, out);
    } else {
        problem_set(out->why, job->where, "%s", buffer_string(&wrong.text));
    }
    problem_free(&wrong);
    return !problem_is_set(out->why);
}

bool single_query_fill(void *is_asked, query_list *list, problem *why)
{
    (void)why;
    if (!*(bool *)is_asked)
        query_list_add(list, NULL, NULL, 0, 0);
    *(bool *)is_asked = true;
    return true;
}
