#include "job/output_settings.h"

#include "job/report_columns.h"
#include "job/setting_values.h"
#include "text/memory.h"

/* A setting beside `jobs` is ignored by a job that has no use for it. */
static bool insists_on(const struct job *self, setting_id id)
{
    return self->settings[id] && !self->is_shared[id];
}

static bool choose_writer(struct job *self, problem *why)
{
    const setting *named = self->settings[SET_OUTPUT_FORMAT],
                  *wish = self->settings[SET_SPREADSHEET];
    bool is_for_spreadsheet;
    if (!setting_read_boolean(wish, false, &is_for_spreadsheet, why))
        return false;
    self->writer =
        named ? writer_find(span_trim(setting_text(named))) : writer_for_path(self->output);
    if (named && !self->writer)
        return fail(why, named->where, "output_format %s is not a format; use one of %s",
                    quoted(setting_text(named)).text, writer_names().text);
    /* Only a query that is typed as flags wants its answer with nothing round it. */
    if (!self->writer)
        self->writer = self->kind == JOB_BARE && !self->where.file && !is_for_spreadsheet
                           ? &lines_writer
                           : &csv_writer;
    if (is_for_spreadsheet && self->writer == &csv_writer)
        self->writer = &spreadsheet_writer;
    else if (is_for_spreadsheet && insists_on(self, SET_SPREADSHEET))
        return fail(why, wish->where,
                    "spreadsheet is for CSV, but the output is %s; remove it, or set output_format "
                    "(--format) to csv",
                    self->writer->name);
    return true;
}

static bool check_bare_settings(const struct job *self, problem *why)
{
    static const setting_id for_csv[] = {SET_HEADER, SET_OUTPUT_HEADER, SET_OUTPUT_DELIMITER};
    for (size_t i = 0; self->writer->is_bare && i < COUNT_OF(for_csv); i++)
        if (insists_on(self, for_csv[i]))
            return fail(why, self->settings[for_csv[i]]->where,
                        "a single query has no use for %s; remove it, or add --format csv",
                        setting_describe(for_csv[i]).name);
    return true;
}

static bool check_report_columns(const struct job *self, problem *why)
{
    schema names = {0};
    buffer columns = {0};
    const bool ok = report_columns_read(self->keep, &names, &columns, why);
    schema_free(&names);
    buffer_free(&columns);
    return ok;
}

/* A job file may keep these for the runs that add --plot. */
static bool check_plot_flags(const struct job *self, problem *why)
{
    static const setting_id for_plot[] = {SET_COLOR, SET_OUTLINE};
    for (size_t i = 0; !self->plot && i < COUNT_OF(for_plot); i++)
        if (insists_on(self, for_plot[i]) && !self->where.file)
            return fail(why, NOWHERE, "%s is for a plot; add --plot map.svg",
                        setting_describe(for_plot[i]).name);
    return true;
}

bool job_read_output_settings(struct job *self, problem *why)
{
    const setting *const *of = self->settings;
    self->prefix = setting_string(of[SET_PREFIX], "");
    self->keep = of[SET_KEEP];
    if (!choose_writer(self, why) || !check_plot_flags(self, why) ||
        !setting_read_boolean(of[SET_STATUS], false, &self->status, why) ||
        !setting_read_boolean(of[SET_OUTPUT_HEADER], self->header, &self->output_header, why) ||
        !setting_read_boolean(of[SET_ESCAPE_FORMULAS], self->kind == JOB_REPORT,
                              &self->escape_formulas, why) ||
        !setting_read_boolean(of[SET_ESCAPE_FORMULAS], true, &self->escape_rejects, why) ||
        !setting_read_delimiter(of[SET_OUTPUT_DELIMITER], ',', &self->output_delimiter, why))
        return false;
    self->result_separator =
        (char)(self->kind == JOB_REPORT || self->writer->is_bare ? ' ' : self->output_delimiter);
    return self->kind == JOB_REPORT ? check_report_columns(self, why)
                                    : self->kind != JOB_BARE || check_bare_settings(self, why);
}
