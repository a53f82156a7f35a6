#include "table/formats/late_keys.h"

#include "text/memory.h"

#include <stdlib.h>

/* Some tables have new keys in every row. */
enum { MOST_WARNINGS = 10 };

void late_keys_await(late_keys *self, const csv_record *names, size_t first_awaited, location where)
{
    if (self->has_come)
        return;
    for (size_t i = 0; i < names->count; i++)
        csv_record_add(&self->names, csv_field(names, i));
    self->first_awaited = first_awaited;
    self->where = where;
    self->has_come = allocate(names->count - first_awaited + 1, sizeof *self->has_come);
}

static void look_for_awaited(late_keys *self, record_block *rows)
{
    for (uint32_t column = (uint32_t)self->first_awaited; column < self->names.count; column++) {
        atomic_bool *has_come = &self->has_come[column - self->first_awaited];
        for (size_t row = 0; row < rows->count && !*has_come; row++)
            if (rows->source->reader->has_field(rows, row, column))
                *has_come = true;
    }
}

/* The key that a column of this name would have been read as, or NO_KEY. */
static key unread_key(const struct job *job, span name)
{
    const key which = key_find(name);
    const key_set read_by_name =
        (job->op->header_keys | KEY_BIT(KEY_EXPECT)) & ~(job->values.given | job->columns.given);
    return has_key(read_by_name, which) ? which : NO_KEY;
}

void late_keys_refuse_unread(const struct job *job, record_block *records, batch *rows)
{
    for (size_t row = 0; records->has_late_fields && row < records->count; row++) {
        const late_field *late;
        size_t left = records->source->reader->read_late_fields(records, row, &late);
        for (; left-- > 0; late++) {
            const key unread = unread_key(job, late->name);
            if (unread != NO_KEY && late->value.kind != FIELD_NULL)
                REFUSE_ROW(rows, row, NO_KEY,
                           "the key %s is not in the first object, so it would not be read; give "
                           "it to every object, or name it in columns (--column %s=%.*s)",
                           quoted(late->name).text, key_table[unread].name, (int)late->name.size,
                           late->name.data);
        }
    }
}

/* A baseline is CSV, whatever the output is. */
static bool is_lost(const struct job *job, bool has_baseline)
{
    return job->kind == JOB_TABLE && !job->keep &&
           (has_baseline || !(job->writer->writes_late_fields || job->writer->is_bare));
}

/* Adds the name unless it is there, or there have been enough. Returns whether it did. */
static bool add_once(csv_record *names, span name)
{
    for (size_t i = 0; i < names->count; i++)
        if (span_equals(csv_field(names, i), name))
            return false;
    if (names->count == MOST_WARNINGS)
        return false;
    csv_record_add(names, name);
    return true;
}

void late_keys_sight(late_keys *self, const delivery *out, record_block *rows, uint64_t line,
                     csv_record *noted, key_sightings *sightings)
{
    const struct reader *reader = rows->source->reader;
    if (!reader->read_late_fields)
        return;
    look_for_awaited(self, rows);
    const bool warns = rows->has_late_fields && is_lost(out->job, out->compared_as != NULL);
    for (size_t row = 0; warns && row < rows->count; row++) {
        const late_field *late;
        for (size_t left = reader->read_late_fields(rows, row, &late); left-- > 0; late++) {
            if (unread_key(out->job, late->name) == NO_KEY && add_once(noted, late->name)) {
                csv_record_add(&sightings->names, late->name);
                *(uint64_t *)buffer_push(&sightings->lines, sizeof line) =
                    line + reader->row_line(rows, row);
            }
        }
    }
}

void late_keys_tell(late_keys *self, const delivery *out, key_sightings *sightings)
{
    const uint64_t *lines = (const void *)sightings->lines.data;
    for (size_t i = 0; i < sightings->names.count; i++) {
        const span name = csv_field(&sightings->names, i);
        if (add_once(&self->told, name))
            observer_tell(out->options.observer, NOTICE_WARNING,
                          (location){out->reading.file, out->reading.line + lines[i]},
                          "the key %s is not in the first object, so the %s has no column for it; "
                          "list the columns that you want in keep (--keep)%s%s",
                          quoted(name).text, out->compared_as ? "baseline" : "CSV",
                          out->compared_as ? "" : ", or write JSON (--format jsonl)",
                          self->told.count == MOST_WARNINGS ? "; further such keys are not listed"
                                                            : "");
    }
    key_sightings_free(sightings);
}

bool late_keys_check(const late_keys *self, problem *why)
{
    for (size_t column = self->first_awaited; column < self->names.count; column++) {
        if (self->has_come[column - self->first_awaited])
            continue;
        suggestion likely = {.typed = csv_field(&self->names, column)};
        char **offered = allocate(self->first_awaited + 1, sizeof *offered);
        for (size_t i = 0; i < self->first_awaited; i++)
            suggestion_offer(&likely, offered[i] = span_copy(csv_field(&self->names, i)));
        problem_set(why, self->where, "no row has the key %s, which the job names; %s",
                    quoted(likely.typed).text,
                    suggestion_advice(&likely, "check its spelling, or leave it out").text);
        for (size_t i = 0; i < self->first_awaited; i++)
            free(offered[i]);
        free(offered);
        return false;
    }
    return true;
}

void key_sightings_free(key_sightings *self)
{
    csv_record_free(&self->names);
    buffer_free(&self->lines);
    *self = (key_sightings){0};
}

void late_keys_free(late_keys *self)
{
    csv_record_free(&self->names);
    csv_record_free(&self->told);
    free(self->has_come);
}
