#include "list/single_query.h"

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
