/* Where two sides part, this looks for the nearest place at which they agree again. It asks for the
 * best evidence first: a run of equal rows. The gap before such a place is lined up in the same way
 * on weaker evidence, one equal row, and the gaps in that on equal inputs, which pairs rows whose
 * results changed. What is left has nothing in common. Each level takes linear time. */
#include "check/align.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

typedef enum { BY_RUN, BY_ROW, BY_INPUTS, EVIDENCE_COUNT } evidence;

enum { STORED, COMPUTED, SIDES };

/* A row's number on each side. */
typedef struct {
    size_t at[SIDES];
} position;

/* A slot of a hash table. It is empty unless it was filled in the current search. */
typedef struct {
    uint32_t search, row;
} slot;

typedef struct {
    const row_hashes *rows[SIDES];
    uint64_t *runs[SIDES]; /* the hash of the run that starts at each row */
    evidence runs_are_of;
    slot *seen[SIDES];
    size_t slot_count;
    uint32_t search;
    position next;
    buffer *steps;
} aligner;

static uint64_t hash_at(const aligner *self, evidence by, size_t side, size_t row)
{
    return by == BY_RUN   ? self->runs[side][row]
           : by == BY_ROW ? self->rows[side][row].whole
                          : self->rows[side][row].inputs;
}

static bool agree(const aligner *self, evidence by, position rows)
{
    return hash_at(self, by, STORED, rows.at[STORED]) ==
           hash_at(self, by, COMPUTED, rows.at[COMPUTED]);
}

static size_t rows_before(const aligner *self, position end, size_t side)
{
    return end.at[side] - self->next.at[side];
}

static size_t pairs_before(const aligner *self, position end)
{
    return smaller(rows_before(self, end, STORED), rows_before(self, end, COMPUTED));
}

/* The slot of the side's first row with this hash, or else an empty one. */
static slot *find_slot(const aligner *self, evidence by, size_t side, uint64_t hash)
{
    for (size_t i = hash >> 32;; i++) {
        slot *each = &self->seen[side][i & (self->slot_count - 1)];
        if (each->search != self->search || hash_at(self, by, side, each->row) == hash)
            return each;
    }
}

/* Goes down both sides at the same pace, and looks for each row among the other side's so far. */
static bool find_agreement(aligner *self, evidence by, position end, position *found)
{
    const size_t farthest =
        larger(rows_before(self, end, STORED), rows_before(self, end, COMPUTED));
    self->search++;
    for (size_t distance = 0; pairs_before(self, end) > 0 && distance < farthest; distance++) {
        *found = (position){{self->next.at[STORED] + distance, self->next.at[COMPUTED] + distance}};
        if (distance < pairs_before(self, end) && agree(self, by, *found))
            return true;
        for (size_t side = 0; side < SIDES; side++) {
            if (found->at[side] >= end.at[side])
                continue;
            const uint64_t hash = hash_at(self, by, side, found->at[side]);
            const slot *other = find_slot(self, by, !side, hash);
            if (other->search == self->search) {
                found->at[!side] = other->row;
                return true;
            }
            slot *own = find_slot(self, by, side, hash);
            if (own->search != self->search)
                *own = (slot){self->search, (uint32_t)found->at[side]};
        }
    }
    return false;
}

static void advance(position *rows, align_step step, size_t count)
{
    rows->at[STORED] += step == STEP_ADDED ? 0 : count;
    rows->at[COMPUTED] += step == STEP_REMOVED ? 0 : count;
}

static void add_steps(aligner *self, align_step step, size_t count)
{
    memset(buffer_push(self->steps, count), (int)step, count);
    advance(&self->next, step, count);
}

static void add_unpaired(aligner *self, position end)
{
    add_steps(self, STEP_REMOVED, rows_before(self, end, STORED));
    add_steps(self, STEP_ADDED, rows_before(self, end, COMPUTED));
}

/* Counts among the steps from `first` on. `rows` is where that step starts. */
static size_t count_agreeing_pairs(const aligner *self, evidence by, size_t first, position rows)
{
    size_t count = 0;
    for (size_t i = first; i < self->steps->size; i++) {
        const align_step step = (align_step)self->steps->data[i];
        count += step == STEP_PAIR && agree(self, by, rows);
        advance(&rows, step, 1);
    }
    return count;
}

static void go_back(aligner *self, size_t first, position rows)
{
    self->steps->size = first;
    self->next = rows;
}

/* For a gap with nothing in common. Its rows are paired, as edits, if both sides have equally many
 * or the rows show no inputs to tell them apart. Otherwise they were removed and added. */
static void align_unrelated(aligner *self, position end)
{
    const size_t pairs = pairs_before(self, end);
    if (pairs == 0 || rows_before(self, end, STORED) == rows_before(self, end, COMPUTED) ||
        self->rows[COMPUTED][self->next.at[COMPUTED]].inputs ==
            self->rows[COMPUTED][self->next.at[COMPUTED]].whole)
        add_steps(self, STEP_PAIR, pairs);
    add_unpaired(self, end);
}

