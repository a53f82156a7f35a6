/* A job is one pipeline, and one more for each step that folds. The first takes its rows from the
 * reader, and each later one from the results of the fold before it. */
#include "engine/engine.h"

#include "batch/evaluate.h"
#include "engine/answer.h"
#include "engine/extras.h"
#include "engine/sheet.h"
#include "engine/working.h"
#include "jobfile/list_reader.h"
#include "table/table.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

/* While workers run, only `failure` and what a `cut` owns change, and only in a pipeline's fill. */
typedef struct {
    delivery *out;
    const struct job *job;
    bound_step *steps; /* unless each query has its own: see engine/dealer.h */
    row_layout layout;
    buffer report_columns;
    sheet sheet;
    dealt_keys dealt_keys;
    uint32_t expect_column;
    struct worker *workers;

    table_source *source;
    const table_input *table; /* NULL for a list */
    location where;           /* of the first input */
    bool is_last_input;
    problem failure;
    size_t running_from; /* the fold whose results are being read, plus 1; or 0 for the input */
} engine;

/* It belongs to one thread. */
typedef struct worker {
    answerer answers; /* first, for row_emitter_commit */
    engine *engine;
    input_chunk chunk;
    uint64_t bytes_read; /* from the source, up to the chunk's end */
    record_block records;
    stage *stages; /* made when it first has rows */
    dealer dealer;
    report_writer report;
    sheet_reader sheet_reader;
    void *piece; /* of a fold's results */
} worker;

/* The step that ends the running pipeline with a fold, or NULL. */
static bound_step *next_fold(const engine *self)
{
    for (size_t i = self->running_from; i < self->job->step_count; i++)
        if (self->job->steps[i].op->fold && self->steps[i].fold_state)
            return &self->steps[i];
    return NULL;
}

static void prepare_stages(worker *self)
{
    const engine *run = self->engine;
    if (!self->stages)
        self->stages = stages_new(run->steps, run->job->step_count, run->out->options.kernel);
    stages_use_plans(self->stages);
}

/* The pipeline of the input */

static bool cut_chunk(void *each)
{
    worker *self = each;
    engine *run = self->engine;
    if (problem_is_set(&run->failure) ||
        !run->source->reader->cut(run->source, &self->chunk, &run->failure))
        return false;
    self->bytes_read = run->out->source ? run->out->source->bytes_read : 0;
    return self->chunk.text.size > 0 || self->chunk.has_own_rows;
}

/* Only a block that has some such text is taken apart to find it. */
static void refuse_text_that_is_not_utf8(const engine *run, record_block *records, batch *rows)
{
    const row_layout *layout = &run->layout;
    if (!run->job->writer->needs_utf8 || layout->table_count == 0 || utf8_is_valid(records->text))
        return;
    for (size_t row = 0; row < records->count; row++) {
        for (size_t i = 0; i < layout->kept_count; i++) {
            field value = NULL_FIELD;
            if (layout->kept[i] < layout->table_count)
                records->reader->read_row(records, row, &layout->kept[i], 1, &value);
            if (!utf8_is_valid(value.text))
                REFUSE_ROW(rows, row, NO_KEY, "the text %s " NOT_UTF8_COMPLAINT,
                           quoted(value.text).text);
        }
    }
}

static void read_expects(worker *self)
{
    answerer *answers = &self->answers;
    record_block *records = &self->records;
    records->reader->read_column(records, self->engine->expect_column, true, answers->expects);
    answers->has_expects = true;
    for (span *text = answers->expects;
         self->engine->table && text < answers->expects + records->count; text++)
        if ((text->size == 0 || !is_digit(text->data[0])) && is_missing_value(*text))
            text->data = NULL;
}

static void answer_block(worker *self)
{
    const engine *run = self->engine;
    record_block *records = &self->records;
    stage *first = self->stages;
    first->input = records;
    binding_fill_batch(&first->bound->binding, records, first->rows);
    refuse_text_that_is_not_utf8(run, records, first->rows);
    if (run->table)
        table_evaluate(run->table, records, first->rows);
    else
        batch_evaluate(first->rows);
    answer_begin_block(&self->answers, records, first);
    if (run->expect_column != NO_COLUMN)
        read_expects(self);
    stage *reached = stage_advance(first);
    answer_rows(&self->answers, reached, 0, reached->rows->count);
}

