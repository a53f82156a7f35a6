#include "output/name_warning.h"

#include "text/memory.h"

static const char convert_with_gdal[] = "write a .geojson file, and convert that with ogr2ogr";

static const struct {
    const char *suffix, *way;
} unwritten[] = {
    {".tsv", "for tabs, set output_delimiter (--output-delimiter tab)"},
    {".parquet", "write a .csv file, and convert that with DuckDB"},
    {".xlsx", "write a .csv file with spreadsheet (--spreadsheet), and open that"},
    {".xz", "pipe the output to xz, or end the name in .gz or .zst"},
    {".bz2", "pipe the output to bzip2, or end the name in .gz or .zst"},
    {".zip", "end the name in .gz or .zst to compress it"},
    {".zstd", "end the name in .zst to compress it"},
    {".shp", convert_with_gdal},
    {".gpkg", convert_with_gdal},
};

phrase output_name_warning(const struct job *job)
{
    const bool is_chosen = job->settings[SET_OUTPUT_FORMAT] || job->settings[SET_OUTPUT_DELIMITER];
    for (size_t i = 0; !is_chosen && i < COUNT_OF(unwritten); i++)
        if (path_has_format_suffix(job->output, unwritten[i].suffix))
            return phrase_of("%s gets %s, despite its name; %s", quoted(span_of(job->output)).text,
                             job->writer->is_bare ? "bare results" : "CSV text", unwritten[i].way);
    return (phrase){""};
}