/* Common rows, such as a result of -1, also agree by chance. So the steps from `first` on give way
 * to pairing the rows as they stand, if that makes fewer differences. */
static void prefer_plain_pairs(aligner *self, size_t first, position start)
{
    const position end = self->next;
    const size_t stored = end.at[STORED] - start.at[STORED],
                 computed = end.at[COMPUTED] - start.at[COMPUTED];
    size_t differences = larger(stored, computed);
    for (position rows = start;
         rows.at[STORED] < end.at[STORED] && rows.at[COMPUTED] < end.at[COMPUTED];
         advance(&rows, STEP_PAIR, 1))
        differences -= agree(self, BY_ROW, rows);
    if (differences >= self->steps->size - first - count_agreeing_pairs(self, BY_ROW, first, start))
        return;
    go_back(self, first, start);
    add_steps(self, STEP_PAIR, smaller(stored, computed));
    add_unpaired(self, end);
}

static void align_gap(aligner *self, evidence by, position end);

/* Stops after the last place at which the sides agree. */
// NOLINTNEXTLINE(misc-no-recursion): one call for each kind of evidence
static void follow_agreements(aligner *self, evidence by, position end)
{
    for (position found; find_agreement(self, by, end, &found);) {
        align_gap(self, by + 1, found);
        do
            add_steps(self, STEP_PAIR, 1);
        while (pairs_before(self, end) > 0 &&
               agree(self, by == BY_RUN ? self->runs_are_of : by, self->next));
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void align_gap(aligner *self, evidence by, position end)
{
    if (by == EVIDENCE_COUNT || pairs_before(self, end) == 0) {
        align_unrelated(self, end);
        return;
    }
    const size_t first = self->steps->size;
    const position start = self->next;
    follow_agreements(self, by, end);
    align_gap(self, by + 1, end);
    if (by == BY_ROW && count_agreeing_pairs(self, BY_INPUTS, first, start) ==
                            count_agreeing_pairs(self, BY_ROW, first, start))
        prefer_plain_pairs(self, first, start);
}

/* For windows with no run in common. An alignment on single rows is kept only if at least a quarter
 * of the rows that it passes agree, and it passes half of either window. */
static void align_without_runs(aligner *self, position end)
{
    const position start = {{0, 0}};
    follow_agreements(self, BY_ROW, end);
    follow_agreements(self, BY_INPUTS, end);
    const size_t stored = self->next.at[STORED], computed = self->next.at[COMPUTED];
    if (4 * count_agreeing_pairs(self, BY_INPUTS, 0, start) < smaller(stored, computed) ||
        (2 * stored < end.at[STORED] && 2 * computed < end.at[COMPUTED]))
        go_back(self, 0, start);
}

/* A run is cut short by the window's end. */
static void follow_runs(aligner *self, evidence of, position end)
{
    self->runs_are_of = of;
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < end.at[side]; i++) {
            uint64_t hash = 0;
            for (size_t row = i; row < smaller(i + RUN_ROWS, end.at[side]); row++)
                hash = hash_mix(hash, hash_at(self, of, side, row));
            self->runs[side][i] = hash;
        }
    }
    follow_agreements(self, BY_RUN, end);
}

void align_windows(alignment *self, row_window stored, row_window computed)
{
    const position end = {{stored.count, computed.count}};
    const size_t slot_count = (size_t)2 << bit_length(larger(stored.count, computed.count));
    aligner work = {
        .rows = {stored.rows, computed.rows},
        .runs = {allocate(stored.count, sizeof(uint64_t)),
                 allocate(computed.count, sizeof(uint64_t))},
        .seen = {allocate(slot_count, sizeof(slot)), allocate(slot_count, sizeof(slot))},
        .slot_count = slot_count,
        .steps = &self->steps};
    self->steps.size = 0;
    follow_runs(&work, BY_ROW, end);
    if (!stored.has_more && !computed.has_more)
        align_gap(&work, BY_ROW, end);
    if (self->steps.size == 0)
        follow_runs(&work, BY_INPUTS, end);
    if (self->steps.size == 0)
        align_without_runs(&work, end);
    self->equal_pairs = count_agreeing_pairs(&work, BY_ROW, 0, (position){{0, 0}});
    for (size_t side = 0; side < SIDES; side++) {
        free(work.runs[side]);
        free(work.seen[side]);
    }
}

/* A landmark is a run of rows whose inputs' hash starts with `sample_bits` zeros. Since the rows
 * themselves decide that, the output has the same landmarks wherever it has the same rows. */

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

bool landmarks_find(const landmarks *self, row_window computed, uint64_t first, uint64_t *distance)
{
    for (size_t i = 0; i + RUN_ROWS <= computed.count; i++) {
        const uint64_t hash = hash_run(computed.rows + i);
        const landmark *found =
            is_sampled(self, hash) ? find_mark(self, (landmark){hash, first + i}) : NULL;
        if (found) {
            *distance = found->row - first - i;
            return true;
        }
    }
    return false;
}
