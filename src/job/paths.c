#include "job/paths.h"

#include "io/path.h"
#include "text/memory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Variables */

/* A short text could otherwise name a long value any number of times. */
enum { MAX_FILLED_SIZE = 1 << 20 };

/* NULL if the name is not set. Pairs are searched from the end, so that the last --set counts. */
static const buffer *find_value(const job_sources *from, const setting *owner, span name,
                                problem *why)
{
    const setting *const layers[] = {settings_get(from->flags, SET_VARS),
                                     settings_get(from->own, SET_VARS),
                                     settings_get(from->shared, SET_VARS)};
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        for (size_t end = layers[i] ? layers[i]->count : 0; end >= 2; end -= 2)
            if (span_equals(buffer_span(&layers[i]->items[end - 2]), name))
                return &layers[i]->items[end - 1];
    suggestion likely = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        for (size_t at = 0; layers[i] && at < layers[i]->count; at += 2)
            suggestion_offer(&likely, layers[i]->items[at].data);
    problem_set(why, owner->where,
                "%s has the variable %s, which is not set; give it a value with --set NAME=VALUE "
                "or under vars%s",
                setting_describe(owner->id).name, quoted(name).text,
                likely.best ? phrase_of(", or write %s", quoted(span_of(likely.best)).text).text
                            : "");
    return NULL;
}

bool variable_is_listed(const buffer *used, span name)
{
    span each;
    for (span rest = buffer_span(used); rest.size > 0 && span_split(&rest, '\0', &each);)
        if (span_equals(each, name))
            return true;
    return false;
}

/* The list only serves to find a --set that no job has used, so without one it is not kept. */
static void note_use(const job_sources *from, span name)
{
    if (!settings_get(from->flags, SET_VARS) || variable_is_listed(from->used_variables, name))
        return;
    buffer_add(from->used_variables, name);
    buffer_add_byte(from->used_variables, '\0');
}

static bool fill_variables(const job_sources *from, const setting *owner, span text, buffer *out,
                           problem *why)
{
    const char *const key_name = setting_describe(owner->id).name;
    span rest = text;
    for (const char *start; (start = memmem(rest.data, rest.size, "${", 2));) {
        buffer_add(out, span_between(rest.data, start));
        rest = span_between(start + 2, text.data + text.size);
        span name;
        if (!span_has(rest, '}') || !span_split(&rest, '}', &name))
            return fail(why, owner->where, "%s %s has a ${ that is not closed; add }", key_name,
                        quoted(text).text);
        const buffer *value = find_value(from, owner, name, why);
        if (!value)
            return false;
        note_use(from, name);
        buffer_add(out, buffer_span(value));
        if (out->size > MAX_FILLED_SIZE)
            return fail(why, owner->where,
                        "%s is longer than 1 MiB with its variables filled in; shorten it",
                        key_name);
    }
    buffer_add(out, rest);
    return true;
}

/* Patterns, such as logs/day-*.csv */

typedef struct {
    folder_cache *folders;
    buffer path;    /* that has been matched so far */
    setting *found; /* the files are added to it */
} pattern_search;

static bool is_there(folder_cache *folders, const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 || folders_is_planned(folders, path);
}

static void add_if_file(pattern_search *self)
{
    const char *path = buffer_string(&self->path);
    struct stat status;
    if (stat(path, &status) == 0 ? !S_ISDIR(status.st_mode) : is_there(self->folders, path))
        setting_add(self->found, span_of(path));
}

static bool search(pattern_search *self, const char *pattern);

/* Adds a name to the path, and matches the rest of the pattern: nothing, or a slash and more. */
static bool search_from(pattern_search *self, span name, const char *rest)
{
    const size_t size = self->path.size;
    buffer_add(&self->path, name);
    buffer_add(&self->path, (span){"/", *rest == '/'});
    if (!*rest)
        add_if_file(self);
    const bool ok = !*rest || search(self, rest + 1);
    self->path.size = size;
    return ok;
}

/* The pattern's first name has a wildcard. */
static bool search_names(pattern_search *self, const char *pattern)
{
    const char *rest = strchrnul(pattern, '/'), *end = rest;
    while (!strchr("*?[]\\", end[-1]))
        end--;
    folder_entries names = {0};
    bool ok = folders_find_names(self->folders, buffer_span(&self->path),
                                 (span){pattern, strcspn(pattern, "*?[\\")},
                                 span_between(end, rest), &names);
    char *wanted = span_copy(span_between(pattern, rest));
    for (size_t i = 0; ok && i < names.count; i++)
        if (fnmatch(wanted, names.entries[i]->name.data, FNM_PERIOD) == 0)
            ok = search_from(self, names.entries[i]->name, rest);
    free(wanted);
    return ok;
}

