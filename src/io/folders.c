#include "io/folders.h"

#include "core/bits.h"
#include "io/path.h"
#include "text/buffer.h"
#include "text/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Names are sorted both as they are spelt and from their last byte. */
typedef enum { FORWARDS, BACKWARDS, DIRECTIONS } direction;

typedef struct {
    file_identity identity;
    bool is_listed;
    uint64_t epoch;                        /* of the listing */
    buffer sorted[DIRECTIONS], subfolders; /* of pointers to the same entries */
} folder;

static folder_entries entries_of(const buffer *list)
{
    return (folder_entries){(const void *)list->data, list->size / sizeof(folder_entry *)};
}

/* 0 if the name starts with the part, when both are read in this direction. */
static int compare_with_part(span name, span part, direction way)
{
    for (size_t i = 0; i < smaller(name.size, part.size); i++) {
        const uint8_t a = (uint8_t)name.data[way == FORWARDS ? i : name.size - 1 - i];
        const uint8_t b = (uint8_t)part.data[way == FORWARDS ? i : part.size - 1 - i];
        if (a != b)
            return a - b;
    }
    return name.size < part.size ? -1 : 0;
}

static int compare_entries(const void *first, const void *second, void *way)
{
    const span a = (*(folder_entry *const *)first)->name,
               b = (*(folder_entry *const *)second)->name;
    const int order = compare_with_part(a, b, *(const direction *)way);
    return order != 0 ? order : a.size > b.size;
}

