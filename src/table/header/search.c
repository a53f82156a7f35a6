/* The lines are read once, from the top. Each is first a row to every candidate above it, and then
 * a candidate itself under each delimiter. The search ends at the first row that is good under a
 * header with proper names, which in most tables is line 2. Looser names, and spaces, yield to such
 * a header further down, so the search goes on past their good rows. */
#include "table/header/search.h"

#include "text/memory.h"

#include <assert.h>

typedef struct {
    table_start *start;
    header_search *result;
    buffer candidates;
    size_t above[HEADER_LINES], line_count;
    bool has_good_row; /* under any line that may be the header */
    bool can_answer;   /* a row has been seen, so its writer may be waiting */
    bool is_over;
} searcher;

static candidate *first_candidate(const searcher *self)
{
    return (candidate *)(void *)self->candidates.data;
}

static size_t candidate_count(const searcher *self)
{
    return self->candidates.size / sizeof(candidate);
}

static bool looks_like_job_file(span line)
{
    static const char *const starts[] = {"queries:", "jobs:",  "input:", "version: ", "---",
                                         "- {",      "- op: ", "{",      "[{",        "[\n",
                                         "[\r",      "op: ",   "name: "};
    line = span_trim(line);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(line, span_of(starts[i])))
            return true;
    return false;
}

static void note_other_format(header_search *result, span line, uint64_t number)
{
    const span text = span_trim((span){line.data, line.size - 1});
    const bool is_json =
        span_starts_with(text, SPAN("{\"")) || span_starts_with(text, SPAN("[{\""));
    if (is_json && !result->is_job_file && result->json_line == 0 &&
        !span_contains(text, SPAN("\"queries\"")) && !span_contains(text, SPAN("\"jobs\"")))
        result->json_line = number;
    result->is_job_file |= looks_like_job_file(line);
}

static bool is_proper(const candidate *line)
{
    return line->match > MATCH_LOOSE && !line->is_last_resort && candidate_may_be_header(line);
}

/* Returns whether the line is inside the quotes of a proper header, or of one of its rows. */
static bool see_as_row(searcher *self, size_t at, bool *is_answerable)
{
    preview *lines = &self->start->lines;
    bool is_inside = false;
    char read_with = NO_DELIMITER;
    csv_status status = CSV_OK;
    for (size_t i = 0; i < candidate_count(self); i++) {
        candidate *each = first_candidate(self) + i;
        is_inside |= each->next_row > at && is_proper(each);
        if (each->next_row > at || each->has_good_row)
            continue;
        const bool is_needed = is_proper(each) && each->rows_seen == 0;
        if (each->delimiter != read_with || status != CSV_OK)
            status =
                preview_record(lines, at, each->delimiter, is_needed ? LINE_NEEDED : LINE_WANTED);
        read_with = each->delimiter;
        if (status != CSV_OK) {
            /* The rows after a broken quote cannot be told from its text. */
            self->is_over |= is_proper(each) && !each->is_remark && each->bound_names > 0;
            continue;
        }
        each->next_row = at + lines->record.size + 1;
        candidate_see_row(each, self->start);
        const bool counts = each->rows_seen > 0 && candidate_may_be_header(each);
        *is_answerable |= counts;
        self->has_good_row |= counts && each->has_good_row;
        self->is_over |= each->has_good_row && is_proper(each);
    }
    return is_inside;
}

/* For the message, should no line be the header. */
static void note_likeliest(header_search *result, const candidate *line)
{
    const candidate *best = &result->best;
    if (line->is_last_resort || (line->has_number && candidate_is_row(line)))
        return;
    /* A comment is a worse guess than other names, but a better one than numbers. */
    const bool is_other_kind =
        line->is_comment != best->is_comment && line->width > 1 && !line->has_number;
    const bool is_better = best->width == 0                     ? true
                           : is_other_kind                      ? best->is_comment
                           : line->key_names != best->key_names ? line->key_names > best->key_names
                                                                : line->width > best->width;
    if (is_better)
        result->best = *line;
}

static bool has_candidate(const searcher *self, char delimiter)
{
    for (size_t i = 0; i < candidate_count(self); i++)
        if (!first_candidate(self)[i].is_last_resort || delimiter == ' ')
            return true;
    return false;
}

