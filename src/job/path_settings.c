#include "job/path_settings.h"

#include "job/setting_values.h"
#include "notation/path.h"

bool job_compile_paths(const struct job *self, plan_extras *extras, problem *why)
{
    const setting *template = self->settings[SET_TEMPLATE], *pattern = self->settings[SET_PATTERN];
    problem wrong = {0};
    extras->template = template ? path_template_new(setting_text(template), &wrong) : NULL;
    extras->pattern = pattern ? path_pattern_new(setting_text(pattern), &wrong) : NULL;
    const setting *blamed = template && !extras->template ? template
                            : pattern && !extras->pattern ? pattern
                                                          : NULL;
    if (blamed) {
        problem_set(why, blamed->where, "%s", buffer_string(&wrong.text));
        job_free_paths(extras);
    }
    problem_free(&wrong);
    return !blamed;
}

void job_free_paths(plan_extras *extras)
{
    path_template_free((path_template *)extras->template);
    path_pattern_free((path_pattern *)extras->pattern);
    extras->template = NULL;
    extras->pattern = NULL;
}
