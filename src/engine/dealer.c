#include "engine/dealer.h"

#include "batch/evaluate.h"
#include "table/names.h"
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

/* An empty key is an absent one, unless something would then stand in for it unnoticed. */
static bool check_empty_keys(const struct plan *plan, const key_texts *defaults, query_kind *kind)
{
    const key_set used = plan->fixed | KEY_BIT(KEY_OP) | (plan->op->keys & KEY_BIT(KEY_TO));
    const key_set of_job = kind->empty_keys & defaults->given & used;
    const key_set offsets = kind->empty_keys & plan->op->header_keys;
    if ((kind->keys & PLACE_KEYS) == 0 && (kind->empty_keys & PLACE_KEYS) != 0)
        return fail(&kind->fault, NOWHERE, "%s has no value, so the query has no %s; give it one",
                    key_table[first_key(kind->empty_keys & PLACE_KEYS)].name,
                    plan->op->reads->noun);
    if (of_job != 0)
        return fail(&kind->fault, NOWHERE,
                    "%s has no value, though the job sets it to %s; give the query its own",
                    key_table[first_key(of_job)].name,
                    quoted(defaults->text[first_key(of_job)]).text);
    return offsets == 0 || fail(&kind->fault, NOWHERE, "%s has no value; give it one%s",
                                key_table[first_key(offsets)].name,
                                plan->op == &move_operation ? ", which may be 0" : "");
}

/* A sheet passes on a column whose name is misspelt, and its queries then lack that key. */
static void advise_on_column(const dealer *self, query_kind *kind, const notation *from)
{
    const key_set named = kind->keys | kind->empty_keys | self->job->steps->values.given;
    const key_set needed = notation_own_keys(from);
    const phrase advice = header_advise_on_absent_key(self->column_names, needed, needed & ~named);
    if (advice.text[0])
        buffer_printf(&kind->fault.text, "; %s", advice.text);
}

static void bind_kind(dealer *self, query_kind *kind, const query_form *asked, span op, span to)
{
    const struct job *job = self->job;
    const key_set keys = asked->keys & ~label_keys;
    const plan_request request = {.origin = ORIGIN_QUERY,
                                  .extras = self->extras,
                                  .defaults = &job->steps->values,
                                  .varying = keys,
                                  .must_use = keys,
                                  .op = op,
                                  .to = to,
                                  .separator = job->result_separator};
    kind->keys = keys;
    kind->empty_keys = asked->empty_keys;
    set_text(&kind->op, op);
    set_text(&kind->to, to);
    problem_free(&kind->fault);
    if (!kind->steps)
        kind->steps = steps_new(job, self->extras);
    steps_unbind(kind->steps, job->step_count);
    struct plan *plan = &kind->steps->plan;
    const bool has_plan = plan_make(plan, &request, &kind->fault);
    plan->rules = self->rules;
    if (!has_plan && plan->from && self->column_names)
        advise_on_column(self, kind, plan->from);
    if (has_plan && check_empty_keys(plan, request.defaults, kind) &&
        steps_bind(kind->steps, job, NOWHERE, &kind->fault)) {
        if (!kind->stages)
            kind->stages = stages_new(kind->steps, job->step_count, self->kernel);
        stages_use_plans(kind->stages);
        kind->stages->rows->explains = true;
        batch_clear(kind->stages->rows);
    }
    kind->plain_batch = NULL;
    self->keys.usable |= has_plan ? operation_keys(plan->op, plan->from) : ~(key_set)0;
    self->keys.lacks_op |= op.size == 0 && !job->settings[KEY_OP];
    set_text(&kind->op_name, plan->op ? span_of(plan->op->name) : op);
}

static query_kind *spare_kind(dealer *self)
{
    if (self->count < MAX_QUERY_KINDS)
        return self->kinds[self->count++] = allocate(1, sizeof(query_kind));
    for (size_t tries = 0; tries < MAX_QUERY_KINDS; tries++) {
        query_kind *candidate = self->kinds[self->next_to_replace++ % MAX_QUERY_KINDS];
        if (!candidate->is_in_use)
            return candidate;
    }
    return NULL;
}

/* NULL if it is new and all the others are in use. */
static query_kind *find_kind(dealer *self, const query_list *list, const query *asked)
{
    const query_form *form = query_form_of(list, asked);
    const key_set keys = form->keys & ~label_keys;
    const span op = buffer_part(&list->labels, form->op);
    const span to = has_key(keys, KEY_TO) ? query_text(list, asked, KEY_TO) : SPAN("");
    for (size_t i = 0; i < self->count; i++) {
        query_kind *known = self->kinds[i];
        if (known->keys == keys && known->empty_keys == form->empty_keys &&
            is_same_name(&known->op, op) &&
            (!has_key(keys, KEY_TO) || is_same_name(&known->to, to)))
            return known;
    }
    query_kind *added = spare_kind(self);
    if (added)
        bind_kind(self, added, form, op, to);
    return added;
}

