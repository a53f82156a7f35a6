#include "support/shape_twins.h"

#include "format/json/parser.h"
#include "region/shape_reader.h"

static const char *compare_shapes(const shape *a, const shape *b)
{
    if (a->point_count != b->point_count || a->path_count != b->path_count)
        return "a geometry's size";
    for (size_t i = 0; i < a->path_count; i++)
        if (a->paths[i].count != b->paths[i].count || a->paths[i].kind != b->paths[i].kind)
            return "a geometry's paths";
    for (size_t i = 0; i < a->point_count; i++)
        if (a->points[i].lon != b->points[i].lon || a->points[i].lat != b->points[i].lat)
            return "a geometry's points";
    return NULL;
}

const char *compare_geojson_readers(span text, bool *is_plain)
{
    shape scanned = {0}, parsed = {0};
    problem why = {0};
    const char *difference = NULL;
    *is_plain = geojson_read_plain(text, &scanned);
    if (*is_plain && json_parser_load("this test", NOWHERE, &why))
        difference = geojson_read_shape(text, &parsed, &why) ? compare_shapes(&scanned, &parsed)
                                                             : "whether a geometry is valid";
    problem_free(&why);
    shape_free(&scanned);
    shape_free(&parsed);
    return difference;
}
