#include "job/input_patterns.h"

#include "io/path.h"
#include "text/memory.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    char **paths;
    size_t count;
} path_list;

static void add_path(path_list *list, span path)
{
    list->paths = grow_by_one(list->paths, list->count, sizeof *list->paths);
    list->paths[list->count++] = span_copy(path);
}

static void free_paths(path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char *last_part(const char *path)
{
    return path + path_directory(path).size;
}

static bool is_same_place(const char *a, const char *b)
{
    char *first = path_resolve(a), *second = path_resolve(b);
    const bool is_same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return is_same;
}

/* For `for (const char *each = NULL; next_output(outputs, &each);)`. */
static bool next_output(span outputs, const char **each)
{
    *each = *each ? *each + strlen(*each) + 1 : outputs.data;
    return outputs.size > 0 && *each < outputs.data + outputs.size;
}

bool input_is_there(const input_path *input)
{
    struct stat status;
    for (const char *each = NULL; next_output(input->earlier_outputs, &each);)
        if (strcmp(last_part(each), last_part(input->path)) == 0 &&
            is_same_place(each, input->path))
            return true;
    return lstat(input->path, &status) == 0;
}

/* A folder that cannot be listed may hold matches, so it ends the search. */
static int is_unreadable(const char *folder, int error)
{
    (void)folder;
    return error != ENOENT && error != ENOTDIR;
}

/* Adds the folders that match, each with its closing slash, or else the other files. */
static bool add_matches(path_list *list, const char *pattern, bool wants_folders)
{
    glob_t found = {0};
    const int result = glob(pattern, GLOB_MARK | GLOB_NOSORT, is_unreadable, &found);
    if (result == GLOB_NOSPACE)
        memory_exhausted();
    for (size_t i = 0; result == 0 && i < found.gl_pathc; i++)
        if ((*last_part(found.gl_pathv[i]) == '\0') == wants_folders)
            add_path(list, span_of(found.gl_pathv[i]));
    globfree(&found);
    return result != GLOB_ABORTED;
}

/* An output may be spelt otherwise than the pattern is, so its name is tried in each folder. */
static void add_earlier_outputs(path_list *list, const char *pattern, span outputs)
{
    path_list folders = {0};
    buffer path = {0};
    buffer_add(&path, path_directory(pattern));
    if (path.size == 0)
        add_path(&folders, SPAN(""));
    else
        add_matches(&folders, buffer_string(&path), true);
    for (const char *each = NULL; next_output(outputs, &each);) {
        if (fnmatch(last_part(pattern), last_part(each), FNM_PERIOD) != 0)
            continue;
        for (size_t i = 0; i < folders.count; i++) {
            path.size = 0;
            buffer_printf(&path, "%s%s", folders.paths[i], last_part(each));
            if (is_same_place(buffer_string(&path), each))
                add_path(list, buffer_span(&path));
        }
    }
    buffer_free(&path);
    free_paths(&folders);
}

static bool find_matches(path_list *list, const input_path *input)
{
    buffer pattern = {0};
    for (size_t i = 0; input->path[i]; i++) {
        if (i < input->folder_size && strchr("*?[\\", input->path[i]))
            buffer_add_byte(&pattern, '\\');
        buffer_add_byte(&pattern, input->path[i]);
    }
    const bool ok = add_matches(list, buffer_string(&pattern), false);
    add_earlier_outputs(list, buffer_string(&pattern), input->earlier_outputs);
    buffer_free(&pattern);
    return ok;
}

bool input_patterns_add(setting *inputs, const input_path *input, problem *why)
{
    const span path = span_of(input->path);
    if (!strpbrk(input->path + input->folder_size, "*?[") || input_is_there(input)) {
        setting_add(inputs, path);
        return true;
    }
    path_list list = {0};
    const bool is_searched = find_matches(&list, input), is_matched = list.count > 0;
    if (is_matched)
        qsort(list.paths, list.count, sizeof *list.paths, compare_paths);
    for (size_t i = 0; i < list.count; i++)
        if (i == 0 || strcmp(list.paths[i - 1], list.paths[i]) != 0)
            setting_add(inputs, span_of(list.paths[i]));
    free_paths(&list);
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
