#include "cli/help.h"

#include "cli/options.h"
#include "text/memory.h"

#include <unistd.h>

enum { SCREEN_WIDTH = 80, FLAG_WIDTH = 27 };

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

/* Adds a word to the last line or, if it would not fit, to a new one. */
static void add_word(buffer *out, const char *word)
{
    size_t used = 0;
    while (used < out->size && out->data[out->size - used - 1] != '\n')
        used++;
    buffer_printf(out, "%s%s", used + 1 + strlen(word) >= SCREEN_WIDTH ? "\n  " : " ", word);
}

static void add_flag(buffer *out, char letter, const char *name, const char *value_name,
                     const char *summary)
{
    const phrase flag = phrase_of("%s--%s%s%s", letter ? phrase_of("-%c, ", letter).text : "", name,
                                  value_name ? " " : "", value_name ? value_name : "");
    buffer_printf(out, "  %-*s%s\n", FLAG_WIDTH - 2, flag.text, summary);
}

static void add_setting(buffer *out, setting_id id)
{
    const setting_info info = setting_describe(id);
    const bool is_boolean = info.type == SETTING_BOOLEAN;
    const char *fallback = id < KEY_COUNT && !is_boolean ? key_table[id].fallback : NULL;
    if (!info.summary)
        return;
    add_flag(out, id == SET_OUTPUT ? 'o' : 0,
             phrase_of("%s%s", (is_boolean && id >= KEY_COUNT) || info.if_false ? "[no-]" : "",
                       flag_name(id).text)
                 .text,
             info.value_name,
             fallback ? phrase_of("%s (default %s)", info.summary, fallback).text : info.summary);
}

static void add_option(buffer *out, const option_info *option)
{
    add_flag(out, option->letter, option->name, option->value_name, option->summary);
}

/* The settings and the other options that are in a list of names, in its order. */
static void add_named(buffer *out, span names)
{
    for (span name; span_split(&names, ' ', &name);) {
        if (setting_find(name) != NO_SETTING)
            add_setting(out, setting_find(name));
        for (program_option i = 0; i < OPTION_COUNT; i++)
            if (span_is(name, program_options[i].name))
                add_option(out, &program_options[i]);
    }
}

static void add_settings(buffer *out, key_set keys)
{
    for (key each; take_key(&keys, &each);)
        add_setting(out, each);
}

static void add_notation_names(buffer *out, const operation *op)
{
    buffer_add(out, SPAN("Notations for --to:"));
    for (const notation *const *each = cell_notations; *each; each++)
        if (op ? operation_can_write(op, *each) : notation_column_count(*each) > 0)
            add_word(out, (*each)->name);
    add_word(out, "path");
    buffer_add_byte(out, '\n');
}

static void add_inputs(buffer *out, const operation *op)
{
    const notation *const *inputs = operation_inputs(op);
    for (const notation *const *each = inputs; *each; each++) {
        phrase flags = {""};
        key_set keys = (*each)->keys | (*each)->options;
        if (!operation_needs_depth(op, *each))
            keys &= ~KEY_BIT(KEY_DEPTH);
        for (key flag; take_key(&keys, &flag);)
            flags = phrase_of(has_key((*each)->options, flag) ? "%s [--%s]" : "%s --%s", flags.text,
                              flag_name(flag).text);
        if ((*each)->read)
            add_word(out, phrase_of("%s%s", each == inputs ? "" : "| ", flags.text + 1).text);
    }
    buffer_add_byte(out, '\n');
}

static void write_operation_help(buffer *out, const operation *op)
{
    const char *place = op->reads->noun;
    buffer_printf(out, "Usage: quadbatch %s [OPTION]... [TABLE.csv]...\n%c%s.\n\n", op->name,
                  op->summary[0] - 'a' + 'A', op->summary + 1);
    if (op->needs_table)
        buffer_add(out, SPAN("The table's columns are named as one of these:\n "));
    else
        buffer_printf(out, "Give one %s by flags, or a table with columns of the same names:\n ",
                      place);
    add_inputs(out, op);
    buffer_add(out, SPAN("\nOptions (quadbatch --help-all has the rest):\n"));
    key_set of_judge = 0;
    for (size_t i = 0; i < COUNT_OF(usual_orders); i++)
        for (size_t k = 0; usual_orders[i].op == op && k < usual_orders[i].count; k++)
            of_judge |= KEY_BIT(usual_orders[i].keys[k]);
    add_settings(out, of_judge | op->keys | (op->begin ? KEY_BIT(KEY_MAX_CELLS) : 0));
    if (has_key(op->keys, KEY_AXES))
        add_flag(out, 0, "depth", "N", "bits for each axis (default: all that fit in 128)");
    if (op->reads == &box_input || op->uses & USES_BOX_AS_REGION)
        add_setting(out, SET_BBOX);
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++)
        if (setting_describe(id).feature & op->uses)
            add_setting(out, id);
    if (of_judge)
        add_named(out, SPAN("explain plot"));
    if (!op->keys)
        add_setting(out, SET_OUTPUT);
    if (has_key(op->keys, KEY_TO))
        add_notation_names(out, op);
    buffer_printf(out, "Example:\n  quadbatch %s %s\n", op->name, op->example);
}