static void answer_dealt_query(worker *self, size_t origin, placement place)
{
    answerer *answers = &self->answers;
    const query_block *block = self->report.queries;
    const query *asked = query_at(block->list, block->first + origin);
    const query_form *form = query_form_of(block->list, asked);
    const span fault = form->fault.size > 0 ? buffer_part(&block->list->labels, form->fault)
                                            : buffer_span(&place.kind->fault.text);
    answers->has_expects = has_key(form->keys, KEY_EXPECT);
    answers->expects[origin] = query_text(block->list, asked, KEY_EXPECT);
    /* pandas writes the quadrant 424 as 424.0, in a column that has gaps. */
    span digits;
    if (answers->has_expects && parse_cell_digits(answers->expects[origin], &digits) == PARSE_OK &&
        digits.size > 0)
        answers->expects[origin] = digits;
    answers->first_stage = place.kind->stages;
    answers->origin_shift = origin - place.row;
    self->report.kind = place.kind;
    if (fault.size > 0 && self->engine->table &&
        sheet_refuse_second_header(&self->engine->sheet, &self->records, origin))
        answers->emitter.is_stopped = true;
    else if (fault.size > 0)
        answer_with_fault(answers, origin, fault, form->has_bad_key || !place.kind->steps->plan.op);
    else
        answer_rows(answers, place.kind->reached, place.row, place.row + 1);
}

static void answer_dealt_block(worker *self)
{
    const engine *run = self->engine;
    const query_block *block = self->report.queries =
        run->table ? sheet_read(&run->sheet, &self->sheet_reader, &self->records)
                   : list_block(&self->records);
    self->report.sheet_rows = run->table ? &self->records : NULL;
    const size_t count =
        run->table ? sheet_check_old_statuses(&run->sheet, &self->records) : self->records.count;
    row_emitter *emitter = &self->answers.emitter;
    placement places[BATCH_ROWS];
    sheet_add_quadkeys(&run->sheet, &self->sheet_reader, run->out->options.kernel,
                       &emitter->chunk->counts.quadkeys);
    answer_begin_block(&self->answers, &self->records, NULL);
    for (size_t row = 0; self->engine->out->options.is_strict && row < count; row++)
        if (!query_has(block->list, query_at(block->list, block->first + row), KEY_EXPECT))
            answer_note_lacking_expect(&self->answers, row);
    for (size_t row = 0; row < count && !emitter->is_stopped;) {
        const size_t end = row + dealer_evaluate(&self->dealer, block->list, block->first + row,
                                                 count - row, places + row);
        while (row < end && !emitter->is_stopped) {
            row += report_write_plain_rows(&self->report, row, places + row, end - row);
            if (row < end) {
                answer_dealt_query(self, row, places[row]);
                row++;
            }
        }
        row_emitter_flush_if_full(emitter);
    }
}

/* A summary describes one column in the order of its rows, so only the first step that reads the
 * table's quadkeys gives one. */
static void hand_in_quadkeys(worker *self)
{
    for (stage *each = self->stages; each; each = each->next) {
        const binding *bound = &each->bound->binding;
        if (has_key(bound->keys, KEY_QUADKEY) && !step_false_pad(each->bound->step) &&
            bound->columns[KEY_QUADKEY] < each->bound->table_count) {
            quadkey_summary *own = &each->rows->quadkeys;
            self->answers.emitter.chunk->counts.quadkeys = *own;
            *own = (quadkey_summary){.has_leading_zero = own->has_leading_zero};
            return;
        }
    }
}

static void hand_in_marks(worker *self, const stage *first)
{
    row_counts *counts = &self->answers.emitter.chunk->counts;
    for (const stage *each = first; each; each = each->next) {
        counts->has_decimal_comma |= each->rows->has_decimal_comma;
        counts->has_grouped_whole |= each->rows->has_grouped_whole;
    }
}

