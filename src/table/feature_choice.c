#include "table/feature_choice.h"

#include "text/memory.h"

#include <stdlib.h>

enum { NEAREST_KEPT = 4 };

struct wanted_value {
    size_t first_alike; /* the first pair with the same name, which keeps `is_met` for them all */
    bool is_met;        /* by the present row */
    bool is_seen;       /* in any row */
    /* Until it is seen: the values that are most like it, or else the first, nearest first. */
    struct {
        phrase text;
        size_t distance;
    } nearest[NEAREST_KEPT + 1];
    size_t nearest_count;
};

static span value_of(const feature_choice *self, size_t pair)
{
    return buffer_span(&self->where->items[2 * pair + 1]);
}

void feature_choice_begin(feature_choice *self, const setting *where, const csv_record *header)
{
    const size_t count = where ? where->count / 2 : 0;
    const csv_record *names = &self->columns.names;
    *self = (feature_choice){.where = where, .values = allocate(count + 1, sizeof *self->values)};
    for (size_t i = 0; i < count; i++) {
        feature_columns_add(&self->columns, buffer_span(&where->items[2 * i]), header);
        size_t *first = &self->values[i].first_alike;
        while (!span_equals(csv_field(names, *first), csv_field(names, i)))
            ++*first;
    }
}

static void keep_if_near(struct wanted_value *self, span wanted, span found)
{
    const size_t distance = suggestion_distance(wanted, found);
    size_t place = self->nearest_count;
    if (found.size == 0 || (place == NEAREST_KEPT && distance >= self->nearest[place - 1].distance))
        return;
    const phrase text = quoted(found);
    for (size_t i = 0; i < self->nearest_count; i++)
        if (strcmp(self->nearest[i].text.text, text.text) == 0)
            return;
    for (; place > 0 && self->nearest[place - 1].distance > distance; place--)
        self->nearest[place] = self->nearest[place - 1];
    self->nearest[place].text = text;
    self->nearest[place].distance = distance;
    self->nearest_count += self->nearest_count < NEAREST_KEPT;
}

bool feature_choice_takes(feature_choice *self, record_block *records, size_t row)
{
    const size_t count = self->columns.names.count;
    for (size_t i = 0; i < count; i++) {
        struct wanted_value *each = &self->values[i];
        const span found = feature_columns_read(&self->columns, i, records, row).text;
        const bool is_equal = span_equals(span_trim(found), span_trim(value_of(self, i)));
        each->is_met = false;
        self->values[each->first_alike].is_met |= is_equal;
        each->is_seen |= is_equal;
        if (!each->is_seen)
            keep_if_near(each, value_of(self, i), found);
    }
    for (size_t i = 0; i < count; i++)
        if (!self->values[self->values[i].first_alike].is_met)
            return false;
    self->taken++;
    return true;
}

/* Values that are not near at all are shown only if none is. */
static void describe_unseen(const feature_choice *self, size_t pair, buffer *out)
{
    const struct wanted_value *wanted = &self->values[pair];
    const bool has_near = wanted->nearest_count > 0 && wanted->nearest[0].distance != SIZE_MAX;
    buffer_printf(out, "no feature of the region has %s equal to %s; %s",
                  quoted(csv_field(&self->columns.names, pair)).text,
                  quoted(value_of(self, pair)).text,
                  has_near                    ? "did you mean "
                  : wanted->nearest_count > 0 ? "give one of its values, such as "
                                              : "it is empty in them all");
    for (size_t i = 0; i < wanted->nearest_count; i++)
        if (!has_near || wanted->nearest[i].distance != SIZE_MAX)
            buffer_printf(out, "%s%s", i > 0 ? " or " : "", wanted->nearest[i].text.text);
    buffer_add(out, (span){"?", has_near});
}

bool feature_choice_check(const feature_choice *self, const csv_record *header, problem *why)
{
    const size_t count = self->columns.names.count;
    for (size_t i = 0; i < count; i++)
        if (!feature_columns_check(&self->columns, i, header, self->where, why))
            return false;
    for (size_t i = 0; i < count; i++) {
        if (self->values[i].is_seen)
            continue;
        buffer text = {0};
        describe_unseen(self, i, &text);
        problem_set(why, self->where->where, "%s", buffer_string(&text));
        buffer_free(&text);
        return false;
    }
    return count == 0 || self->taken > 0 ||
           fail(why, self->where->where,
                "no one feature of the region has a value of where for every name; leave one of "
                "the names out");
}

void feature_choice_free(feature_choice *self)
{
    feature_columns_free(&self->columns);
    free(self->values);
}
