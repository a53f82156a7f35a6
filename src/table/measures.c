#include "table/measures.h"

#include "format/writer.h"
#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

#include <stdlib.h>

/* In the order of their columns. */
static const struct {
    setting_id setting;
    const aggregate *kind;
} aggregate_settings[] = {
    {SET_SUM, &sum_aggregate},
    {SET_MEAN, &mean_aggregate},
    {SET_MIN, &min_aggregate},
    {SET_MAX, &max_aggregate},
};

typedef struct {
    name_index index;
    location where;
    const char *owner, *advice; /* for a name that is not among them */
} table_columns;

static bool refuse_name(const table_columns *columns, const char *wanted_by, span name,
                        problem *why)
{
    return fail(why, columns->where, "%s has %s, which is not a column of %s (%s); %s", wanted_by,
                quoted(name).text, columns->owner, header_listing(&columns->index.names).text,
                header_advice(&columns->index.names, name, columns->advice).text);
}

static bool find_column(const table_columns *columns, const setting *entry, size_t item,
                        uint32_t *column, problem *why)
{
    const char *wanted_by = setting_describe(entry->id).name;
    const span name = buffer_span(&entry->items[item]);
    const found_column found = header_find_indexed(&columns->index, name);
    *column = found.column;
    if (*column == NO_COLUMN)
        return refuse_name(columns, wanted_by, name, why);
    return !found.is_repeated ||
           fail(why, columns->where,
                "%s has %s, which names more than one column (%s); give its position from 1",
                wanted_by, quoted(name).text, header_listing(&columns->index.names).text);
}

static bool bind_list(aggregate_set *set, const table_columns *columns, const setting *entry,
                      const aggregate *kind, problem *why)
{
    for (size_t i = 0; entry && i < entry->count; i++) {
        uint32_t column;
        if (!find_column(columns, entry, i, &column, why))
            return false;
        const span name = span_trim(csv_field(&columns->index.names, column));
        if (!aggregate_set_add(set, kind, column, name))
            return fail(why, entry->where, "%s has the column %s twice; name it once", kind->name,
                        quoted(name).text);
    }
    return true;
}

static bool bind_weight(aggregate_set *set, const setting *entry, const table_columns *columns,
                        problem *why)
{
    uint32_t column;
    if (!find_column(columns, entry, 0, &column, why))
        return false;
    aggregate_set_add_weight(set, column, span_trim(csv_field(&columns->index.names, column)));
    return true;
}

static bool is_group(const aggregate_set *set, size_t column)
{
    for (size_t i = 0; i < set->group_count; i++)
        if (set->groups[i].column == column)
            return true;
    return false;
}

static bool bind_groups(aggregate_set *set, const setting *entry, const table_columns *columns,
                        problem *why)
{
    for (size_t i = 0; entry && i < entry->count; i++) {
        uint32_t column;
        if (!find_column(columns, entry, i, &column, why))
            return false;
        if (is_group(set, column))
            return fail(why, entry->where, "by has the column %s twice; name it once",
                        quoted(csv_field(&columns->index.names, column)).text);
        set->groups = grow_by_one(set->groups, set->group_count, sizeof *set->groups);
        set->groups[set->group_count++] = (group_column){.column = column};
    }
    return true;
}

/* A column named count may hold how many things each row stands for, or anything else. */
static bool check_count_is_used(const aggregate_set *set, const binding *bound,
                                const table_columns *columns, problem *why)
{
    const size_t column = name_index_find(&columns->index, SPAN("count")).column;
    bool is_clear = column == NO_COLUMN || set->has_weight || is_group(set, column) ||
                    binding_reads_column(bound, (uint32_t)column);
    for (size_t i = 0; i < set->measure_count; i++)
        is_clear |= set->measures[i].column == column;
    return is_clear ||
           fail(why, columns->where,
                "the table has a column named count; set weight to add it up (--weight count), or "
                "to false to count each row as one (--no-weight). A pyramid has each row at "
                "several depths, so write it with --to depth,quadkey and count it --by depth");
}

static bool bind_color(aggregate_set *set, const setting *entry, problem *why)
{
    if (!entry || span_is(span_trim(setting_text(entry)), "count"))
        return true;
    schema names = {0};
    aggregate_set_name_columns(set, &names);
    schema_add(&names, SPAN("count"), COLUMN_NUMBER);
    table_columns columns = {name_index_make(&names.names), entry->where, "the count",
                             "use one of those, or add one: --max mag gives mag_max"};
    const size_t found = name_index_find(&columns.index, setting_text(entry)).column;
    if (found < set->use_count - set->has_weight)
        set->colored = &set->uses[set->has_weight + found];
    else
        refuse_name(&columns, "color", setting_text(entry), why);
    name_index_free(&columns.index);
    schema_free(&names);
    return set->colored != NULL;
}