static void hide_values(problem *why)
{
    buffer whole = why->text;
    why->text = (buffer){0};
    add_without_values(&why->text, buffer_span(&whole));
    buffer_free(&whole);
}

static void work_on_chunk(void *each, unsigned slot, pipeline_turn *turn)
{
    worker *self = each;
    row_emitter *emitter = &self->answers.emitter;
    record_block *records = &self->records;
    pipeline_note_chunk_size(turn, self->chunk.text.size);
    if (!self->answers.report)
        prepare_stages(self);
    row_emitter_begin(emitter, slot, turn);
    records_begin(records, self->engine->source, &self->chunk);
    do {
        records->explains =
            !self->engine->table || self->answers.report || row_emitter_needs_messages(emitter);
        if (!records_next(records))
            break;
        emitter->chunk->counts.read += records->count;
        emitter->chunk->counts.blank += records->blank;
        if (records->count > 0)
            (self->answers.report ? answer_dealt_block : answer_block)(self);
        if (problem_is_set(&records->failure)) {
            records->failure.line += records->first_line;
            if (self->engine->job->hides_values)
                hide_values(&records->failure);
            problem_pass_on(&records->failure, &emitter->chunk->failure);
            emitter->is_stopped = true;
        }
    } while (!emitter->is_stopped);
    emitter->chunk->lines = records->first_line;
    emitter->chunk->bytes_read = self->bytes_read;
    hand_in_quadkeys(self);
    hand_in_marks(self, self->stages);
    for (size_t i = 0; i < self->dealer.count; i++)
        hand_in_marks(self, self->dealer.kinds[i]->stages);
    row_emitter_end(emitter);
}

static void flush(void *each, bool has_ended)
{
    const worker *self = each;
    const bound_step *folding = next_fold(self->engine);
    if (folding)
        folding->plan.op->fold->flush(folding->fold_state, self->answers.number,
                                      has_ended && self->engine->is_last_input);
}

static bool run_pipeline(engine *self, const pipeline_calls *steps)
{
    const unsigned threads = self->out->options.threads;
    pipeline_run(steps, self->workers, sizeof *self->workers, threads);
    problem_pass_on(&self->failure, self->out->why);
    for (unsigned i = 0; i < threads; i++)
        records_free(&self->workers[i].records);
    return !problem_is_set(self->out->why);
}

static const pipeline_calls reading = {cut_chunk, work_on_chunk, row_emitter_commit, flush};

/* The pipeline of a fold's results */

static bool cut_piece(void *each)
{
    worker *self = each;
    const bound_step *step = &self->engine->steps[self->engine->running_from - 1];
    if (!self->piece)
        self->piece = allocate(1, step->plan.op->fold->piece_size);
    return step->plan.op->fold->cut(step->fold_state, self->piece);
}

static void work_on_piece(void *each, unsigned slot, pipeline_turn *turn)
{
    worker *self = each;
    row_emitter *emitter = &self->answers.emitter;
    prepare_stages(self);
    stage *of_fold = &self->stages[self->engine->running_from - 1];
    batch *rows = of_fold->rows;
    stage_start_pipeline(of_fold);
    row_emitter_begin(emitter, slot, turn);
    while (!emitter->is_stopped) {
        batch_clear_results(rows);
        rows->plan->op->fold->next(self->piece, &rows->results);
        if (rows->results.count == 0)
            break;
        answer_fold_results(&self->answers, of_fold);
    }
    row_emitter_end(emitter);
}

/* Each input has its own way to write numbers, so its marks are judged alone and then forgotten. */
static bool check_marks(engine *self, const bound_step *folding, location where)
{
    measure_reader all = {0};
    bool has_decimal_comma = false;
    for (worker *each = self->workers; each < self->workers + self->out->options.threads; each++) {
        for (stage *at = each->stages; at; at = at->next) {
            has_decimal_comma |= at->rows->has_decimal_comma;
            at->rows->has_decimal_comma = false;
            if (at->bound == folding)
                measure_reader_take_marks(&all, &at->measures, &folding->plan);
        }
    }
    const bool ok =
        measures_check_marks(&all, &folding->plan, has_decimal_comma, where, self->out->why);
    measure_reader_free(&all);
    return ok;
}

