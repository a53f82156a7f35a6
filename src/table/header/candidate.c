#include "table/header/candidate.h"

#include "text/memory.h"

static bool is_word(span text)
{
    return !starts_like_number(text) && !is_missing_value(text);
}

static bool is_all_words(const csv_record *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (!is_word(csv_field(line, i)))
            return false;
    return true;
}

static bool has_digit(span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (is_digit(text.data[i]))
            return true;
    return false;
}

/* A spreadsheet pads a title with empty fields. */
static bool is_remark(const csv_record *line)
{
    const span first = csv_field(line, 0);
    return is_comment(first) || span_contains(first, SPAN(": ")) ||
           (line->count > 1 && filled_width(line) == 1);
}

/* Whether a line may be a row of a table of this width. One field with a space in it is a title. */
static bool looks_like_row(const csv_record *line, size_t width)
{
    return line->count == width && 2 * filled_width(line) > width && !is_remark(line) &&
           (width > 1 || !span_has(csv_field(line, 0), ' '));
}

/* As in a sentence with commas. */
static bool has_space_after_delimiter(const csv_record *line)
{
    return span_starts_with(csv_field(line, 1), SPAN(" "));
}

static bool is_known_name(const struct job *job, span name)
{
    key_set mapped = job->columns.given;
    for (key each; take_key(&mapped, &each);)
        if (span_equals_any_case(span_trim(name), span_trim(job->columns.text[each])))
            return column_at_position(name) == NO_COLUMN;
    return name_keys(name, MATCH_LOOSE) != 0;
}

static void describe_fields(candidate *self, const struct job *job, const csv_record *line)
{
    for (uint32_t i = 0; i < line->count; i++) {
        const span text = csv_field(line, i);
        const bool is_known = is_known_name(job, text);
        const bool is_read = binding_reads_column(&self->bound, i);
        self->key_names += is_known;
        self->bound_names += is_known && is_read;
        self->has_number |= starts_like_number(text);
        self->reads_a_value |= is_read && !is_word(text);
    }
    self->starts_with_number = starts_like_number(csv_field(line, 0));
    self->is_comment = is_comment(csv_field(line, 0));
    self->is_remark = is_remark(line);
}

candidate candidate_make(table_start *start, size_t at, char delimiter, const size_t *above,
                         size_t above_count)
{
    const csv_record *line = &start->lines.record;
    candidate self = {.at = at,
                      .next_row = at + line->size + 1,
                      .line = start->where.line + above_count,
                      .delimiter = delimiter,
                      .width = line->count,
                      .is_last_resort = is_last_resort(start, delimiter)};
    self.match = binding_try_header(&self.bound, start->job, line);
    describe_fields(&self, start->job, line);
    const bool is_spaced = has_space_after_delimiter(line);
    while (self.rows_above < smaller(above_count, 2) &&
           preview_record(&start->lines, above[above_count - 1 - self.rows_above], delimiter,
                          LINE_WANTED) == CSV_OK &&
           looks_like_row(line, self.width) && has_space_after_delimiter(line) == is_spaced)
        self.rows_above++;
    return self;
}

void candidate_see_row(candidate *self, table_start *start)
{
    const csv_record *row = &start->lines.record;
    if (csv_is_blank(row) || (self->is_comment && is_comment(csv_field(row, 0))))
        return;
    key_set left = self->bound.keys;
    for (key each; take_key(&left, &each);)
        self->has_likely_row |= has_digit(csv_field(row, self->bound.columns[each]));
    self->is_ragged = filled_width(row) > self->width || row->count < self->width;
    self->has_good_row = !(self->is_last_resort && self->is_ragged) &&
                         probe_row(&start->values, &self->bound, row) == ROW_OK;
    if (self->rows_seen++ == 0)
        self->is_over_names = !self->has_likely_row && !self->has_good_row && is_all_words(row);
}

bool candidate_is_row(const candidate *self)
{
    if (self->rows_above == 0)
        return false;
    /* Later columns may be named after years, but the first is then no id. */
    if (self->has_good_row)
        return self->starts_with_number;
    /* A line of one field looks like a row of any title that has one. */
    return self->has_number || (self->key_names <= 1 && !self->has_likely_row &&
                                (self->width > 1 || self->rows_above > 1));
}

bool candidate_may_be_header(const candidate *self)
{
    if (self->match == MATCH_NONE || candidate_is_row(self) ||
        (self->is_comment && self->is_over_names))
        return false;
    if (self->is_last_resort && !self->has_good_row)
        return self->rows_seen == 0 && self->key_names == self->width;
    /* Every line has the columns that are given by position, so a later one needs more. */
    return self->is_first || self->bound_names > 0 || (self->has_good_row && !self->reads_a_value);
}

static int compare_in_turn(const int *differences, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (differences[i] != 0)
            return differences[i];
    return 0;
}

bool candidates_conflict(const candidate *a, const candidate *b)
{
    return a->at != b->at && a->bound_names > 0 && b->bound_names > 0 &&
           !binding_equals(&a->bound, &b->bound);
}

int candidate_compare(const candidate *a, const candidate *b)
{
    const bool differ = a->at == b->at || candidates_conflict(a, b);
    const int differences[] = {
        a->has_good_row - b->has_good_row,
        b->is_last_resort - a->is_last_resort,
        b->is_remark - a->is_remark,
        b->is_ragged - a->is_ragged,
        (int)a->match - (int)b->match,
        (int)a->bound_names - (int)b->bound_names,
        differ ? (int)a->key_names - (int)b->key_names : 0,
        a->at == b->at ? (int)a->width - (int)b->width : 0,
        differ ? b->has_number - a->has_number : 0,
    };
    return compare_in_turn(differences, COUNT_OF(differences));
}