/* How many names sort before those that start with `part`. With `with_matches`, those count too. */
static size_t count_before(folder_entries among, span part, direction way, bool with_matches)
{
    size_t low = 0;
    for (size_t high = among.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = compare_with_part(among.entries[middle]->name, part, way);
        if (order < 0 || (order == 0 && with_matches))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static folder_entry *find_entry(const folder *self, span name)
{
    const folder_entries all = entries_of(&self->sorted[FORWARDS]);
    const size_t place = count_before(all, name, FORWARDS, false);
    return place < all.count && span_equals(all.entries[place]->name, name) ? all.entries[place]
                                                                            : NULL;
}

static folder_entry *new_entry(span name)
{
    folder_entry *entry = allocate(1, sizeof *entry + name.size + 1);
    entry->name = (span){memcpy(entry + 1, name.data, name.size), name.size};
    return entry;
}

static void insert_entry(buffer *list, size_t place, folder_entry *entry)
{
    const size_t later = entries_of(list).count - place;
    folder_entry **slot = (folder_entry **)buffer_push(list, sizeof(folder_entry *)) - later;
    memmove(slot + 1, slot, later * sizeof(folder_entry *));
    *slot = entry;
}

static void append_entry(buffer *list, folder_entry *entry)
{
    insert_entry(list, entries_of(list).count, entry);
}

static int compare_folders(const void *a, const void *b)
{
    return file_compare(&((const folder *)a)->identity, &((const folder *)b)->identity);
}

static char *folder_path(span path)
{
    return span_copy(path.size > 0 ? path : SPAN("."));
}

/* Folders are looked up by inode, since jobs may spell a path in different ways. NULL, with errno
 * set, if the folder cannot be reached. */
static folder *find_folder(folder_cache *self, span path)
{
    char *name = folder_path(path);
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    free(name);
    if (!exists)
        return NULL;
    folder *wanted = allocate(1, sizeof *wanted);
    wanted->identity = (file_identity){.device = status.st_dev, .inode = status.st_ino};
    folder *const *found = tsearch(wanted, &self->index, compare_folders);
    if (!found)
        memory_exhausted();
    if (*found != wanted)
        free(wanted);
    return *found;
}

void folders_plan_file(folder_cache *self, const char *path)
{
    const span directory = path_directory(path), name = span_of(path + directory.size);
    folder *home = path_is_standard(path) ? NULL : find_folder(self, directory);
    if (!home)
        return;
    folder_entry *entry = find_entry(home, name);
    if (!entry) {
        entry = new_entry(name);
        for (direction way = 0; way < DIRECTIONS; way++)
            insert_entry(&home->sorted[way],
                         count_before(entries_of(&home->sorted[way]), name, way, false), entry);
    }
    entry->is_planned = true;
}

bool folders_is_planned(folder_cache *self, const char *path)
{
    const span directory = path_directory(path);
    const folder *home = find_folder(self, directory);
    const folder_entry *entry = home ? find_entry(home, span_of(path + directory.size)) : NULL;
    return entry && entry->is_planned;
}

/* Not every file system gives the type with the name. */
static bool is_subfolder(DIR *parent, const struct dirent *item)
{
    struct stat status;
    return item->d_type == DT_DIR ||
           (item->d_type == DT_UNKNOWN &&
            fstatat(dirfd(parent), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISDIR(status.st_mode));
}

/* Adds the names that are new. Those of files that have gone stay. */
static bool list_folder(folder *self, span path)
{
    char *name = folder_path(path);
    DIR *stream = opendir(name);
    free(name);
    if (!stream)
        return false;
    buffer added = {0};
    self->subfolders.size = 0;
    for (const struct dirent *item; (errno = 0, item = readdir(stream));) {
        if (strcmp(item->d_name, ".") == 0 || strcmp(item->d_name, "..") == 0)
            continue;
        folder_entry *entry = find_entry(self, span_of(item->d_name));
        if (!entry) {
            entry = new_entry(span_of(item->d_name));
            append_entry(&added, entry);
        }
        if (is_subfolder(stream, item))
            append_entry(&self->subfolders, entry);
    }
    const bool ok = errno == 0;
    closedir(stream);
    for (direction way = 0; added.size > 0 && way < DIRECTIONS; way++) {
        buffer *list = &self->sorted[way];
        buffer_add(list, buffer_span(&added));
        qsort_r(list->data, entries_of(list).count, sizeof(folder_entry *), compare_entries, &way);
    }
    buffer_free(&added);
    return ok;
}

/* NULL on failure. */
static const folder *find_listing(folder_cache *self, span path)
{
    static const folder empty;
    folder *found = find_folder(self, path);
    if (!found)
        return errno == ENOENT || errno == ENOTDIR ? &empty : NULL;
    if (!found->is_listed || found->epoch != self->epoch)
        found->is_listed = list_folder(found, path);
    found->epoch = self->epoch;
    return found->is_listed ? found : NULL;
}

static folder_entries find_run(const folder *self, span part, direction way)
{
    const folder_entries all = entries_of(&self->sorted[way]);
    const size_t first = count_before(all, part, way, false);
    const size_t count = count_before(all, part, way, true) - first;
    return (folder_entries){count > 0 ? all.entries + first : NULL, count};
}

bool folders_find_names(folder_cache *self, span path, span start, span end, folder_entries *found)
{
    const folder *listing = find_listing(self, path);
    if (!listing)
        return false;
    const folder_entries by_start = find_run(listing, start, FORWARDS);
    const folder_entries by_end = find_run(listing, end, BACKWARDS);
    *found = by_start.count < by_end.count ? by_start : by_end;
    return true;
}

bool folders_find_subfolders(folder_cache *self, span path, folder_entries *found)
{
    const folder *listing = find_listing(self, path);
    if (listing)
        *found = entries_of(&listing->subfolders);
    return listing != NULL;
}

static void free_folder(void *node)
{
    folder *self = node;
    const folder_entries all = entries_of(&self->sorted[FORWARDS]);
    for (size_t i = 0; i < all.count; i++)
        free(all.entries[i]);
    buffer_free(&self->sorted[FORWARDS]);
    buffer_free(&self->sorted[BACKWARDS]);
    buffer_free(&self->subfolders);
    free(self);
}

void folders_free(folder_cache *self)
{
    tdestroy(self->index, free_folder);
    *self = (folder_cache){0};
}
