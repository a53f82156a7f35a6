#include "table/feature_columns.h"

#include "table/binding.h"
#include "text/memory.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    uint32_t column; /* NO_COLUMN if it is not in the header */
    bool is_found, is_repeated;
} column_place;

static column_place *place_of(const feature_columns *self, size_t which)
{
    return (column_place *)(void *)self->places.data + which;
}

void feature_columns_add_at(feature_columns *self, span name, uint32_t column)
{
    csv_record_add(&self->names, name);
    *(column_place *)buffer_push(&self->places, sizeof(column_place)) =
        (column_place){column, column != NO_COLUMN, false};
}

void feature_columns_add(feature_columns *self, span name, const csv_record *header)
{
    bool is_repeated;
    const uint32_t column = header_find(header, name, &is_repeated);
    feature_columns_add_at(self, column == NO_COLUMN ? name : csv_field(header, column), column);
    place_of(self, self->names.count - 1)->is_repeated = is_repeated;
}

size_t feature_columns_chosen(const feature_columns *self)
{
    return self->places.size / sizeof(column_place);
}

size_t feature_read_late(record_block *records, size_t row, const late_field **values)
{
    const struct reader *reader = records->reader;
    return reader->read_late_fields ? reader->read_late_fields(records, row, values) : 0;
}

typedef struct {
    span name;
    size_t which;
    char text[]; /* of the name */
} late_name;

static int compare_late_names(const void *first, const void *second)
{
    const span a = ((const late_name *)first)->name, b = ((const late_name *)second)->name;
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.data, b.data, a.size);
}

size_t feature_columns_add_late(feature_columns *self, span name)
{
    late_name *const *known =
        tfind(&(late_name){.name = name}, &self->late_names, compare_late_names);
    if (known)
        return (*known)->which;
    late_name *added = allocate(1, sizeof *added + name.size);
    added->name = (span){memcpy(added->text, name.data, name.size), name.size};
    added->which = self->names.count;
    if (!tsearch(added, &self->late_names, compare_late_names))
        memory_exhausted();
    csv_record_add(&self->names, name);
    return self->names.count - 1;
}

field feature_columns_read(feature_columns *self, size_t which, record_block *records, size_t row)
{
    column_place *place = place_of(self, which);
    field value = NULL_FIELD;
    if (place->column != NO_COLUMN) {
        records->reader->read_row(records, row, &place->column, 1, &value);
        return value;
    }
    const late_field *late = NULL;
    for (size_t i = 0, count = feature_read_late(records, row, &late); i < count; i++) {
        const span name = csv_field(&self->names, which);
        if (!span_equals_any_case(late[i].name, name))
            continue;
        place->is_found = true;
        value = late[i].value;
        if (span_equals(late[i].name, name))
            break;
    }
    return value;
}

static phrase advise_on_name(span name, const csv_record *header)
{
    phrase advice = phrase_of("it has %.290s", header_listing(header).text);
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < header->count; i++) {
        const size_t distance = suggestion_distance(name, csv_field(header, i));
        if (distance < least)
            advice = phrase_of("did you mean %s?", quoted(csv_field(header, i)).text);
        least = smaller(least, distance);
    }
    return advice;
}

bool feature_columns_check(const feature_columns *self, size_t which, const csv_record *header,
                           const setting *from, problem *why)
{
    const span name = csv_field(&self->names, which);
    const char *key_name = setting_describe(from->id).name;
    if (place_of(self, which)->is_repeated)
        return fail(why, from->where,
                    "%s has %s, which is more than one of the region's columns; give its position "
                    "from 1",
                    key_name, quoted(name).text);
    return place_of(self, which)->is_found ||
           fail(why, from->where, "%s has %s, which is not a property of the region; %s", key_name,
                quoted(name).text, advise_on_name(name, header).text);
}

void feature_columns_free(feature_columns *self)
{
    csv_record_free(&self->names);
    buffer_free(&self->places);
    tdestroy(self->late_names, free);
}