static const char introduction[] =
    "Answer batches of quadrant moves, Z-order lookups and other quadtree queries.\n"
    "\n"
    "Examples:\n"
    "  quadbatch move --quadrant 341 --dx 2 --dy 1   2 right and 1 up from 341: 424\n"
    "  quadbatch zorder --depth 2 --row 3 --col 1    its place in Z order: 11\n"
    "Each digit of a quadrant picks a quarter: 1 NE, 2 NW, 3 SW, 4 SE. A move off the\n"
    "grid gives -1. Rows and columns count from 0 at the top left, 2^depth of each.\n"
    "\n"
    "Usage: quadbatch [OPTION]... SHEET.csv|JOB.yaml...     '-' is standard input\n"
    "       quadbatch OP [OPTION]... [TABLE.csv]... [then OP [OPTION]...]...\n"
    "       quadbatch generate move|zorder|interleave ...   test cases, with answers\n"
    "       quadbatch --judge move|zorder [CASES]...\n"
    "\n"
    "A sheet has a query in each row. Its expect is optional; other columns are kept.\n"
    "    op,quadrant,dx,dy,depth,row,col,expect\n"
    "    move,341,2,1,,,,424\n"
    "    zorder,,,,2,3,1,11\n"
    "  quadbatch sheet.csv -o report.csv           add result, status and message\n"
    "  quadbatch sheet.csv --check                 test each expect\n"
    "  quadbatch sheet.csv --baseline good.csv --update-baseline   save all results\n"
    "  quadbatch sheet.csv --baseline good.csv --check             compare with them\n"
    "\n"
    "Test your own solution of Baekjoon 1891 (move) or 1074 (zorder):\n"
    "  quadbatch generate move --format judge | quadbatch --judge move --run ./mine\n"
    "It reads the lines 'DEPTH QUADRANT' and 'DX DY', or for zorder 'DEPTH ROW COL'.\n"
    "\n"
    "Operations (see quadbatch OP --help):";

static const char exit_statuses[] =
    "\nExit status: 0 done; 1 done, with a bad row or a difference; 2 not done.\n";

/* It must fit in 50 lines, so it only names the operations. */
static void write_short_help(buffer *out)
{
    buffer_add(out, span_of(introduction));
    for (const operation *const *each = operations; *each; each++)
        add_word(out, (*each)->name);
    buffer_add(out, SPAN("\n\nCommon options:\n"));
    add_named(out, SPAN("output output_format to explain plot check baseline update-baseline "
                        "strict junit run time-limit threads help-all"));
    buffer_add(out, span_of(exit_statuses));
}

/* A heading is printed before the setting or option that it is listed under. */
static const char *const setting_headings[SETTING_COUNT] = {
    [KEY_DEPTH] = "A query's cell or point (in a job file, write zoom_level for --zoom-level)",
    [KEY_SHAPE] = "Or its shape or box",
    [KEY_DX] = "What the query asks",
    [SET_NAME] = "A job's files (flags override a job file's keys)",
    [SET_FROM] = "Its columns and fields",
    [SET_REGION] = "Its region",
    [SET_BY] = "What count adds up",
    [SET_ON_ERROR] = "Bad rows, baselines and plots",
};

static const char *const option_headings[OPTION_COUNT] = {
    [OPTION_CHECK] = "Checks",
    [OPTION_JUDGE] = "Testing another program (see quadbatch generate --help)",
    [OPTION_THREADS] = "Other options",
};

static void add_heading(buffer *out, const char *heading)
{
    if (heading)
        buffer_printf(out, "\n%s:\n", heading);
}

static void add_other_spellings(buffer *out)
{
    buffer_add(out, SPAN("\nOther spellings:"));
    for (const key_spelling *other = key_spellings; other->name; other++)
        add_word(out, phrase_of("%s (%s)", other->name, key_table[other->key].name).text);
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++) {
        const char *other = setting_describe(id).other_name;
        if (other)
            add_word(out, phrase_of("--%s (--%s)", other, flag_name(id).text).text);
    }
    buffer_add_byte(out, '\n');
}

void help_write_all(buffer *out)
{
    buffer_printf(out, "%s\n", introduction);
    for (const operation *const *each = operations; *each; each++)
        buffer_printf(out, "  %-10s %s\n", (*each)->name, (*each)->summary);
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if (id == KEY_COUNT)
            add_notation_names(out, NULL);
        add_heading(out, setting_headings[id]);
        add_setting(out, id);
    }
    for (program_option i = 0; i < OPTION_COUNT; i++) {
        add_heading(out, option_headings[i]);
        add_option(out, &program_options[i]);
    }
    add_other_spellings(out);
    buffer_add(out, span_of(exit_statuses));
}

void help_write(buffer *out, const operation *op)
{
    if (op)
        write_operation_help(out, op);
    else
        write_short_help(out);
}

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
