#include "job/paths.h"

#include "io/path.h"
#include "job/input_patterns.h"

static bool is_path(setting_id id)
{
    const setting_type type = setting_describe(id).type;
    return type == SETTING_PATH || type == SETTING_PATHS;
}

static span folder_for(span path, const char *job_file)
{
    const bool is_relative = path.size > 0 && path.data[0] != '/' && !span_equals(path, SPAN("-"));
    return is_relative && job_file && !path_names_descriptor(job_file) ? path_directory(job_file)
                                                                       : SPAN("");
}

static bool add_item(setting *to, span text, const resolve_context *context, problem *why)
{
    const span folder = is_path(to->id) ? folder_for(text, to->where.file) : SPAN("");
    buffer whole = {0};
    buffer_add(&whole, folder);
    buffer_add(&whole, text);
    const input_path input = {buffer_string(&whole), folder.size, context->folders};
    bool ok = true;
    /* A path with a NUL in it is kept whole, for the job to refuse. */
    if (to->id != SET_INPUT || span_has(text, '\0'))
        setting_add(to, buffer_span(&whole));
    else
        ok = input_patterns_add(to, &input, why);
    buffer_free(&whole);
    return ok;
}

static bool resolve_setting(const setting *written, const resolve_context *context,
                            settings *resolved, problem *why)
{
    setting *to = settings_open(resolved, written->id, written->where, false);
    buffer filled = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < written->count; i++) {
        filled.size = 0;
        ok = variables_fill(&context->variables, written, buffer_span(&written->items[i]), &filled,
                            why) &&
             add_item(to, buffer_span(&filled), context, why);
    }
    buffer_free(&filled);
    return ok;
}

bool resolve_settings(const setting *chosen[SETTING_COUNT], const resolve_context *context,
                      settings *resolved, problem *why)
{
    for (setting_id id = 0; id < SETTING_COUNT; id++)
        if (chosen[id] && (id == SET_NAME || is_path(id)) &&
            !resolve_setting(chosen[id], context, resolved, why))
            return false;
    for (size_t i = 0; i < resolved->count; i++)
        chosen[resolved->entries[i].id] = &resolved->entries[i];
    return true;
}