/* The pattern starts with two stars. Unless a slash follows, the second also starts a name. */
static bool search_every_level(pattern_search *self, const char *pattern)
{
    while (span_starts_with(span_of(pattern), SPAN("**/**")))
        pattern += strlen("**/");
    folder_entries below = {0};
    bool ok = (pattern[2] == '/' ? search(self, pattern + 3) : search_names(self, pattern)) &&
              folders_find_subfolders(self->folders, buffer_span(&self->path), &below);
    const size_t size = self->path.size;
    for (size_t i = 0; ok && i < below.count; i++) {
        const char *name = below.entries[i]->name.data;
        buffer_printf(&self->path, "%s/", name);
        ok = name[0] == '.' || search_every_level(self, pattern);
        self->path.size = size;
    }
    return ok;
}

/* False at a folder that cannot be listed, since that may hold matches. The system's limit on a
 * path bounds the recursion. */
static bool search(pattern_search *self, const char *pattern)
{
    const char *wildcard = pattern + strcspn(pattern, "*?[\\");
    if (!*wildcard)
        return search_from(self, span_of(pattern), "");
    const char *slash = memrchr(pattern, '/', (size_t)(wildcard - pattern));
    if (slash)
        return search_from(self, span_between(pattern, slash), slash);
    return pattern[0] == '*' && pattern[1] == '*' ? search_every_level(self, pattern)
                                                  : search_names(self, pattern);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const buffer *)a)->data, ((const buffer *)b)->data);
}

/* A pattern with several ** can reach one file in more than one way. Returns the new count. */
static size_t sort_without_repeats(buffer *paths, size_t count)
{
    qsort(paths, count, sizeof *paths, compare_paths);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (compare_paths(&paths[kept - 1], &paths[i]) != 0)
            paths[kept++] = paths[i];
        else
            buffer_free(&paths[i]);
    }
    return kept;
}

/* Adds the files that match, in byte order. The path starts with the job file's folder, which is
 * never a pattern. */
static bool add_matches(setting *inputs, const char *path, span folder, folder_cache *folders,
                        problem *why)
{
    const size_t first = inputs->count;
    pattern_search matches = {.folders = folders, .found = inputs};
    buffer_add(&matches.path, folder);
    const bool is_searched = search(&matches, path + folder.size);
    buffer_free(&matches.path);
    if (!is_searched)
        return fail(why, inputs->where,
                    "the input %s leads through a folder that cannot be listed; check its "
                    "permissions, or narrow the pattern",
                    quoted(span_of(path)).text);
    if (inputs->count == first)
        return fail(why, inputs->where, "no file matches the input %s; check the pattern%s",
                    quoted(span_of(path)).text,
                    folder.size > 0 ? ", which starts from the job file's folder" : "");
    inputs->count = first + sort_without_repeats(inputs->items + first, inputs->count - first);
    return true;
}

/* Settings */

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

static bool add_item(setting *to, span text, folder_cache *folders, problem *why)
{
    const span folder = is_path(to->id) ? folder_for(text, to->where.file) : SPAN("");
    buffer whole = {0};
    buffer_add(&whole, folder);
    buffer_add(&whole, text);
    const char *path = buffer_string(&whole);
    /* A path with a NUL in it is kept whole, for check_path to refuse. */
    const bool is_pattern = to->id == SET_INPUT && !span_has(text, '\0') &&
                            strpbrk(path + folder.size, "*?[") && !is_there(folders, path);
    if (!is_pattern)
        setting_add(to, buffer_span(&whole));
    const bool ok = !is_pattern || add_matches(to, path, folder, folders, why);
    buffer_free(&whole);
    return ok;
}

static bool resolve_setting(const setting *written, const job_sources *from, settings *resolved,
                            problem *why)
{
    setting *to = settings_open(resolved, written->id, written->where, false);
    buffer filled = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < written->count; i++) {
        filled.size = 0;
        ok = fill_variables(from, written, buffer_span(&written->items[i]), &filled, why) &&
             add_item(to, buffer_span(&filled), from->folders, why);
    }
    buffer_free(&filled);
    return ok;
}

static bool check_path(const setting *entry, problem *why)
{
    bool is_valid = entry->count > 0;
    for (size_t i = 0; i < entry->count; i++)
        is_valid &= entry->items[i].size > 0 && !span_has(buffer_span(&entry->items[i]), '\0');
    if (!is_valid || (entry->id == SET_BASELINE && path_is_standard(entry->items[0].data)))
        return fail(why, entry->where, "%s does not name a file; give it a path",
                    setting_describe(entry->id).name);
    return true;
}

bool step_resolve_paths(struct step *self, const job_sources *from, problem *why)
{
    const setting **chosen = self->settings;
    for (setting_id id = KEY_COUNT; from->folders && id < SETTING_COUNT; id++)
        if (chosen[id] && (id == SET_NAME || is_path(id)) &&
            !resolve_setting(chosen[id], from, &self->resolved, why))
            return false;
    for (size_t i = 0; i < self->resolved.count; i++)
        chosen[self->resolved.entries[i].id] = &self->resolved.entries[i];
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++)
        if (chosen[id] && is_path(id) && !check_path(chosen[id], why))
            return false;
    return true;
}
