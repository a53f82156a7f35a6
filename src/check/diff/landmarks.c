/* A landmark is a run of rows whose inputs' hash starts with `sample_bits` zeros. Since the rows
 * themselves decide that, the output has the same landmarks wherever it has the same rows. */
#include "check/diff/landmarks.h"

#include "core/bits.h"

#include <stdlib.h>

enum { MAX_LANDMARKS = 1 << 17 };

typedef struct {
    uint64_t hash, row;
} landmark;

static size_t count_marks(const landmarks *self)
{
    return self->marks.size / sizeof(landmark);
}

static uint64_t hash_run(const row_hashes *rows)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < RUN_ROWS; i++)
        hash = hash_mix(hash, rows[i].inputs);
    return hash;
}

static bool is_sampled(const landmarks *self, uint64_t hash)
{
    return self->sample_bits < 64 && shift_down(hash, 64 - self->sample_bits) == 0;
}

static void halve_sample(landmarks *self)
{
    landmark *marks = (void *)self->marks.data;
    size_t kept = 0;
    self->sample_bits++;
    for (size_t i = 0; i < count_marks(self); i++)
        if (is_sampled(self, marks[i].hash))
            marks[kept++] = marks[i];
    self->marks.size = kept * sizeof *marks;
}

void landmarks_add(landmarks *self, row_hashes row)
{
    memmove(self->recent, self->recent + 1, sizeof self->recent - sizeof row);
    self->recent[RUN_ROWS - 1] = row;
    const uint64_t hash = hash_run(self->recent);
    if (++self->rows < RUN_ROWS || !is_sampled(self, hash))
        return;
    *(landmark *)buffer_push(&self->marks, sizeof(landmark)) =
        (landmark){hash, self->rows - RUN_ROWS};
    while (count_marks(self) >= MAX_LANDMARKS)
        halve_sample(self);
}

static int compare_marks(const void *left, const void *right)
{
    const landmark *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

void landmarks_sort(landmarks *self)
{
    if (count_marks(self) > 0)
        qsort(self->marks.data, count_marks(self), sizeof(landmark), compare_marks);
}

/* The first with this hash, at this row or after it; or NULL. */
static const landmark *find_mark(const landmarks *self, landmark least)
{
    const landmark *marks = (const void *)self->marks.data;
    size_t low = 0;
    for (size_t high = count_marks(self); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_marks(&marks[middle], &least) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count_marks(self) && marks[low].hash == least.hash ? &marks[low] : NULL;
}

bool landmarks_find(const landmarks *self, row_window made, uint64_t first, uint64_t *distance)
{
    for (size_t i = 0; i + RUN_ROWS <= made.count; i++) {
        const uint64_t hash = hash_run(made.rows + i);
        const landmark *found =
            is_sampled(self, hash) ? find_mark(self, (landmark){hash, first + i}) : NULL;
        if (found) {
            *distance = found->row - first - i;
            return true;
        }
    }
    return false;
}

void landmarks_free(landmarks *self)
{
    buffer_free(&self->marks);
}
