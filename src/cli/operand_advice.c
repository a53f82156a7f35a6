#include "cli/operand_advice.h"

#include "text/memory.h"

#include <unistd.h>

enum { MAX_VALUES = 4 };

/* The orders in which the judge's problems give their values. */
static const struct {
    const operation *op;
    size_t count;
    key keys[MAX_VALUES];
} usual_orders[] = {
    {&move_operation, 3, {KEY_QUADRANT, KEY_DX, KEY_DY}},
    {&move_operation, 4, {KEY_DEPTH, KEY_QUADRANT, KEY_DX, KEY_DY}},
    {&zorder_operation, 3, {KEY_DEPTH, KEY_ROW, KEY_COL}},
};

static bool has_only(const char *text, const char *bytes)
{
    return text[strspn(text, bytes)] == '\0';
}

static bool is_value(const char *operand)
{
    return has_only(operand, "0123456789+-./,") && strpbrk(operand, "0123456789") &&
           access(operand, F_OK) != 0;
}

/* Empty unless each operand suits its key. */
static phrase flags_in_order(const options *chosen, const key *keys)
{
    phrase flags = {""};
    for (size_t i = 0; i < chosen->operand_count; i++) {
        const char *value = chosen->operands[i];
        const bool is_tile = keys[i] == KEY_QUADRANT && strchr(value, '/');
        if (strlen(value) > QB_MAX_DEPTH ||
            (!is_tile && !has_only(value, keys[i] == KEY_QUADRANT ? "1234" : "0123456789+-")))
            return phrase_of("%s", "");
        flags = phrase_of("%s --%s %s", flags.text, flag_name(is_tile ? KEY_TILE : keys[i]).text,
                          value);
    }
    return flags;
}

static bool reads_a_quadrant(const operation *op)
{
    for (const notation *const *each = operation_inputs(op); *each; each++)
        if (has_key((*each)->keys, KEY_QUADRANT))
            return !op->needs_table;
    return false;
}

/* Digits from 1 to 3 are a quadrant and a quadkey, and not the same cell. */
static phrase flags_for_digits(const operation *op, const char *digits)
{
    const bool is_quadrant = has_only(digits, "1234"), is_quadkey = has_only(digits, "0123");
    if (!reads_a_quadrant(op) || strlen(digits) > QB_MAX_DEPTH || (!is_quadrant && !is_quadkey))
        return (phrase){""};
    if (is_quadrant && is_quadkey)
        return phrase_of(" --quadrant %s, or --quadkey %s if its digits go from 0 to 3", digits,
                         digits);
    return phrase_of(" --%s %s", is_quadrant ? "quadrant" : "quadkey", digits);
}

bool operands_check_not_values(const options *chosen, problem *why)
{
    if (!chosen->op || chosen->operand_count == 0 || !is_value(chosen->operands[0]))
        return true;
    phrase flags = {""};
    for (size_t i = 0; i < COUNT_OF(usual_orders); i++)
        if (usual_orders[i].op == chosen->op && usual_orders[i].count == chosen->operand_count)
            flags = flags_in_order(chosen, usual_orders[i].keys);
    if (chosen->operand_count == 1)
        flags = flags_for_digits(chosen->op, chosen->operands[0]);
    const phrase value = quoted(span_of(chosen->operands[0]));
    if (flags.text[0])
        return fail(why, NOWHERE,
                    "there is no file %s; to ask one query, name its values: quadbatch %s%s",
                    value.text, chosen->op->name, flags.text);
    return fail(why, NOWHERE, "there is no file %s; a value needs its flag, as in: quadbatch %s %s",
                value.text, chosen->op->name, chosen->op->example);
}
