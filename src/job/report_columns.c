#include "job/report_columns.h"

#include "step/operation.h"
#include "text/memory.h"

static const struct {
    const char *name;
    column_type type;
} usual_columns[USUAL_REPORT_COLUMNS] = {
    [REPORT_ID] = {"id", COLUMN_TEXT},
    [REPORT_OP] = {"op", COLUMN_TEXT},
    [REPORT_INPUT] = {"input", COLUMN_UNCOMPARED},
    [REPORT_RESULT] = {"result", COLUMN_RESULT},
    [REPORT_STATUS] = {"status", COLUMN_TEXT},
    [REPORT_MESSAGE] = {"message", COLUMN_UNCOMPARED},
};

static const notation_column *find_in(const notation *written, suggestion *name)
{
    for (size_t i = 0; written && i < notation_column_count(written); i++) {
        if (span_is(name->typed, written->columns[i].name))
            return &written->columns[i];
        suggestion_offer(name, written->columns[i].name);
    }
    return NULL;
}

static const notation_column *find_result_column(suggestion *name)
{
    static const notation path = {.columns = {{.name = "path", .type = COLUMN_TEXT}}};
    const notation_column *found = find_in(&path, name);
    for (const notation *const *each = cell_notations; !found && *each; each++)
        found = find_in(*each, name);
    for (const operation *const *each = operations; !found && *each; each++)
        found = find_in((*each)->appends, name);
    return found;
}

/* A table puts new_ before a result's name if it has a column of that name. A report never does. */
static const char *result_meant_by(span name)
{
    const span mark = SPAN("new_");
    const notation_column *found = find_result_column(
        &(suggestion){.typed = span_from(name, span_starts_with(name, mark) ? mark.size : 0)});
    return found ? found->name : NULL;
}

static bool refuse_name(span name, location where, problem *why)
{
    suggestion likely = {.typed = name};
    const char *result = result_meant_by(name);
    for (size_t i = 0; i < USUAL_REPORT_COLUMNS; i++)
        suggestion_offer(&likely, usual_columns[i].name);
    key_offer_all(&likely);
    suggestion_offer(&likely, "description");
    return fail(why, where, "keep has %s, which is no column of a report; %s", quoted(name).text,
                result ? phrase_of("did you mean 'result.%s'?", result).text
                       : suggestion_advice(
                             &likely, "name id, op, input, result, status, message, a query's "
                                      "key, or one of the result's columns, like result.zorder")
                             .text);
}

static bool read_column(span name, location where, schema *names, report_column *column,
                        problem *why)
{
    static const char prefix[] = "result.";
    *column = (report_column){.key = NO_KEY};
    for (; column->kind < USUAL_REPORT_COLUMNS; column->kind++) {
        if (span_is(name, usual_columns[column->kind].name)) {
            schema_add(names, span_of(usual_columns[column->kind].name),
                       usual_columns[column->kind].type);
            return true;
        }
    }
    if (name.size >= strlen(prefix) && span_is((span){name.data, strlen(prefix)}, prefix)) {
        suggestion likely = {.typed = span_from(name, strlen(prefix))};
        const notation_column *found = find_result_column(&likely);
        const char *meant = result_meant_by(likely.typed);
        meant = meant ? meant : likely.best;
        if (!found)
            return fail(why, where, "keep has %s, but no result has that column; %s",
                        quoted(name).text,
                        meant ? phrase_of("did you mean 'result.%s'?", meant).text
                              : "name a notation's column, like result.quadkey or result.lon");
        *column = (report_column){REPORT_RESULT_COLUMN, NO_KEY, span_of(found->name)};
        schema_add(names, name, found->type);
        return true;
    }
    *column = (report_column){.kind = REPORT_KEY, .key = key_find(name)};
    if (span_is(name, "description") || span_is((span){name.data, smaller(name.size, 2)}, "x-"))
        *column = (report_column){REPORT_NOTE, NO_KEY, name};
    schema_add(names, name, COLUMN_TEXT);
    return column->kind == REPORT_NOTE || column->key != NO_KEY || refuse_name(name, where, why);
}

static bool is_listed(const buffer *columns, report_column column)
{
    const report_column *listed = (const void *)columns->data;
    for (size_t i = 0; i < columns->size / sizeof column; i++)
        if (listed[i].kind == column.kind && listed[i].key == column.key &&
            span_equals_any_case(listed[i].name, column.name))
            return true;
    return false;
}

bool report_columns_read(const setting *keep, schema *names, buffer *columns, problem *why)
{
    const location where = keep ? keep->where : NOWHERE;
    for (size_t i = 0; i < (keep ? keep->count : USUAL_REPORT_COLUMNS); i++) {
        const span name =
            keep ? span_trim(buffer_span(&keep->items[i])) : span_of(usual_columns[i].name);
        report_column column;
        if (!read_column(name, where, names, &column, why))
            return false;
        if (is_listed(columns, column))
            return fail(why, where, "keep has %s twice; name each column once", quoted(name).text);
        *(report_column *)buffer_push(columns, sizeof column) = column;
    }
    return columns->size > 0 ||
           fail(why, where, "keep leaves the report no columns; name one, such as result");
}
