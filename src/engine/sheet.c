#include "engine/sheet.h"

#include "io/path.h"
#include "job/report_columns.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

enum { LONGEST_HEADER = 4096 };

/* No job file starts with such a line. */
static bool is_header_with_op(span line)
{
    csv_record names = {0};
    bool has_op = false;
    line.size = smaller(line.size, LONGEST_HEADER);
    for (const char *each = ",;\t|"; *each && !has_op; each++)
        has_op = csv_read(line, *each, &names) == CSV_OK && names.count > 1 &&
                 header_find_name(&names, SPAN("op")).column != NO_COLUMN;
    line.size = has_op ? names.size : 0;
    csv_record_free(&names);
    return has_op && !span_has(line, ':') && !span_has(line, '#') && !span_has(line, '{');
}

bool file_is_sheet(const char *path)
{
    if (path_has_format_suffix(path, ".csv") || path_has_format_suffix(path, ".tsv"))
        return true;
    if (path_has_format_suffix(path, ".yaml") || path_has_format_suffix(path, ".json"))
        return false;
    csv_stream stream;
    problem ignored = {0};
    bool is_sheet = false;
    if (path_file_size(path) > 0 && csv_stream_open(&stream, path, path, &ignored)) {
        is_sheet = csv_stream_fill(&stream, LONGEST_HEADER, &ignored) &&
                   is_header_with_op(csv_stream_ahead(&stream));
        csv_stream_close(&stream);
    }
    problem_free(&ignored);
    return is_sheet;
}

/* The columns that are read */

static key key_named(span name)
{
    const key exact = key_find(span_trim(name));
    const key_set loose = name_keys(name);
    return exact != NO_KEY || loose == 0 ? exact : first_key(loose);
}

static void add_bound(sheet *self, key which, uint32_t column)
{
    self->bound[self->count++] = (struct sheet_column){which, column};
}

static bool bind_keys(sheet *self, const table_head *head, const struct step *step, problem *why)
{
    const csv_record *names = &head->names;
    binding *found = &self->binding;
    if (!binding_add_mapped(found, step, names, head->where, why))
        return false;
    for (uint32_t column = 0; column < names->count; column++) {
        const key which = key_named(csv_field(names, column));
        if (which == NO_KEY || which == KEY_ID || has_key(step->columns.given, which) ||
            binding_reads_column(found, column))
            continue;
        if (has_key(found->keys, which))
            return fail(why, head->where,
                        "the header (%s) has more than one column for %s; rename one",
                        header_listing(names).text, key_table[which].name);
        binding_add(found, which, column);
    }
    key_set left = found->keys;
    for (key each; take_key(&left, &each);)
        add_bound(self, each, found->columns[each]);
    const found_column box = header_find_name(names, SPAN("bbox"));
    if (box.column != NO_COLUMN)
        add_bound(self, NO_KEY, box.column);
    self->may_lose_zeros =
        has_key(found->keys, KEY_QUADKEY) && !has_key(step->values.given, KEY_DEPTH);
    /* As in any table, a move must not go by 0 because a column's name is misspelt. */
    self->lacking = move_operation.header_keys & ~(found->keys | step->values.given);
    return !box.is_repeated ||
           fail(why, head->where, "the header (%s) has more than one column for bbox; rename one",
                header_listing(names).text);
}

/* The columns that are written */

enum { ANSWER_COLUMNS = 3 };

static const struct {
    const char *name;
    column_type type;
    report_column_kind kind;
} answer_columns[ANSWER_COLUMNS] = {{"result", COLUMN_RESULT, REPORT_RESULT},
                                    {"status", COLUMN_TEXT, REPORT_STATUS},
                                    {"message", COLUMN_UNCOMPARED, REPORT_MESSAGE}};

static span without_new(span name)
{
    while (span_starts_with(name, SPAN("new_")))
        name = span_from(name, strlen("new_"));
    return name;
}

/* Where an earlier run's answers start, which this run's replace; or past the last column. */
static size_t find_old_answers(const csv_record *names)
{
    size_t first = 0, matched = 0;
    while (matched < ANSWER_COLUMNS && first + matched < names->count) {
        const bool matches =
            span_is(without_new(csv_field(names, first + matched)), answer_columns[matched].name);
        matched = matches ? matched + 1 : 0;
        first += !matches;
    }
    return matched == ANSWER_COLUMNS ? first : names->count;
}