static void note_broken(searcher *self, size_t at, csv_status status)
{
    table_start *start = self->start;
    const location where = {start->where.file, start->where.line + self->line_count};
    csv_complain(preview_text(&start->lines, at), status, &start->lines.record, where,
                 &self->result->broken);
}

/* Returns whether the line may be a header by its names. */
static bool see_as_header(searcher *self, size_t at, urgency how)
{
    table_start *start = self->start;
    const csv_record *record = &start->lines.record;
    const bool is_first = !has_candidate(self, ','), is_first_of_all = candidate_count(self) == 0;
    bool is_readable = false, has_names = false, was_whole = false;
    for (const char *each = start->delimiters; *each; each++) {
        const bool is_space = is_last_resort(start, *each);
        /* In "# lon lat" the mark starts a comment. As a name it would shift all the others. */
        const bool is_marked =
            is_space && span_starts_with(preview_text(&start->lines, at), SPAN("# "));
        const size_t names_at = is_marked ? at + 2 : at;
        const csv_status status =
            preview_record(&start->lines, names_at, *each, is_space ? LINE_WANTED : how);
        if (!is_space && (status == CSV_TOO_WIDE || status == CSV_NO_LINE_END)) {
            problem_free(&self->result->broken);
            note_broken(self, at, status);
            self->result->is_too_large = self->is_over = true;
            return false;
        }
        is_readable |= status == CSV_OK && !is_space;
        if (status != CSV_OK || csv_is_blank(record) || (record->count == 1 && was_whole))
            continue;
        /* A delimiter that the line lacks gives the same line again. */
        was_whole |= record->count == 1;
        candidate line = candidate_make(start, names_at, *each, self->above, self->line_count);
        line.is_comment |= is_marked;
        line.is_remark |= is_marked;
        line.is_first = is_space ? is_first_of_all : is_first;
        if (line.match == MATCH_NONE) {
            note_likeliest(self->result, &line);
        } else if (!self->has_good_row || (line.match > MATCH_LOOSE && !is_space)) {
            *(candidate *)buffer_push(&self->candidates, sizeof line) = line;
            has_names |= line.bound_names > 0 && !is_space;
        }
    }
    if (!is_readable && self->result->best.key_names == 0)
        note_broken(self, at, preview_record(&start->lines, at, start->delimiters[0], how));
    return has_names;
}

static void choose(const searcher *self)
{
    header_search *result = self->result;
    for (size_t i = 0; i < candidate_count(self); i++) {
        const candidate *each = first_candidate(self) + i;
        if (!candidate_may_be_header(each)) {
            if (result->passed_over_line == 0 && each->bound_names > 0 && !each->is_last_resort &&
                !each->starts_with_number)
                result->passed_over_line = each->line;
            continue;
        }
        const int lead = result->is_found ? candidate_compare(each, &result->best) : 1;
        if (lead > 0) {
            result->best = *each;
            result->is_found = true;
            result->rival_line = 0;
        } else if (lead == 0 && candidates_conflict(each, &result->best)) {
            result->rival_line = each->line;
        }
    }
}

header_search header_search_run(table_start *start, size_t line_count, urgency how)
{
    assert(line_count <= HEADER_LINES);
    header_search result = {0};
    searcher self = {.start = start, .result = &result};
    size_t at = 0;
    for (size_t tried = 0; tried < line_count + PREVIEW_ROWS && !self.is_over; tried++) {
        const urgency now = self.can_answer ? LINE_WANTED : how;
        if (tried >= line_count && (self.has_good_row || candidate_count(&self) == 0))
            break;
        const span line = preview_line(&start->lines, &at, now);
        if (line.size == 0)
            break;
        if (tried < line_count)
            note_other_format(&result, line, start->where.line + tried);
        bool is_answerable = false, has_names = false;
        const bool is_inside = see_as_row(&self, at, &is_answerable);
        if (tried < line_count) {
            has_names = !is_inside && !self.is_over && see_as_header(&self, at, now);
            self.above[self.line_count++] = at;
        }
        self.can_answer |= is_answerable && (!has_names || self.has_good_row);
        at += line.size;
    }
    choose(&self);
    buffer_free(&self.candidates);
    return result;
}