bool measures_bind(aggregate_set *set, const struct step *step, const schema *names,
                   const binding *bound, location where, problem *why)
{
    if (!(step->op->uses & USES_AGGREGATES) || step->kind == JOB_REPORT)
        return true;
    table_columns columns = {name_index_make(&names->names), where, "the table",
                             "give a column's name, or its position from 1"};
    set->min_count = step->min_count;
    bool ok = bind_groups(set, step->settings[SET_BY], &columns, why) &&
              (!step->settings[SET_WEIGHT] ||
               bind_weight(set, step->settings[SET_WEIGHT], &columns, why));
    for (size_t i = 0; ok && i < COUNT_OF(aggregate_settings); i++)
        ok = bind_list(set, &columns, step->settings[aggregate_settings[i].setting],
                       aggregate_settings[i].kind, why);
    ok = ok && (step->is_unweighted || check_count_is_used(set, bound, &columns, why));
    name_index_free(&columns.index);
    for (size_t i = 0; i < set->measure_count; i++)
        set->measures[i].is_result = schema_type(names, set->measures[i].column) != COLUMN_TEXT;
    return ok && bind_color(set, step->settings[SET_COLOR], why);
}

/* A column's marks, as bits. In 1,250 the mark is doubtful, and in 1,25 or 0,250 it is certain. */
enum { POINT = 1, COMMA = 2 };

struct column_marks {
    unsigned certain, doubtful;
};

static void note_mark(struct column_marks *marks, const parsed_decimal *value)
{
    const unsigned mark = value->mark == ',' ? COMMA : value->mark == '.' ? POINT : 0;
    *(value->looks_grouped ? &marks->doubtful : &marks->certain) |= mark;
}

/* 1.250,5 and 1.250.000 are row errors, but they show that their column's points part thousands. */
static bool has_point_before_mark(span text)
{
    const char *point = memchr(text.data, '.', text.size);
    const span rest = point ? span_from(text, (size_t)(point - text.data) + 1) : SPAN("");
    return span_has(rest, '.') || span_has(rest, ',');
}

/* The fast twin of parse_decimal, for a word's worth of digits with a point among them. */
static bool read_plain_fraction(span text, decimal *value)
{
    const bool negative = text.size > 0 && text.data[0] == '-';
    if (text.size - negative - 2 > COUNT_OF(powers_of_ten) - 2)
        return false;
    uint64_t digits = 0;
    size_t at = negative;
    for (; at < text.size && is_digit(text.data[at]); at++)
        digits = digits * 10 + (uint64_t)(text.data[at] - '0');
    const size_t point = at++;
    if (point == text.size || text.data[point] != '.')
        return false;
    for (; at < text.size && is_digit(text.data[at]); at++)
        digits = digits * 10 + (uint64_t)(text.data[at] - '0');
    *value = decimal_signed(digits, negative, -(int)(text.size - point - 1));
    return at == text.size;
}

static const char *fault_of(parse_status status)
{
    switch (status) {
    case PARSE_TOO_LARGE:
        return "is too large; keep numbers below 1.8e308";
    case PARSE_GROUPED:
        return "has a thousands separator; write only digits and one point or, if a point or comma "
               "parts the thousands, set decimal to the other (--decimal . or --decimal ,)";
    case PARSE_OTHER_MARK:
        return OTHER_MARK_COMPLAINT;
    default:
        return "is not a number; write one, or leave it empty or NA";
    }
}

/* A missing value in another column does not excuse a bad one. */
static void refuse_value(batch *rows, size_t row, const measure *column, span text,
                         const char *fault)
{
    REFUSE_JUNK(rows, row, NO_KEY, "%s %s %s", column->name, quoted(text).text, fault);
}

/* A number in JSON has a decimal point, whatever the job says of the numbers in text. */
static bool is_json_number(record_block *records, size_t row, const measure *column)
{
    field value;
    records->reader->read_row(records, row, &column->column, 1, &value);
    return value.kind == FIELD_JSON;
}