/* Forms differ in their number of values, and follow each other at random. So values go four at a
 * time. Those past a query's last are set wrongly, as are id and expect, in columns that are never
 * read. */
enum { SLOTS_AT_ONCE = 4, UNREAD_KEY = KEY_OP };

/* Where the queries of a form go. */
typedef struct {
    uint32_t form_after; /* its number plus 1, or 0 if this is for no other query */
    uint32_t slot_count;
    query_kind *kind;
    batch *rows; /* NULL if they cannot be asked */
    span *fields[KEY_COUNT + SLOTS_AT_ONCE];
} form_route;

/* False if find_kind finds none. */
static bool find_route(dealer *self, const query_list *list, const query *asked, form_route *route)
{
    const query_form *form = query_form_of(list, asked);
    query_kind *kind = find_kind(self, list, asked);
    if (!kind)
        return false;
    const bool can_ask = form->fault.size == 0 && !problem_is_set(&kind->fault);
    kind->is_in_use = true;
    /* The queries of a form may differ in `to`, and so in kind. */
    route->form_after = has_key(form->keys, KEY_TO) ? 0 : asked->form + 1;
    route->slot_count = form->slot_count;
    route->kind = kind;
    route->rows = can_ask ? kind->stages->rows : NULL;
    const query_slot *slots = query_slots(list, form);
    for (size_t i = 0; can_ask && (i < form->slot_count || i % SLOTS_AT_ONCE != 0); i++)
        route->fields[i] =
            route->rows->columns[i < form->slot_count ? slots[i].key : UNREAD_KEY].fields;
    return true;
}

static inline size_t add_row(const form_route *route, const char *echoes, const extent *values)
{
    const size_t row = route->rows->count++;
    for (size_t first = 0, count = route->slot_count; first < count; first += SLOTS_AT_ONCE)
#pragma GCC unroll 4
        for (size_t i = first; i < first + SLOTS_AT_ONCE; i++)
            route->fields[i][row] = (span){echoes + values[i].start, values[i].size};
    return row;
}

static void evaluate_kind(query_kind *kind)
{
    batch_evaluate(kind->stages->rows);
    kind->reached = stage_advance(kind->stages);
    batch *rows = kind->reached->rows;
    const bool is_plain = !batch_uses_cursor(rows) && !rows->plan->has_free_text;
    if (is_plain)
        batch_print(rows, rows->states);
    kind->plain_batch = is_plain ? rows : NULL;
}

size_t dealer_evaluate(dealer *self, const query_list *list, size_t first, size_t most,
                       placement *places)
{
    for (size_t i = 0; i < self->count; i++) {
        query_kind *each = self->kinds[i];
        if (each->is_in_use && each->stages)
            batch_clear(each->stages->rows);
        each->is_in_use = false;
    }
    form_route routes[16];
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        routes[i].form_after = 0;
    const query *asked = query_at(list, first);
    const char *echoes = list->echoes.data;
    size_t taken = 0;
    for (; taken < most; taken++, asked++) {
        form_route *route = &routes[asked->form % COUNT_OF(routes)];
        if (route->form_after != asked->form + 1 && !find_route(self, list, asked, route))
            break;
        places[taken] = (placement){
            route->kind, route->rows ? add_row(route, echoes, query_values(list, asked)) : 0};
    }
    for (size_t i = 0; i < self->count; i++)
        if (self->kinds[i]->stages && self->kinds[i]->stages->rows->count > 0)
            evaluate_kind(self->kinds[i]);
    return taken;
}

/* Such keys are most often a sign that op was left out. A cell is only a default, and keys from
 * flags or beside `jobs` may be meant for other jobs. */
bool dealer_check_unused_keys(const struct job *job, dealt_keys keys, const observer *to,
                              problem *why)
{
    key_set unused = 0, left = job->steps->must_use & ~keys.usable & ~PLACE_KEYS;
    if (keys.usable == 0)
        return true;
    for (key each; take_key(&left, &each);)
        unused |= job->settings[each]->where.file ? KEY_BIT(each) : 0;
    if (unused == 0)
        return true;
    const location where = job->settings[first_key(unused)]->where;
    if (keys.lacks_op)
        return fail(why, where,
                    "none of the job's queries has a use for %s, and one has no op; set the job's "
                    "op (--op), which may be convert",
                    key_list(unused).text);
    observer_tell(to, NOTICE_WARNING, where, "none of the job's queries has a use for %s",
                  key_list(unused).text);
    return true;
}

void dealer_free(dealer *self)
{
    for (size_t i = 0; i < self->count; i++) {
        query_kind *each = self->kinds[i];
        buffer_free(&each->op);
        buffer_free(&each->to);
        buffer_free(&each->op_name);
        problem_free(&each->fault);
        stages_free(each->stages);
        steps_free(each->steps, self->job->step_count);
        free(each);
    }
}
