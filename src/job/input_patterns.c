#include "job/input_patterns.h"

#include "text/memory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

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

bool input_patterns_add(setting *inputs, const input_path *input, problem *why)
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
