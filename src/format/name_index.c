/* The columns are sorted by their names in lower case and without spaces round them, then by their
 * exact names, then by position. So those that fit a name either way stand side by side. */
#include "format/name_index.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

typedef int name_order(span a, span b);

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_loosely(span a, span b)
{
    a = span_trim(a);
    b = span_trim(b);
    for (size_t i = 0; i < smaller(a.size, b.size); i++)
        if (to_lower(a.data[i]) != to_lower(b.data[i]))
            return to_lower(a.data[i]) - to_lower(b.data[i]);
    return compare_sizes(a.size, b.size);
}

static int compare_exactly(span a, span b)
{
    const int order = compare_loosely(a, b);
    if (order != 0)
        return order;
    return a.size != b.size || a.size == 0 ? compare_sizes(a.size, b.size)
                                           : memcmp(a.data, b.data, a.size);
}

static int compare_columns(const void *first, const void *second, void *names)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const int order = compare_exactly(csv_field(names, a), csv_field(names, b));
    return order != 0 ? order : compare_sizes(a, b);
}

name_index name_index_make(const csv_record *names)
{
    const name_index self = {names, allocate(names->count, sizeof *self.order)};
    for (uint32_t i = 0; i < names->count; i++)
        self.order[i] = i;
    qsort_r(self.order, names->count, sizeof *self.order, compare_columns, (void *)names);
    return self;
}

void name_index_free(name_index *self)
{
    free(self->order);
}

static bool fits_at(const name_index *self, size_t place, span name, name_order *compare)
{
    return place < self->names->count &&
           compare(csv_field(self->names, self->order[place]), name) == 0;
}

static size_t find(const name_index *self, span name, name_order *compare, bool *is_repeated)
{
    size_t low = 0;
    for (size_t high = self->names->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare(csv_field(self->names, self->order[middle]), name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *is_repeated = fits_at(self, low + 1, name, compare);
    return fits_at(self, low, name, compare) ? self->order[low] : NO_NAME;
}

size_t name_index_find_exact(const name_index *self, span name)
{
    return find(self, name, compare_exactly, &(bool){false});
}

size_t name_index_find(const name_index *self, span name, bool *is_repeated)
{
    const size_t exact = find(self, name, compare_exactly, is_repeated);
    return exact != NO_NAME ? exact : find(self, name, compare_loosely, is_repeated);
}