/* A name that one of the sheet's own columns has gets new_ before it. */
static phrase name_answer(const csv_record *names, size_t old_answers, size_t answer)
{
    if (old_answers < names->count) {
        const span old = csv_field(names, old_answers + answer);
        return phrase_of("%.*s", (int)old.size, old.data);
    }
    phrase name = phrase_of("%s", answer_columns[answer].name);
    while (strlen(name.text) < sizeof name.text / 2 &&
           header_find_name(names, span_of(name.text)).column != NO_COLUMN)
        name = phrase_of("new_%s", name.text);
    return name;
}

static void keep_column(row_layout *layout, const csv_record *names, size_t column)
{
    layout->kept[layout->kept_count++] = (uint32_t)column;
    schema_add(&layout->columns, csv_field(names, column), COLUMN_TEXT);
}

/* Which of the answer's columns has this name, or ANSWER_COLUMNS. */
static size_t find_answer(const phrase *answers, span name)
{
    size_t answer = 0;
    while (answer < ANSWER_COLUMNS && !span_is(name, answers[answer].text))
        answer++;
    return answer;
}

static bool keep_own_columns(row_layout *layout, const table_head *head, const phrase *answers,
                             const setting *keep, problem *why)
{
    for (size_t i = 0; i < keep->count; i++) {
        const span name = span_trim(buffer_span(&keep->items[i]));
        if (find_answer(answers, name) < ANSWER_COLUMNS || span_starts_with(name, SPAN("result.")))
            continue;
        found_column found = header_find_name(&head->names, name);
        for (size_t k = 0; k < layout->kept_count; k++)
            found.is_repeated |= layout->kept[k] == found.column;
        if (found.column == NO_COLUMN || found.is_repeated)
            return fail(
                why, head->where,
                "keep has %s, which is %s the sheet (%s); give each column once, or name "
                "result, status, message or one of the result's columns, like result.zorder",
                quoted(name).text, found.is_repeated ? "repeated in it or in" : "not in",
                header_listing(&head->names).text);
        keep_column(layout, &head->names, found.column);
    }
    return true;
}

static void add_answer(row_layout *layout, buffer *columns, const phrase *answers, size_t answer)
{
    schema_add(&layout->columns, span_of(answers[answer].text), answer_columns[answer].type);
    *(report_column *)buffer_push(columns, sizeof(report_column)) =
        (report_column){.kind = answer_columns[answer].kind};
}

/* The sheet's own columns come first. If keep names no others, the usual three follow. */
static bool make_layout(row_layout *layout, buffer *columns, const table_input *input,
                        const struct job *job, problem *why)
{
    const csv_record *names = &input->head.names;
    const setting *keep = job->keep;
    const size_t old_answers = find_old_answers(names);
    const size_t passed = names->count - input->source.hidden_count;
    phrase answers[ANSWER_COLUMNS];
    for (size_t i = 0; i < ANSWER_COLUMNS; i++)
        answers[i] = name_answer(names, old_answers, i);
    *layout = (row_layout){.kept = allocate(names->count, sizeof *layout->kept),
                           .table_count = names->count,
                           .keeps_late_fields = !keep,
                           .is_full_report = !keep,
                           .delimiter = job->output_delimiter,
                           .escaping = job->escaping,
                           .reader = input->source.reader};
    for (size_t column = 0; !keep && column < passed; column++)
        if (column - old_answers >= ANSWER_COLUMNS)
            keep_column(layout, names, column);
    layout->keeps_all = layout->kept_count == names->count;
    if (keep && !keep_own_columns(layout, &input->head, answers, keep, why))
        return false;
    for (size_t i = 0; keep && i < keep->count; i++) {
        const span name = span_trim(buffer_span(&keep->items[i]));
        const setting one = {.where = keep->where, .items = &keep->items[i], .count = 1};
        if (find_answer(answers, name) < ANSWER_COLUMNS)
            add_answer(layout, columns, answers, find_answer(answers, name));
        else if (span_starts_with(name, SPAN("result.")) &&
                 !report_columns_read(&one, &layout->columns, columns, why))
            return false;
    }
    for (size_t i = columns->size > 0 ? ANSWER_COLUMNS : 0; i < ANSWER_COLUMNS; i++)
        add_answer(layout, columns, answers, i);
    layout->attached_count = schema_count(&layout->columns) - layout->kept_count;
    for (size_t i = 0; job->writer->needs_utf8 && i < layout->kept_count; i++)
        if (!utf8_is_valid(schema_name(&layout->columns, i)))
            return fail(why, input->head.where, "the column %s " NOT_UTF8_COMPLAINT,
                        quoted(schema_name(&layout->columns, i)).text);
    return true;
}

