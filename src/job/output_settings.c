#include "job/output_settings.h"

#include "job/report_columns.h"
#include "text/memory.h"

/* A setting beside `jobs` is ignored by a job that has no use for it. */
static bool insists_on(const struct job *self, setting_id id)
{
    return self->settings[id] && !self->steps->is_shared[id];
}

typedef struct {
    const char *suffixes; /* with spaces between them */
    const char *way;      /* to get such a file */
} unwritten_format;

static const char other_pictures[] =
    ".png .jpg .jpeg .gif .webp .avif .heic .tif .tiff .bmp .ico .ppm .emf .wmf";

static const unwritten_format unwritten_outputs[] = {
    {".parquet .geoparquet .pq .arrow .feather .orc .avro .duckdb",
     "write a .csv file, and convert that with DuckDB"},
    {".sqlite .sqlite3 .db", "write a .csv file, and load that with sqlite3's .import --csv"},
    {".xlsx .xlsm .xls .ods", "write a .csv file with spreadsheet (--spreadsheet), and open that"},
    {".shp .gpkg .fgb .kml .kmz .gpx .gml .mbtiles .pmtiles",
     "write a .geojson file, and convert that with ogr2ogr"},
    {".xz .bz2 .lz4 .br .zip .7z .tar .tgz .zstd",
     "end the name in .gz or .zst, or pipe the output to xz, bzip2 or the like"},
    {".svg .svgz .pdf", "for a picture, set plot (--plot map.svg)"},
    {other_pictures, "for a picture, set plot (--plot map.svg)"},
    {NULL, NULL},
};

static const unwritten_format unwritten_plots[] = {
    {other_pictures, "rsvg-convert -f png -o plot.png plot.svg"},
    {".pdf", "rsvg-convert -f pdf -o plot.pdf plot.svg"},
    {".ps .eps", "rsvg-convert -f eps -o plot.eps plot.svg"},
    {NULL, NULL},
};

/* NULL if the name promises none of these formats. */
static const char *way_to_get(const char *path, const unwritten_format *among)
{
    for (; path && among->suffixes; among++)
        if (path_has_format_suffix(path, among->suffixes))
            return among->way;
    return NULL;
}

bool output_name_is_foreign(const char *path)
{
    return way_to_get(path, unwritten_outputs) != NULL;
}

static bool check_names(const struct job *self, problem *why)
{
    const char *way = way_to_get(self->plot, unwritten_plots);
    if (way)
        return fail(why, self->settings[SET_PLOT]->where,
                    "a plot is always SVG, so %s would not open as its name says; end the name in "
                    ".svg, and convert it: %s",
                    quoted(span_of(self->plot)).text, way);
    way = self->settings[SET_OUTPUT_FORMAT] ? NULL : way_to_get(self->output, unwritten_outputs);
    return !way || fail(why, self->settings[SET_OUTPUT]->where,
                        "quadbatch cannot write the format that the name %s promises; %s. For text "
                        "under this name, set format (--format csv)",
                        quoted(span_of(self->output)).text, way);
}

/* A query that is typed as flags wants its answer with nothing round it, and so does a judge. */
static bool wants_bare_results(const struct job *self)
{
    const bool is_named_as_table = path_has_format_suffix(self->output, ".csv .tsv");
    return self->kind == JOB_BARE && !self->where.file && (self->has_answers || !is_named_as_table);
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
                    quoted(setting_text(named)).text, WRITER_NAMES);
    if (!self->writer)
        self->writer =
            wants_bare_results(self) && !is_for_spreadsheet ? &lines_writer : &csv_writer;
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
    self->keep = of[SET_KEEP];
    const char delimiter = path_has_format_suffix(self->output, ".tsv") ? '\t' : ',';
    if (!check_names(self, why) || !choose_writer(self, why) || !check_plot_flags(self, why) ||
        !setting_read_boolean(of[SET_STATUS], false, &self->status, why) ||
        !setting_read_boolean(of[SET_OUTPUT_HEADER], self->steps->table.header,
                              &self->output_header, why) ||
        !setting_read_boolean(of[SET_ESCAPE_FORMULAS], true, &self->escape_rejects, why) ||
        !setting_read_delimiter(of[SET_OUTPUT_DELIMITER], delimiter, &self->output_delimiter, why))
        return false;
    const bool is_list = self->kind == JOB_REPORT && !self->inputs;
    self->escaping = !self->escape_rejects                ? ESCAPE_NOTHING
                     : of[SET_ESCAPE_FORMULAS] || is_list ? ESCAPE_SIGNS
                                                          : ESCAPE_FORMULAS;
    self->result_separator =
        (char)(self->kind == JOB_REPORT || self->writer->is_bare ? ' ' : self->output_delimiter);
    return is_list ? check_report_columns(self, why)
                   : self->kind != JOB_BARE || check_bare_settings(self, why);
}