static bool finish_fold(engine *self, const bound_step *step)
{
    problem *why = self->out->why;
    self->running_from = (size_t)(step - self->steps) + 1;
    return check_marks(self, step, self->where) &&
           (step->plan.op->fold->finish(step->fold_state, why) || problem_place(why, self->where));
}

static bool read_folds(engine *self)
{
    static const pipeline_calls steps = {cut_piece, work_on_piece, row_emitter_commit, flush};
    bool ok = true;
    for (bound_step *step; ok && (step = next_fold(self));) {
        const fold *folding = step->plan.op->fold;
        delivery_begin_input(self->out, NULL, self->where);
        ok = finish_fold(self, step) && run_pipeline(self, &steps);
        for (worker *each = self->workers; each < self->workers + self->out->options.threads;
             each++) {
            if (each->piece && folding->end_piece)
                folding->end_piece(each->piece);
            free(each->piece);
            each->piece = NULL;
        }
        /* The next fold may need the memory. */
        folding->end(step->fold_state);
        step->fold_state = NULL;
    }
    return ok;
}

/* Binding */

static bool begin_folds(engine *self)
{
    problem *why = self->out->why;
    for (bound_step *each = self->steps; each < self->steps + self->job->step_count; each++) {
        const fold *folding = each->plan.op->fold;
        if (folding)
            each->fold_state = folding->begin(&each->plan, self->out->options.threads, why);
        if (problem_is_set(why)) {
            problem_place(why, each->step->where);
            return step_blame(each->step, why);
        }
    }
    return true;
}

/* The first step has its columns, binding and plan. */
static bool bind_job(engine *self, location where, bool has_rows)
{
    const struct job *job = self->job;
    problem *why = self->out->why;
    for (size_t i = 0; self->out->options.shows_working && i < job->step_count; i++)
        if (!working_can_show(job->steps[i].op, job->steps[i].where, why))
            return false;
    return steps_bind(self->steps, job, where, why) && begin_folds(self) &&
           steps_make_layout(&self->layout, &self->steps[job->step_count - 1], job, has_rows, where,
                             why);
}

/* Reports */

/* Answers one input, of a list or a sheet. */
static bool deal_input(engine *self, number_rules rules)
{
    delivery *out = self->out;
    worker *end = self->workers + out->options.threads;
    for (worker *each = self->workers; each < end; each++) {
        each->dealer = (dealer){.job = self->job,
                                .extras = out->extras,
                                .kernel = out->options.kernel,
                                .rules = rules,
                                .column_names = self->table ? &self->table->head.names : NULL};
        if (!each->answers.report)
            report_writer_init(&each->report, &each->answers.emitter,
                               (const void *)self->report_columns.data);
        each->answers.report = &each->report;
    }
    const bool ok = run_pipeline(self, &reading);
    for (worker *each = self->workers; each < end; each++) {
        self->dealt_keys.usable |= each->dealer.keys.usable;
        self->dealt_keys.lacks_op |= each->dealer.keys.lacks_op;
        dealer_free(&each->dealer);
    }
    return ok;
}

/* The first header has shown that the job is a sheet's, if it was not known to be. */
static bool bind_first_sheet(engine *self, table_input *input)
{
    delivery *out = self->out;
    const problem *fault = &self->job->as_sheet_fault;
    if (problem_is_set(fault))
        return fail(out->why, problem_location(fault),
                    "%.*s (the table is a sheet, as it has a column op and the job sets none)",
                    (int)fault->text.size, fault->text.data);
    if (self->job->as_sheet) {
        extras_free(out);
        self->job = out->job = self->job->as_sheet;
        if (!extras_load(out))
            return false;
        input->extras = out->extras;
    }
    self->where = (location){input->head.where.file, 0};
    if (!sheet_bind(&self->sheet, input, self->job, &self->layout, &self->report_columns, out->why))
        return false;
    const binding *bound = &self->sheet.binding;
    delivery_take_header(out, &input->head.names, bound->keys & ~KEY_BIT(KEY_EXPECT),
                         bound->columns);
    return delivery_begin(out, &self->layout);
}