bool sheet_bind(sheet *self, const table_input *input, const struct job *job, row_layout *layout,
                buffer *report_columns, problem *why)
{
    *self = (sheet){.layout = layout, .needs_utf8 = job->writer->needs_utf8};
    /* Most fields are told from a missing value by their first byte. */
    for (size_t first = 0; first <= UINT8_MAX; first++)
        self->is_doubtful[first] =
            first <= '#' || (first | 0x20) == 'n' || first == '\\' || first >= 0x80;
    const size_t old_answers = find_old_answers(&input->head.names);
    self->old_status =
        old_answers < input->head.names.count ? (uint32_t)old_answers + 1 : NO_COLUMN;
    return bind_keys(self, &input->head, job->steps, why) &&
           make_layout(layout, report_columns, input, job, why);
}

/* Rows */

/* A bit for each bound column. */
typedef uint64_t column_set;

/* JSON and pandas write a list of names as ["a", "b"]. This leaves a,b in `room`. */
static void unwrap_lists(span *fields, size_t count, buffer *room)
{
    size_t size = 0;
    for (size_t row = 0; row < count; row++)
        size += fields[row].size;
    char *to = buffer_reserve(room, size);
    for (size_t row = 0; row < count; row++) {
        if (!span_starts_with(fields[row], SPAN("[")))
            continue;
        const char *start = to;
        for (size_t i = 0; i < fields[row].size; i++)
            if (!span_has(SPAN("[]\"' "), fields[row].data[i]))
                *to++ = fields[row].data[i];
        fields[row] = span_between(start, to);
    }
}

/* Reads the bound columns, one after another, and notes which have a value in each row. Returns the
 * room that their queries need. */
static size_t read_fields(const sheet *self, sheet_reader *reader, record_block *records,
                          span *fields, column_set *filled)
{
    const size_t count = records->count;
    size_t room = 2 * count * self->count;
    for (size_t i = 0; i < self->count; i++, fields += BATCH_ROWS) {
        records->reader->read_column(records, self->bound[i].column, true, fields);
        if (self->bound[i].key == KEY_TO)
            unwrap_lists(fields, count, &reader->to_lists);
        if (self->bound[i].key == KEY_AXES)
            unwrap_lists(fields, count, &reader->axes_lists);
        for (size_t row = 0; row < count; row++) {
            const span text = fields[row];
            bool has_value = text.size > 0;
            if (__builtin_expect(has_value & self->is_doubtful[(uint8_t)text.data[0]], 0))
                has_value = !is_missing_value(text);
            filled[row] |= (column_set)has_value << i;
            room += text.size;
        }
    }
    return room;
}

static void refuse_text_that_is_not_utf8(const sheet *self, record_block *records, query_list *list)
{
    for (size_t row = 0; row < records->count; row++) {
        for (size_t i = 0; i < self->layout->kept_count; i++) {
            field value;
            records->reader->read_row(records, row, &self->layout->kept[i], 1, &value);
            if (!utf8_is_valid(value.text))
                query_list_set_fault(
                    list, row,
                    span_of(
                        phrase_of("the text %s " NOT_UTF8_COMPLAINT, quoted(value.text).text).text),
                    0);
        }
    }
}

/* Adds a row as a query with a form of its own. `fields` has its value of the first column, and the
 * others BATCH_ROWS apart. A sheet's report has no input column, so no names are echoed. Returns
 * whether other rows that fill the same columns can share the form. */