static decimal read_odd_value(record_block *records, batch *rows, size_t row, const measure *column,
                              span text, struct column_marks *marks)
{
    const char decimal_mark = (char)(column->is_result ? 0 : rows->plan->rules.decimal_mark);
    decimal plain;
    if (decimal_mark != ',' && read_plain_fraction(text, &plain)) {
        const size_t sign = text.data[0] == '-';
        const bool looks_grouped =
            text.size - sign - 5 < 3 && text.data[text.size - 4] == '.' && text.data[sign] != '0';
        *(looks_grouped ? &marks->doubtful : &marks->certain) |= POINT;
        return plain;
    }
    if (is_missing_value(text))
        return NO_DECIMAL;
    char room[RESPELT_SIZE];
    span number = text;
    parsed_decimal value;
    parse_status status = PARSE_OK;
    if (decimal_mark && !(span_has(text, '.') && is_json_number(records, row, column)))
        status = parse_respell(&number, decimal_mark, room);
    if (status == PARSE_OK)
        status = parse_decimal(number, true, &value);
    if (status == PARSE_GROUPED && has_point_before_mark(text))
        marks->certain |= COMMA;
    if (status != PARSE_OK) {
        refuse_value(rows, row, column, text, fault_of(status));
        return NO_DECIMAL;
    }
    note_mark(marks, &value);
    return decimal_signed(value.digits, value.negative, value.exponent);
}

/* Degrees have no thousands, so any mark in them is certain. A batch notes commas as it parses
 * them, but points are taken by the kernel, so they are looked for here until one is found. */
static void look_for_point_in_degrees(measure_reader *self, const batch *rows)
{
    key_set left = rows->plan->varying;
    for (key each; take_key(&left, &each);) {
        const bool is_degrees = key_table[each].type == TYPE_DEGREES;
        for (size_t row = 0; is_degrees && !self->has_point_in_degrees && row < rows->count; row++)
            if (row_is_good(rows, row) && span_has(rows->columns[each].fields[row], '.'))
                self->has_point_in_degrees = true;
    }
}

/* decimal_of, a word at a time, which the compiler does for several rows at once. */
static void decimals_of_wholes(decimal *restrict values, const uint64_t *restrict wholes,
                               size_t count)
{
    const size_t low = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    typedef uint64_t __attribute__((may_alias)) word;
    word *words = (word *)values;
    for (size_t row = 0; row < count; row++) {
        words[2 * row + low] = wholes[row] << DECIMAL_TAG_BITS | DECIMAL_BIAS;
        words[2 * row + !low] = wholes[row] >> (64 - DECIMAL_TAG_BITS);
    }
}

static void check_weights(batch *rows, const measure *column, const span *fields,
                          const decimal *weights)
{
    for (size_t row = 0; row < rows->count; row++) {
        if (weights[row] < 0)
            refuse_value(rows, row, column, fields[row], "is negative; a weight is 0 or more");
        else if (weights[row] == NO_DECIMAL && row_is_good(rows, row))
            rows->states[row] = ROW_MISSING;
    }
}

/* A value's kind is known only a row at a time, and lasts no longer, so its text is copied. */
static void read_groups_with_kinds(measure_reader *self, record_block *records, batch *rows)
{
    const aggregate_set *set = rows->plan->extras->aggregates;
    buffer *text = &self->group_text;
    text->size = 0;
    for (size_t i = 0; i < set->group_count; i++) {
        for (size_t row = 0; row < rows->count; row++) {
            field value = NULL_FIELD;
            if (row_is_good(rows, row))
                records->reader->read_row(records, row, &set->groups[i].column, 1, &value);
            if (set->needs_utf8 && !utf8_is_valid(value.text))
                REFUSE_ROW(rows, row, NO_KEY, "the text %s " NOT_UTF8_COMPLAINT,
                           quoted(value.text).text);
            buffer_add(text, value.text);
            self->groups[i].texts[row].size = value.text.size;
            self->groups[i].kinds[row] = (uint8_t)value.kind;
        }
    }
    const char *next = buffer_string(text);
    for (group_values *each = self->groups; each < self->groups + set->group_count; each++)
        for (size_t row = 0; row < rows->count; next += each->texts[row++].size)
            each->texts[row].data = next;
}

