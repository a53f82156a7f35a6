#include "job/paths.h"

#include "io/folders.h"
#include "io/path.h"
#include "job/settings.h"
#include "text/memory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A short text could otherwise name a long value any number of times. */
enum { MAX_FILLED_SIZE = 1 << 20 };

/* The pairs are searched from the end, so that the last --set of a name counts. */
static const buffer *find_value(const variables *self, span name)
{
    for (size_t i = 0; i < VARIABLE_SOURCES; i++) {
        const setting *pairs = self->sources[i];
        for (size_t end = pairs ? pairs->count : 0; end >= 2; end -= 2)
            if (span_equals(buffer_span(&pairs->items[end - 2]), name))
                return &pairs->items[end - 1];
    }
    return NULL;
}

static bool refuse_unset(const variables *self, const setting *owner, span name, problem *why)
{
    suggestion likely = {.typed = name};
    for (size_t i = 0; i < VARIABLE_SOURCES; i++)
        for (size_t at = 0; self->sources[i] && at < self->sources[i]->count; at += 2)
            suggestion_offer(&likely, self->sources[i]->items[at].data);
    return fail(why, owner->where,
                "%s has the variable %s, which is not set; give it a value with --set NAME=VALUE "
                "or under vars%s",
                setting_describe(owner->id).name, quoted(name).text,
                likely.best ? phrase_of(", or write %s", quoted(span_of(likely.best)).text).text
                            : "");
}

bool variable_is_listed(const buffer *used, span name)
{
    span each;
    for (span rest = buffer_span(used); rest.size > 0 && span_split(&rest, '\0', &each);)
        if (span_equals(each, name))
            return true;
    return false;
}

static void note_use(const variables *self, span name)
{
    /* The list is only for judging the flags, and is searched at each use. */
    if (!self->used || !self->sources[0] || variable_is_listed(self->used, name))
        return;
    buffer_add(self->used, name);
    buffer_add_byte(self->used, '\0');
}

bool variables_fill(const variables *self, const setting *owner, span text, buffer *out,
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
        const buffer *value = find_value(self, name);
        if (!value)
            return refuse_unset(self, owner, name, why);
        note_use(self, name);
        buffer_add(out, buffer_span(value));
        if (out->size > MAX_FILLED_SIZE)
            return fail(why, owner->where,
                        "%s is longer than 1 MiB with its variables filled in; shorten it",
                        key_name);
    }
    buffer_add(out, rest);
    return true;
}

/* Inputs such as logs/day-*.csv. */

typedef struct {
    const char *path;
    size_t folder_size; /* of its start, which is the job file's folder and never a pattern */
    folder_cache *folders;
} input_path;

typedef struct {
    folder_cache *folders;
    buffer path; /* that has been matched so far */
    char **found;
    size_t count;
} pattern_search;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_there(folder_cache *folders, const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 || folders_is_planned(folders, path);
}

static void add_if_file(pattern_search *self)
{
    const char *path = buffer_string(&self->path);
    struct stat status;
    if (stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : !is_there(self->folders, path))
        return;
    self->found = grow_by_one(self->found, self->count, sizeof *self->found);
    self->found[self->count++] = span_copy(span_of(path));
}

static bool search(pattern_search *self, const char *pattern);

/* Goes on below one name. `rest` is what follows it in the pattern: nothing, or a slash and more.
 */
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

/* Adds the path itself, or if it is a pattern the files that match, in byte order. */
static bool input_patterns_add(setting *inputs, const input_path *input, problem *why)
{
    const span path = span_of(input->path);
    const char *pattern = input->path + input->folder_size;
    if (!strpbrk(pattern, "*?[") || is_there(input->folders, input->path)) {
        setting_add(inputs, path);
        return true;
    }
    pattern_search matches = {.folders = input->folders};
    buffer_add(&matches.path, span_between(input->path, pattern));
    const bool is_searched = search(&matches, pattern), is_matched = matches.count > 0;
    if (is_matched)
        qsort(matches.found, matches.count, sizeof *matches.found, compare_paths);
    for (size_t i = 0; i < matches.count; i++)
        if (i == 0 || strcmp(matches.found[i - 1], matches.found[i]) != 0)
            setting_add(inputs, span_of(matches.found[i]));
    for (size_t i = 0; i < matches.count; i++)
        free(matches.found[i]);
    free(matches.found);
    buffer_free(&matches.path);
    if (!is_searched)
        return fail(why, inputs->where,
                    "the input %s leads through a folder that cannot be listed; check its "
                    "permissions, or narrow the pattern",
                    quoted(path).text);
    return is_matched ||
           fail(why, inputs->where, "no file matches the input %s; check the pattern%s",
                quoted(path).text,
                input->folder_size > 0 ? ", which starts from the job file's folder" : "");
}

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