/* Tables */

/* An expect is about the last step's result, so that step has bound its column. */
static bool find_expect_column(engine *self, const table_head *head)
{
    const bound_step *last = &self->steps[self->job->step_count - 1];
    if (!has_key(last->binding.keys, KEY_EXPECT))
        return true;
    self->expect_column = last->binding.columns[KEY_EXPECT];
    return self->expect_column < last->table_count ||
           fail(self->out->why, head->where,
                "expect is read from %s, which is an earlier step's result; name one of the "
                "table's own columns",
                quoted(schema_name(&last->columns, self->expect_column)).text);
}

static bool bind_first_table(engine *self, const table_input *input)
{
    delivery *out = self->out;
    const table_head *head = &input->head;
    bound_step *first = self->steps;
    self->where = (location){head->where.file, 0};
    table_name_columns(input, &first->columns);
    first->table_count = schema_count(&first->columns);
    first->hidden_count = input->source.hidden_count;
    if (!bind_job(self, head->where, !head->has_no_rows) || !find_expect_column(self, head))
        return false;
    self->layout.reader = input->source.reader;
    self->layout.lacks_header = head->lacks_header && !self->job->settings[SET_OUTPUT_HEADER];
    binding shown = self->layout.table_count > 0 ? head->binding : (binding){0};
    shown.keys &= ~KEY_BIT(KEY_EXPECT);
    if (self->expect_column != NO_COLUMN)
        binding_add(&shown, KEY_EXPECT, self->expect_column);
    delivery_take_header(out, self->layout.table_count > 0 ? &head->names : &(csv_record){0},
                         shown.keys, shown.columns);
    return delivery_begin(out, &self->layout);
}

/* In a table with no header, the line that a message quotes as one is a row. A line that is refused
 * before it has given any names is quoted in other ways. */
static void hide_header(const csv_record *names, bool is_open, problem *why)
{
    if (names->count == 0 && !is_open && why->line > 0)
        hide_values(why);
    if (names->count == 0 || (header_keys(names) != 0 && !csv_has_number(names)))
        return;
    const phrase listing = header_listing(names);
    const char *rest = buffer_string(&why->text);
    buffer text = {0};
    for (const char *at; (at = strstr(rest, listing.text)); rest = at + strlen(listing.text))
        buffer_printf(&text, "%.*shidden by min_count", (int)(at - rest), rest);
    buffer_add(&text, span_of(rest));
    buffer_free(&why->text);
    why->text = text;
}

static bool read_tables(engine *self)
{
    delivery *out = self->out;
    table_input input = {.step = *self->job->steps,
                         .extras = out->extras,
                         .inputs = self->job->inputs,
                         .job = self->job,
                         .options = &out->options,
                         .files = out->files};
    const table_head *head = &input.head;
    self->table = &input;
    self->source = &input.source;
    out->progress.bytes_total = table_total_size(&input);
    bool is_open = true;
    while (!problem_is_set(out->why) && (is_open = table_open_next(&input, out->why))) {
        const source *from = &input.source.stream.source;
        self->steps->binding = head->binding;
        self->steps->plan = input.plan;
        /* Later steps read the table's numbers too, and each file has its own way to write them. */
        for (size_t i = 1; i < self->job->step_count; i++)
            self->steps[i].plan.rules = input.plan.rules;
        self->is_last_input = input.opened == input.inputs->count;
        delivery_begin_input(out, from, (location){from->name, head->first_row_line});
        if (!head->binding.is_sheet && (self->where.file || bind_first_table(self, &input)) &&
            run_pipeline(self, &reading) && next_fold(self))
            check_marks(self, next_fold(self), (location){from->name, 0});
        if (head->binding.is_sheet && (self->where.file || bind_first_sheet(self, &input)))
            deal_input(self, (number_rules){.decimal_comma = true,
                                            .dot_groups = head->delimiter == ';',
                                            .decimal_mark = input.extras->decimal_mark});
        delivery_end_input(out);
    }
    if (problem_is_set(out->why) && self->job->hides_values)
        hide_header(&head->names, is_open, out->why);
    out->counts.titles += input.title_lines;
    out->counts.blank += input.blank_lines;
    const bool ok =
        !problem_is_set(out->why) &&
        table_check_end(&input, &out->counts.quadkeys,
                        out->counts.has_decimal_comma && out->counts.has_grouped_whole, out->why);
    table_input_free(&input);
    self->table = NULL;
    self->source = NULL;
    return ok;
}