static void read_groups(measure_reader *self, record_block *records, batch *rows)
{
    const aggregate_set *set = rows->plan->extras->aggregates;
    if (set->is_for_json || !records->source || records->source->reader != &csv_reader) {
        read_groups_with_kinds(self, records, rows);
        return;
    }
    for (size_t i = 0; i < set->group_count; i++) {
        records->reader->read_column(records, set->groups[i].column, true, self->groups[i].texts);
        memset(self->groups[i].kinds, set->groups[i].is_tables_own ? FIELD_CSV : FIELD_TEXT,
               BATCH_ROWS);
    }
}

void measures_read(measure_reader *self, record_block *records, batch *rows)
{
    const aggregate_set *set = rows->plan->extras->aggregates;
    if (!self->columns) {
        self->columns = allocate(set->measure_count, sizeof *self->columns);
        self->marks = allocate(set->measure_count, sizeof *self->marks);
        self->groups = allocate(set->group_count, sizeof *self->groups);
    }
    if (set->group_count > 0)
        read_groups(self, records, rows);
    if (set->measure_count > 0)
        look_for_point_in_degrees(self, rows);
    const size_t count = rows->count;
    for (size_t i = 0; i < set->measure_count; i++) {
        const measure *column = &set->measures[i];
        decimal *values = self->columns[i].values;
        span fields[BATCH_ROWS];
        uint64_t wholes[BATCH_ROWS];
        uint8_t forms[BATCH_ROWS];
        records->reader->read_column(records, column->column, false, fields);
        const unsigned all_forms = rows->kernel->parse_integers(fields, count, wholes, forms);
        if (all_forms == FORM_PLAIN)
            decimals_of_wholes(values, wholes, count);
        for (size_t row = 0; all_forms != FORM_PLAIN && row < count; row++)
            values[row] =
                forms[row] == FORM_ODD
                    ? read_odd_value(records, rows, row, column, fields[row], &self->marks[i])
                    : decimal_signed(wholes[row], forms[row] == FORM_NEGATIVE, 0);
        if (i == 0 && set->has_weight && all_forms != FORM_PLAIN)
            check_weights(rows, column, fields, values);
    }
}

void measure_reader_take_marks(measure_reader *self, measure_reader *other, const struct plan *plan)
{
    const aggregate_set *set = plan->extras->aggregates;
    if (!self->marks)
        self->marks = allocate(set->measure_count, sizeof *self->marks);
    self->has_point_in_degrees |= other->has_point_in_degrees;
    other->has_point_in_degrees = false;
    for (size_t i = 0; other->marks && i < set->measure_count; i++) {
        self->marks[i].certain |= set->measures[i].is_result ? 0 : other->marks[i].certain;
        self->marks[i].doubtful |= set->measures[i].is_result ? 0 : other->marks[i].doubtful;
        other->marks[i] = (struct column_marks){0};
    }
}

/* A column's own certain marks show what its doubtful ones are. If it has none, those of the
 * table's other columns do. If there are none at all, only a point is trusted, and not among
 * semicolons. */
bool measures_check_marks(const measure_reader *all, const struct plan *plan,
                          bool has_comma_in_degrees, location where, problem *why)
{
    const aggregate_set *set = plan->extras->aggregates;
    const number_rules rules = plan->rules;
    unsigned in_table =
        (all->has_point_in_degrees ? POINT : 0U) | (has_comma_in_degrees ? COMMA : 0U);
    if (!all->marks)
        return true;
    for (size_t i = 0; i < set->measure_count; i++)
        in_table |= set->measures[i].is_regions ? 0 : all->marks[i].certain;
    if (in_table == 0 && !rules.dot_groups)
        in_table = POINT;
    for (size_t i = 0; !rules.decimal_mark && i < set->measure_count; i++) {
        const struct column_marks own = all->marks[i];
        const unsigned in_region = set->measures[i].is_among_semicolons ? 0 : POINT;
        const unsigned shown = own.certain                   ? own.certain
                               : set->measures[i].is_regions ? in_region
                                                             : in_table;
        const unsigned in_doubt = own.doubtful & (shown == (POINT | COMMA) ? shown : ~shown);
        if (in_doubt != 0)
            return fail(why, where,
                        "%s has numbers like %s may be the decimal mark or part thousands; set "
                        "decimal to the table's decimal mark (--decimal . or --decimal ,)",
                        set->measures[i].name,
                        in_doubt & COMMA ? "1,250, whose comma" : "1.250, whose point");
    }
    return true;
}

void measure_reader_free(measure_reader *self)
{
    free(self->columns);
    free(self->marks);
    free(self->groups);
    buffer_free(&self->group_text);
}