static bool add_row(const sheet *self, query_writer *writer, const span *fields, column_set filled,
                    csv_record *box_faults)
{
    const span nothing = padded_empty_span();
    const bool has_box = self->bound[self->count - 1].key == NO_KEY;
    phrase box_fault;
    box_fault.text[0] = '\0';
    for (size_t i; filled != 0; filled &= filled - 1) {
        const key which = self->bound[i = lowest_bit(filled)].key;
        if (which == NO_KEY)
            box_fault = query_add_box(writer, nothing, fields[i * BATCH_ROWS], 0);
        else
            query_add(writer, which, nothing, fields[i * BATCH_ROWS], 0);
    }
    if (has_box)
        csv_record_add(box_faults, span_of(box_fault.text));
    const key_set keys = writer->form->keys;
    const key_set named = self->binding.keys | self->lacking | (has_box ? BBOX_KEYS : 0);
    const key root = query_possible_root(keys, named & ~keys);
    /* The keys are bound in their order, and depth is the first. */
    if (root != NO_KEY && has_key(keys, KEY_DEPTH) && is_depth_zero(fields[0]))
        query_add(writer, root, nothing, nothing, 0);
    query_end(writer, 0, named & ~writer->form->keys);
    return !has_box && root == NO_KEY;
}

/* A form that an earlier row of the block has. */
typedef struct {
    column_set filled;
    uint64_t op_start, op_end; /* its first and last 8 bytes, which may overlap */
    size_t op_size;
    uint32_t form;
} known_form;

static inline known_form form_wanted(column_set filled, span op)
{
    const uint64_t mask = last_index(8 * (unsigned)smaller(op.size, 8));
    return (known_form){filled, load_word(op.data) & mask,
                        op.size > 8 ? load_word(op.data + op.size - 8) : 0, op.size, 0};
}

static void add_rows(const sheet *self, sheet_reader *reader, record_block *records, span *fields,
                     csv_record *box_faults)
{
    query_list *list = &reader->list;
    enum { KNOWN_BITS = 5, LONGEST_KNOWN_OP = 16 };
    known_form known[1 << KNOWN_BITS] = {0};
    column_set filled[BATCH_ROWS] = {0}, labels = 0, echoed = 0;
    size_t op = 0;
    for (size_t i = 0; i < self->count; i++) {
        labels |= (column_set)(self->bound[i].key > KEY_OP) << i;
        echoed |= (column_set)(self->bound[i].key < KEY_OP) << i;
        op = self->bound[i].key == KEY_OP ? i : op;
    }
    query_writer writer =
        query_writer_open(list, records->count, read_fields(self, reader, records, fields, filled));
    for (size_t row = 0, count = records->count; row < count; row++) {
        const span *values = fields + row;
        const known_form wanted = form_wanted(filled[row], values[op * BATCH_ROWS]);
        known_form *found =
            &known[(wanted.filled + wanted.op_start) * UINT64_C(0x9e3779b97f4a7c15) >>
                   (64 - KNOWN_BITS)];
        if (wanted.filled != 0 && found->filled == wanted.filled &&
            found->op_start == wanted.op_start && found->op_end == wanted.op_end &&
            found->op_size == wanted.op_size) {
            for (column_set left = wanted.filled & echoed; left != 0; left &= left - 1)
                query_put_echoed(&writer.echo, values[lowest_bit(left) * (size_t)BATCH_ROWS]);
            for (column_set left = wanted.filled & labels; left != 0; left &= left - 1)
                *writer.echo.next_value++ =
                    query_put_label(&writer, values[lowest_bit(left) * (size_t)BATCH_ROWS]);
            query_end_like(&writer, found->form, 0);
            continue;
        }
        /* A copy, so that the writer can stay in registers. */
        query_writer odd = writer;
        if (add_row(self, &odd, values, wanted.filled, box_faults) &&
            wanted.op_size <= LONGEST_KNOWN_OP) {
            *found = wanted;
            found->form = odd.query[-1].form;
        }
        writer = odd;
    }
    query_writer_close(&writer, list);
}