/* Lists */

/* For a single query, or a judge's cases: all have the same keys, so the job has one plan. */
static bool bind_uniform_list(engine *self, row_origin origin)
{
    const struct job *job = self->job;
    bound_step *first = self->steps;
    key_set left = job->query_keys & ~first->step->values.given;
    for (key each; take_key(&left, &each);)
        binding_add(&first->binding, each, each);
    self->expect_column = has_key(job->query_keys, KEY_EXPECT) ? KEY_EXPECT : NO_COLUMN;
    const plan_request request = {.origin = origin,
                                  .extras = first->extras,
                                  .defaults = &first->step->values,
                                  .varying = first->binding.keys,
                                  .must_use = job->query_keys,
                                  .separator = job->result_separator};
    if (!plan_make(&first->plan, &request, self->out->why)) {
        problem_place(self->out->why, job->where);
        return step_blame(first->step, self->out->why);
    }
    first->binding.keys &= VALUE_KEYS;
    return bind_job(self, job->where, true);
}

static bool read_report(engine *self)
{
    return report_layout_make(&self->layout, &self->report_columns, self->job, self->out->why) &&
           delivery_begin(self->out, &self->layout) && deal_input(self, (number_rules){0});
}

static bool read_list(engine *self, const query_feed *feed)
{
    delivery *out = self->out;
    const struct job *job = self->job;
    if (job->kind == JOB_BARE && !job->has_answers)
        feed = NULL;
    const source *from = feed ? feed->source : NULL;
    table_source list = {0};
    list_open(&list, feed, job);
    self->source = &list;
    self->where = feed ? (location){feed->file, 0} : job->where;
    self->is_last_input = true;
    out->table.id_column = KEY_ID;
    out->progress.bytes_total = from ? from->size : 0;
    delivery_begin_input(out, from, self->where);
    const bool ok = job->kind == JOB_REPORT
                        ? read_report(self)
                        : bind_uniform_list(self, feed ? ORIGIN_QUERY : ORIGIN_FLAGS) &&
                              delivery_begin(out, &self->layout) && run_pipeline(self, &reading);
    delivery_end_input(out);
    list.reader->close(&list);
    self->source = NULL;
    return ok;
}

bool engine_run(delivery *out, const query_feed *feed)
{
    const struct job *job = out->job;
    const unsigned threads = out->options.threads;
    engine self = {.out = out,
                   .job = job,
                   .steps = steps_new(job, out->extras),
                   .expect_column = NO_COLUMN,
                   .workers = allocate(threads, sizeof(worker))};
    for (unsigned i = 0; i < threads; i++) {
        self.workers[i].engine = &self;
        self.workers[i].answers.emitter.delivery = out;
        self.workers[i].answers.number = i;
    }
    const bool ok =
        (job->inputs ? read_tables(&self) : read_list(&self, feed)) && read_folds(&self) &&
        dealer_check_unused_keys(self.job, self.dealt_keys, out->options.observer, out->why);
    for (bound_step *each; (each = next_fold(&self)); each->fold_state = NULL)
        each->plan.op->fold->end(each->fold_state);
    for (worker *each = self.workers; each < self.workers + threads; each++) {
        answerer_free(&each->answers);
        input_chunk_free(&each->chunk);
        stages_free(each->stages);
        sheet_reader_free(&each->sheet_reader);
        report_writer_free(&each->report);
    }
    free(self.workers);
    steps_free(self.steps, job->step_count);
    row_layout_free(&self.layout);
    buffer_free(&self.report_columns);
    return ok;
}
