#include "job/output_settings.h"

#include "job/setting_values.h"

const char *const report_column_names[REPORT_COLUMNS] = {"id",     "op",     "input",
                                                         "result", "status", "message"};

static bool read_report_columns(struct job *self, problem *why)
{
    const setting *keep = self->keep;
    unsigned taken = 0;
    for (size_t i = 0; i < (keep ? keep->count : REPORT_COLUMNS); i++) {
        const span name =
            keep ? span_trim(buffer_span(&keep->items[i])) : span_of(report_column_names[i]);
        report_column column = 0;
        while (column < REPORT_COLUMNS && !span_is(name, report_column_names[column]))
            column++;
        if (keep && (column == REPORT_COLUMNS || taken >> column & 1))
            return fail(why, keep->where,
                        "keep has %s; name id, op, input, result, status or message, once each",
                        quoted(name).text);
        taken |= 1U << column;
        self->report_columns[self->report_column_count++] = column;
    }
    return !keep || taken != 0 ||
           fail(why, keep->where, "keep leaves the report no columns; name one, such as result");
}

bool job_read_output_settings(struct job *self, problem *why)
{
    const setting *const *of = self->settings;
    self->prefix = setting_string(of[SET_PREFIX], "");
    self->keep = of[SET_KEEP];
    self->writer = self->kind == JOB_BARE ? &lines_writer : &csv_writer;
    return setting_read_boolean(of[SET_STATUS], false, &self->status, why) &&
           setting_read_boolean(of[SET_OUTPUT_HEADER], self->header, &self->output_header, why) &&
           setting_read_boolean(of[SET_ESCAPE_FORMULAS], self->kind == JOB_REPORT,
                                &self->escape_formulas, why) &&
           setting_read_boolean(of[SET_ESCAPE_FORMULAS], true, &self->escape_rejects, why) &&
           setting_read_delimiter(of[SET_OUTPUT_DELIMITER], ',', &self->output_delimiter, why) &&
           (job_reads_tables(self) || read_report_columns(self, why));
}
