/* A worker with a long answer holds up the others, who can only wait for their turn. So it runs a
 * pipeline of its own, whose input is the cursor. One thread at a time takes a chunk of results as
 * numbers, which is quick, and then prints them while the next thread takes more. */
#include "engine/long_answer.h"

#include "text/memory.h"

#include <stdlib.h>

static const held_row *holder_of(const record_block *rows)
{
    return (const held_row *)rows;
}

/* A writer asks only for the layout's kept columns. */
static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    (void)row, (void)columns;
    memcpy(values, holder_of(rows)->kept.data, count * sizeof *values);
}

static size_t read_late_fields(record_block *rows, size_t row, const late_field **values)
{
    (void)row;
    *values = (const void *)holder_of(rows)->late.data;
    return holder_of(rows)->late.size / sizeof **values;
}

static const span *echo_csv(record_block *rows, const echo_request *wanted, size_t *size)
{
    (void)wanted;
    *size = holder_of(rows)->echo.size;
    return &holder_of(rows)->echo;
}

static const struct reader held_reader = {.name = "held",
                                          .read_row = read_row,
                                          .read_late_fields = read_late_fields,
                                          .echo_csv = echo_csv};

/* The buffer may yet move, so the spans are pointed at it afterwards, in the same order. */
static void point_at(span *text, const char **next)
{
    text->data = *next;
    *next += text->size;
}

void held_row_set(held_row *self, record_block *from, size_t row, const row_layout *layout)
{
    const struct reader *reader = from->reader;
    const formula_rule rule =
        row_layout_escaping(layout, from->source ? from->source->reader : NULL);
    self->records.reader = &held_reader;
    self->records.source = from->source;
    self->text.size = self->kept.size = self->late.size = self->csv.size = 0;
    field *kept = buffer_push(&self->kept, layout->kept_count * sizeof *kept);
    if (layout->kept_count > 0)
        reader->read_row(from, row, layout->kept, layout->kept_count, kept);
    for (size_t i = 0; i < layout->kept_count; i++) {
        buffer_add(&self->text, kept[i].text);
        csv_add_field(
            &self->csv, kept[i].text, layout->delimiter,
            formula_rule_escapes(layout->kept[i] < layout->table_count ? rule : layout->escaping,
                                 kept[i].text));
    }
    self->echo = (span){buffer_string(&self->csv), self->csv.size - (layout->kept_count > 0)};

    const late_field *found = NULL;
    const size_t late_count =
        layout->keeps_late_fields ? records_late_fields(from, row, &found) : 0;
    self->records.has_late_fields = late_count > 0;
    late_field *late = buffer_push(&self->late, late_count * sizeof *late);
    for (size_t i = 0; i < late_count; i++) {
        late[i] = found[i];
        buffer_add(&self->text, late[i].name);
        buffer_add(&self->text, late[i].value.text);
    }

    const char *next = buffer_string(&self->text);
    for (size_t i = 0; i < layout->kept_count; i++)
        point_at(&kept[i].text, &next);
    for (size_t i = 0; i < late_count; i++) {
        point_at(&late[i].name, &next);
        point_at(&late[i].value.text, &next);
    }
}

void held_row_free(held_row *self)
{
    buffer_free(&self->text);
    buffer_free(&self->kept);
    buffer_free(&self->late);
    buffer_free(&self->csv);
}

/* More threads than this would only wait for the cursor or for the output. */
enum { MOST_THREADS = 4, CHUNK_SIZE = 1 << 20, MOST_BLOCKS = 32 };

/* What a cursor fills in of some results. */
typedef struct {
    size_t count;
    geometry_kind geometry;
    cell_columns cells;
    number_column numbers[MAX_CURSOR_NUMBERS];
} result_values;

/* `rows` belongs to the thread that is filling. */
typedef struct {
    batch *rows;
    const row_block *pattern;
    size_t blocks_per_chunk;
} long_answer;

typedef struct {
    row_emitter emitter; /* first, for row_emitter_commit */
    const long_answer *answer;
    result_values blocks[MOST_BLOCKS];
    size_t block_count;
    results found;
} answer_worker;

static bool take_results(void *worker)
{
    answer_worker *self = worker;
    batch *rows = self->answer->rows;
    results *found = &self->found;
    for (self->block_count = 0; self->block_count < self->answer->blocks_per_chunk;) {
        found->count = 0;
        rows->plan->op->next(rows->cursor, found);
        if (found->count == 0)
            break;
        result_values *kept = &self->blocks[self->block_count++];
        kept->count = found->count;
        kept->geometry = found->geometry;
        kept->cells = found->cells;
        if (rows->plan->op->appends)
            memcpy(kept->numbers, found->numbers, sizeof kept->numbers);
    }
    return self->block_count > 0;
}

static void write_results(void *worker, unsigned slot, pipeline_turn *turn)
{
    answer_worker *self = worker;
    const struct plan *plan = self->answer->rows->plan;
    row_emitter_begin(&self->emitter, slot, turn);
    row_block block = *self->answer->pattern;
    results *found = block.found = &self->found;
    for (const result_values *kept = self->blocks; kept < self->blocks + self->block_count;
         kept++) {
        found->count = kept->count;
        found->geometry = kept->geometry;
        found->cells = kept->cells;
        if (plan->op->appends)
            memcpy(found->numbers, kept->numbers, sizeof kept->numbers);
        plan_print(plan, self->answer->rows->kernel, found);
        block.first = 0;
        block.end = found->count;
        row_emitter_write(&self->emitter, &block);
    }
    row_emitter_end(&self->emitter);
}

static bool write_on_threads(delivery *to, batch *rows, const row_block *pattern, size_t row_size)
{
    static const pipeline_calls steps = {take_results, write_results, row_emitter_commit, NULL};
    const long_answer answer = {rows, pattern,
                                smaller(CHUNK_SIZE / (BATCH_ROWS * row_size) + 1, MOST_BLOCKS)};
    const unsigned threads = (unsigned)smaller(to->options.threads, MOST_THREADS);
    answer_worker *workers = allocate(threads, sizeof *workers);
    for (answer_worker *each = workers; each < workers + threads; each++) {
        each->answer = &answer;
        each->emitter.delivery = to;
    }
    pipeline_run(&steps, workers, sizeof *workers, threads);
    for (answer_worker *each = workers; each < workers + threads; each++) {
        row_emitter_free(&each->emitter);
        buffer_free(&each->found.text);
    }
    free(workers);
    return !problem_is_set(to->why);
}

bool long_answer_write_rest(row_emitter *emitter, batch *rows, const row_block *pattern,
                            size_t source_size)
{
    delivery *to = emitter->delivery;
    if (emitter->is_stopped || to->options.threads == 1 || !to->output || to->compared_as ||
        to->plot || to->layout->attached_count > 0)
        return false;
    row_emitter_end(emitter);
    emitter->is_stopped = !pipeline_commit_early(emitter->turn) ||
                          !write_on_threads(to, rows, pattern, source_size + rows->plan->width);
    /* The chunk's own commit must fail too, to stop the other workers. */
    if (emitter->is_stopped)
        problem_set(&emitter->chunk->failure, NOWHERE, "the output could not be written");
    return true;
}
