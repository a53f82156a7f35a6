#include "tally/aggregate.h"

#include "text/memory.h"

#include <stdlib.h>

bool aggregate_set_add(aggregate_set *self, const aggregate *kind, uint32_t column, span name)
{
    size_t read = 0;
    while (read < self->measure_count && self->measures[read].column != column)
        read++;
    for (size_t i = self->has_weight; i < self->use_count; i++)
        if (self->uses[i].kind == kind && self->uses[i].measure == read)
            return false;
    if (read == self->measure_count) {
        self->measures = grow_by_one(self->measures, self->measure_count, sizeof *self->measures);
        self->measures[self->measure_count++] =
            (measure){.column = column, .name = span_copy(name)};
    }
    self->uses = grow_by_one(self->uses, self->use_count, sizeof *self->uses);
    self->uses[self->use_count++] = (aggregate_use){kind, read, self->state_size};
    self->state_size += kind->size;
    return true;
}

void aggregate_set_add_weight(aggregate_set *self, uint32_t column, span name)
{
    self->has_weight = aggregate_set_add(self, &sum_aggregate, column, name);
}

void aggregate_set_name_columns(const aggregate_set *self, schema *names)
{
    buffer name = {0};
    for (size_t i = self->has_weight; i < self->use_count; i++) {
        name.size = 0;
        buffer_printf(&name, "%s_%s", self->measures[self->uses[i].measure].name,
                      self->uses[i].kind->name);
        schema_add(names, buffer_span(&name), COLUMN_NUMBER);
    }
    buffer_free(&name);
}

void aggregate_set_free(aggregate_set *self)
{
    for (size_t i = 0; i < self->measure_count; i++)
        free(self->measures[i].name);
    free(self->measures);
    free(self->uses);
    free(self->groups);
}

void aggregates_add_rows(const aggregate_set *self, const measure_values *measures, size_t first,
                         size_t count, char *const *cells)
{
    const decimal *weights = self->has_weight ? measures[0].values + first : NULL;
    for (size_t i = 0; i < self->use_count; i++) {
        const aggregate_use *use = &self->uses[i];
        use->kind->add(&(aggregate_rows){count, cells, use->offset,
                                         measures[use->measure].values + first, weights});
    }
}

void aggregates_merge(const aggregate_set *self, char *states, const char *other)
{
    for (size_t i = 0; i < self->use_count; i++)
        self->uses[i].kind->merge(states + self->uses[i].offset, other + self->uses[i].offset);
}

void aggregates_end(const aggregate_set *self, char *states)
{
    for (size_t i = 0; i < self->use_count; i++)
        if (self->uses[i].kind->end)
            self->uses[i].kind->end(states + self->uses[i].offset);
}
