#include "list/plan_cache.h"

#include "query/evaluate.h"
#include "text/memory.h"
#include "text/word.h"

#include <stdlib.h>

static const key_set label_keys = KEY_BIT(KEY_ID) | KEY_BIT(KEY_EXPECT);

/* Names are short, and both texts are padded. */
static inline bool is_same_name(const buffer *known, span typed)
{
    if (known->size != typed.size || typed.size > 8)
        return span_equals(buffer_span(known), typed);
    return ((load_word(known->data) ^ load_word(typed.data)) &
            last_index(8 * (unsigned)typed.size)) == 0;
}

static void set_text(buffer *text, span value)
{
    text->size = 0;
    buffer_add(text, value);
}

static bool has_free_text(const struct plan *plan)
{
    bool found = false;
    for (size_t i = 0; i < plan->column_count; i++)
        found |= plan->columns[i]->type == COLUMN_WKT || plan->columns[i]->type == COLUMN_TEXT;
    return found;
}

static void make_entry(plan_cache *self, cached_plan *made, key_set keys, span op, span to)
{
    const plan_request request = {.origin = self->origin,
                                  .extras = &self->job->extras,
                                  .defaults = &self->job->values,
                                  .varying = keys,
                                  .insisted = keys,
                                  .op = op,
                                  .to = to,
                                  .separator = self->job->result_separator};
    made->keys = keys;
    set_text(&made->op, op);
    set_text(&made->to, to);
    problem_free(&made->fault);
    if (plan_make(&made->plan, &request, &made->fault)) {
        if (!made->rows)
            made->rows = batch_new(self->kernel);
        made->rows->explains = true;
        batch_use_plan(made->rows, &made->plan);
        batch_clear(made->rows);
    }
    self->usable |=
        problem_is_set(&made->fault) ? ~(key_set)0 : operation_keys(made->plan.op, made->plan.from);
    self->lacks_op |= op.size == 0 && !self->job->settings[KEY_OP];
    made->is_plain =
        !problem_is_set(&made->fault) && made->plan.op->map && !has_free_text(&made->plan);
    set_text(&made->op_name, made->plan.op ? span_of(made->plan.op->name) : op);
}

static cached_plan *spare_entry(plan_cache *self)
{
    if (self->count < MAX_CACHED_PLANS)
        return self->entries[self->count++] = allocate(1, sizeof(cached_plan));
    for (size_t tries = 0; tries < MAX_CACHED_PLANS; tries++) {
        cached_plan *candidate = self->entries[self->next_to_replace++ % MAX_CACHED_PLANS];
        if (!candidate->is_in_use)
            return candidate;
    }
    return NULL;
}

/* NULL if it is new and all the others are in use. */
static inline cached_plan *find_entry(plan_cache *self, const query_list *list, const query *asked)
{
    const key_set keys = asked->keys & ~label_keys;
    const span op = query_label(list, asked, KEY_OP), to = query_label(list, asked, KEY_TO);
#pragma GCC unroll 1
    for (size_t i = 0; i < self->count; i++) {
        cached_plan *known = self->entries[i];
        if (known->keys == keys && is_same_name(&known->op, op) &&
            (!has_key(keys, KEY_TO) || is_same_name(&known->to, to)))
            return known;
    }
    cached_plan *made = spare_entry(self);
    if (made)
        make_entry(self, made, keys, op, to);
    return made;
}

static inline size_t add_row(batch *rows, const query_list *list, const query *asked)
{
    const query_value *values = query_values(list, asked);
    const char *echoes = list->echoes.data;
    const size_t row = rows->count++;
    /* The fields of op, id and expect are set wrongly and never read, which spares a branch. */
#pragma GCC unroll 1
    for (size_t i = 0, count = asked->value_count; i < count; i++)
        rows->columns[values[i].key].fields[row] = (span){
            echoes + (values[i].key < KEY_TO ? values[i].text.start : 0), values[i].text.size};
    return row;
}

size_t plan_cache_evaluate(plan_cache *self, const query_list *list, size_t first,
                           placement places[BATCH_ROWS])
{
    for (size_t i = 0; i < self->count; i++) {
        cached_plan *each = self->entries[i];
        if (each->is_in_use && each->rows)
            batch_clear(each->rows);
        each->is_in_use = false;
    }
    const size_t most = smaller(query_count(list) - first, BATCH_ROWS);
    size_t taken = 0;
    for (; taken < most; taken++) {
        const query *asked = query_at(list, first + taken);
        cached_plan *found = find_entry(self, list, asked);
        if (!found)
            break;
        found->is_in_use = true;
        const bool can_ask = asked->fault.size == 0 && !problem_is_set(&found->fault);
        places[taken] = (placement){found, can_ask ? add_row(found->rows, list, asked) : 0};
    }
    for (size_t i = 0; i < self->count; i++)
        if (self->entries[i]->rows && self->entries[i]->rows->count > 0)
            batch_evaluate(self->entries[i]->rows);
    return taken;
}

void plan_cache_free(plan_cache *self)
{
    for (size_t i = 0; i < self->count; i++) {
        cached_plan *each = self->entries[i];
        buffer_free(&each->op);
        buffer_free(&each->to);
        buffer_free(&each->op_name);
        problem_free(&each->fault);
        batch_free(each->rows);
        free(each);
    }
}