const query_block *sheet_read(const sheet *self, sheet_reader *reader, record_block *records)
{
    query_list *list = &reader->list;
    span *fields = (void *)buffer_reserve(&reader->fields, self->count * BATCH_ROWS * sizeof(span));
    csv_record box_faults = {0};
    query_list_clear(list);
    add_rows(self, reader, records, fields, &box_faults);

    size_t fault_count;
    for (const record_fault *each = records_faults(records, &fault_count); fault_count-- > 0;
         each++)
        query_list_set_fault(list, each->row, buffer_part(&records->fault_text, each->message), 0);
    for (size_t row = 0; row < box_faults.count; row++)
        query_list_set_fault(list, row, csv_field(&box_faults, row), 0);
    csv_record_free(&box_faults);
    if (self->needs_utf8 && !utf8_is_valid(records->text))
        refuse_text_that_is_not_utf8(self, records, list);
    reader->block.list = list;
    return &reader->block;
}

void sheet_add_quadkeys(const sheet *self, const sheet_reader *reader, const struct kernel *kernel,
                        quadkey_summary *summary)
{
    const key_set telling = KEY_BIT(KEY_QUADKEY) | KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_PAD);
    if (!self->may_lose_zeros || summary->has_leading_zero)
        return;
    cell_columns cells;
    size_t count = 0;
    for (size_t row = 0; row < query_count(&reader->list); row++) {
        const query *asked = query_at(&reader->list, row);
        span digits;
        qb_cell cell;
        if ((query_form_of(&reader->list, asked)->keys & telling) == KEY_BIT(KEY_QUADKEY) &&
            parse_cell_digits(query_text(&reader->list, asked, KEY_QUADKEY), &digits) == PARSE_OK &&
            qb_cell_from_quadkey(digits.data, digits.size, &cell) == QB_OK)
            cell_put(&cells, count++, cell);
    }
    if (count > 0)
        quadkey_summary_add(summary, kernel, &cells, count);
}

bool sheet_refuse_second_header(const sheet *self, record_block *records, size_t row)
{
    if (records->reader != &csv_reader)
        return false;
    const span text = records->reader->row_text(records, row);
    const size_t bom = span_starts_with(text, SPAN("\xef\xbb\xbf")) ? 3 : 0;
    csv_record line = {0};
    csv_read((span){text.data + bom, text.size + 1 - bom}, records->source->delimiter, &line);
    const bool has_op = header_find_name(&line, SPAN("op")).column != NO_COLUMN;
    bool has_moved = false;
    for (uint32_t column = 0; has_op && column < line.count; column++) {
        const key which = key_named(csv_field(&line, column));
        has_moved |=
            which != NO_KEY && which != KEY_ID &&
            !(has_key(self->binding.keys, which) && self->binding.columns[which] == column);
    }
    const bool is_header = has_moved && __builtin_popcountll(header_keys(&line)) > 1;
    csv_record_free(&line);
    if (!is_header)
        return false;
    problem_free(&records->failure);
    problem_set(&records->failure, (location){NULL, records->reader->row_line(records, row)},
                "the line %s names keys in other columns than the header does, as where two sheets "
                "are joined; give each a job of its own",
                quoted(text).text);
    return true;
}

/* A header that is repeated, where two reports are joined, has the column's name. */
static bool is_old_status(span text)
{
    text = span_trim(text);
    for (row_state state = 0; state < ROW_STATES; state++)
        if (span_equals(text, status_name(state)))
            return true;
    return is_missing_value(text) || span_is(without_new(text), "status");
}

size_t sheet_check_old_statuses(const sheet *self, record_block *records)
{
    span statuses[BATCH_ROWS];
    if (self->old_status == NO_COLUMN)
        return records->count;
    records->reader->read_column(records, self->old_status, true, statuses);
    size_t row = 0;
    while (row < records->count &&
           (span_equals(statuses[row], SPAN("ok")) || is_old_status(statuses[row])))
        row++;
    if (row < records->count && !sheet_refuse_second_header(self, records, row)) {
        problem_free(&records->failure);
        problem_set(
            &records->failure, (location){NULL, records->reader->row_line(records, row)},
            "the status %s is not one that quadbatch writes, and this run would replace "
            "the columns result, status and message; to keep them, rename the status column",
            quoted(statuses[row]).text);
    }
    return row;
}

void sheet_reader_free(sheet_reader *self)
{
    query_list_free(&self->list);
    buffer_free(&self->fields);
    buffer_free(&self->to_lists);
    buffer_free(&self->axes_lists);
}
