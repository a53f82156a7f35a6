#include "io/foreign_format.h"

#include "text/memory.h"

#define SIGNATURE(bytes)                                                                           \
    {                                                                                              \
        bytes, sizeof(bytes) - 1                                                                   \
    }

/* A question mark stands for any byte. The first row that matches counts. */
static const struct {
    size_t offset;
    span signature;
    const char *complaint;
} formats[] = {
    {0, SIGNATURE("\xfd\x37zXZ"), "xz data; pipe it in: xz -dc FILE | quadbatch ..."},
    {0, SIGNATURE("BZh?1AY&"), "bzip2 data; pipe it in: bzip2 -dc FILE | quadbatch ..."},
    {0, SIGNATURE("PK\x03\x04"),
     "a zip archive or an xlsx workbook; save the sheet as CSV, or pipe "
     "a zipped CSV in: unzip -p FILE | quadbatch ..."},
    {0, SIGNATURE("\xd0\xcf\x11\xe0"), "an xls workbook; save the sheet as CSV"},
    {0, SIGNATURE("PAR1\x15"),
     "a Parquet file; pipe it in as CSV: duckdb -csv -c \"FROM 'FILE'\" | quadbatch ..."},
    {0, SIGNATURE("\0\0\x27\x0a"),
     "a Shapefile; pipe it in: ogr2ogr -f GeoJSONSeq -t_srs EPSG:4326 /vsistdout/ FILE | "
     "quadbatch ..."},
    {0, SIGNATURE("SQLite format 3\0"),
     "an SQLite database; pipe in a query's rows (sqlite3 -csv -header) or, for a GeoPackage, "
     "its features (ogr2ogr -f GeoJSONSeq)"},
    {0, SIGNATURE("<\?xml "),
     "XML; for GPX or KML, pipe in a layer: ogr2ogr -f GeoJSONSeq /vsistdout/ FILE LAYER | "
     "quadbatch ..."},
    {256, SIGNATURE("\0ustar"),
     "a tar archive; pipe one of its files in: tar -xOf FILE NAME | quadbatch ..."},
    {0, SIGNATURE("\xff\xfe\0\0"), "UTF-32 text; save it as UTF-8"},
    {0, SIGNATURE("\0\0\xfe\xff"), "UTF-32 text; save it as UTF-8"},
    {0, SIGNATURE("\0?"), "binary, or UTF-16 without a BOM; save it as UTF-8 text"},
    {0, SIGNATURE("?\0"), "binary, or UTF-16 without a BOM; save it as UTF-8 text"},
};

static bool has_signature(span text, size_t offset, span signature)
{
    if (text.size < offset + signature.size)
        return false;
    for (size_t i = 0; i < signature.size; i++)
        if (signature.data[i] != '?' && signature.data[i] != text.data[offset + i])
            return false;
    return true;
}

const char *foreign_format_complaint(span start)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_signature(start, formats[i].offset, formats[i].signature))
            return formats[i].complaint;
    return NULL;
}
