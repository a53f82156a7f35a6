#include "cli/help.h"

#include "cli/options.h"

enum { SCREEN_WIDTH = 80, FLAG_WIDTH = 27 };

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
    add_flag(
        out, id == SET_OUTPUT ? 'o' : 0,
        phrase_of("%s%s", is_boolean && id >= KEY_COUNT ? "[no-]" : "", flag_name(id).text).text,
        info.value_name,
        fallback ? phrase_of("%s (default %s)", info.summary, fallback).text : info.summary);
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
        if (!op || operation_can_write(op, *each))
            add_word(out, (*each)->name);
    add_word(out, "path");
    buffer_add_byte(out, '\n');
}

static void add_inputs(buffer *out, const notation *const *inputs)
{
    for (const notation *const *each = inputs; *each; each++) {
        phrase flags = {""};
        key_set keys = (*each)->keys | (*each)->options;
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
    add_inputs(out, operation_inputs(op));
    buffer_add(out, SPAN("\nOptions:\n"));
    add_settings(out, op->keys | (op->begin ? KEY_BIT(KEY_MAX_CELLS) : 0));
    add_setting(out, SET_COLUMNS);
    add_setting(out, SET_OUTPUT);
    add_setting(out, SET_PLOT);
    if (has_key(op->keys, KEY_TO))
        add_notation_names(out, op);
    buffer_printf(out,
                  "For the other options, see quadbatch --help.\n\nExample:\n  quadbatch %s %s\n",
                  op->name, op->example);
}

static void write_program_help(buffer *out)
{
    buffer_add(out, SPAN("Usage: quadbatch [OPTION]... JOB.yaml...       '-' is standard input\n"
                         "       quadbatch OP [OPTION]... [TABLE.csv]... one job, from flags\n"
                         "       quadbatch --judge move|zorder\n"
                         "Answer batches of queries about quadtree cells, and write CSV.\n\n"
                         "Operations (see quadbatch OP --help):\n"));
    for (const operation *const *each = operations; *each; each++)
        buffer_printf(out, "  %-11s%s\n", (*each)->name, (*each)->summary);
    buffer_add(out, SPAN("\nKeys of a query (in a job file, write to_depth for --to-depth):\n"));
    add_settings(out, KEY_BIT(KEY_COUNT) - 1);
    add_notation_names(out, NULL);
    buffer_add(out, SPAN("Other spellings:"));
    for (const key_spelling *other = key_spellings; other->name; other++)
        add_word(out, phrase_of("%s (%s)", other->name, key_table[other->key].name).text);
    buffer_add(out, SPAN("\n\nKeys of a job (flags override a job file's):\n"));
    for (setting_id id = KEY_COUNT; id < SETTING_COUNT; id++)
        add_setting(out, id);
    buffer_add(out, SPAN("\nOptions:\n"));
    for (const option_info *each = program_options; each < program_options + OPTION_COUNT; each++)
        add_flag(out, each->letter, each->name, each->value_name, each->summary);
    buffer_add(out,
               SPAN("\nExit status: 0 done; 1 done, with a bad row or a difference; 2 not done.\n"
                    "\nExamples:\n"
                    "  quadbatch jobs.yaml\n"
                    "  quadbatch move --quadrant 341 --dx 2 --dy 1\n"
                    "  quadbatch convert --depth 12 --to quadkey,tile points.csv\n"));
}

void help_write(buffer *out, const operation *op)
{
    if (op)
        write_operation_help(out, op);
    else
        write_program_help(out);
}
