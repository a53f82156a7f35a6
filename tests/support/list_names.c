/* Prints the program's tables, a row a line: its kind, its name and then its details, with tabs
 * between. scripts/write_reference.py makes the man page, the completion and the schema from them,
 * and tests hold those, the help and the manual to them. */
#include "cli/options.h"

#include <stdio.h>

static void list(const char *kind, const char *name, const char *details)
{
    if (name && details)
        printf("%s\t%s\t%s\n", kind, name, details);
}

static const char *type_name(setting_id id)
{
    static const char *const of_keys[] = {
        [TYPE_TEXT] = "text",    [TYPE_INTEGER] = "whole",   [TYPE_BOUNDED] = "whole",
        [TYPE_INDEX] = "whole",  [TYPE_DEGREES] = "degrees", [TYPE_BOOLEAN] = "boolean",
        [TYPE_CHOICE] = "choice"};
    const setting_type type = setting_describe(id).type;
    return type == SETTING_JOINED                          ? "list"
           : id < KEY_COUNT                                ? of_keys[key_table[id].type]
           : type == SETTING_BOOLEAN                       ? "boolean"
           : type == SETTING_PAIRS                         ? "pairs"
           : type == SETTING_LIST || type == SETTING_PATHS ? "list"
                                                           : "text";
}

static void list_setting(setting_id id)
{
    const setting_info info = setting_describe(id);
    const key_info *as_key = id < KEY_COUNT ? &key_table[id] : &(key_info){0};
    const bool has_default = as_key->fallback && info.type != SETTING_BOOLEAN;
    const phrase summary = has_default
                               ? phrase_of("%s (default %s)", info.summary, as_key->fallback)
                               : phrase_of("%s", info.summary);
    const bool is_bounded = as_key->type == TYPE_BOUNDED;
    list(id < KEY_COUNT ? "query-key" : "job-key", info.name,
         phrase_of("%s\t%s\t%s\t%s", summary.text, type_name(id),
                   info.kinds & JOB_REPORT ? "" : "not-for-queries",
                   is_bounded ? phrase_of("%ju %ju %d", (uintmax_t)as_key->least,
                                          (uintmax_t)as_key->most, as_key->takes_range)
                                    .text
                              : "")
             .text);
    list("other-job-key", info.other_name, info.name);
    list("step-key", info.is_of_step ? info.name : NULL, "");
    list("flag", info.other_name,
         phrase_of("the same as --%s\t%s\t\tjob", flag_name(id).text,
                   info.value_name ? info.value_name : "")
             .text);
    for (const char *const *choice = as_key->choices; choice && *choice; choice++)
        list("choice", *choice, info.name);
    list("flag", flag_name(id).text,
         phrase_of("%s\t%s\t%s\t%s", summary.text, info.value_name ? info.value_name : "",
                   id == SET_OUTPUT ? "o" : "", id < KEY_COUNT ? "query" : "job")
             .text);
    if (info.if_false)
        list("flag", phrase_of("no-%s", flag_name(id).text).text,
             phrase_of("%s\t\t\t%s", info.if_false, id < KEY_COUNT ? "query" : "job").text);
}

static void list_inputs(const notation *const *inputs)
{
    for (; *inputs; inputs++) {
        list("input", (*inputs)->read ? (*inputs)->name : NULL, "");
        list("input", (*inputs)->read ? (*inputs)->other_name : NULL, "");
    }
}

/* The flags of a step that not every operation need have a use for. */
static void list_own_flags(const operation *op)
{
    printf("own-flags\t%s", op->name);
    for (setting_id id = 0; id < SETTING_COUNT; id++)
        if (setting_describe(id).is_of_step &&
            (id < KEY_COUNT ? has_key(operation_keys(op, NULL) & ~PLACE_KEYS, id)
                            : (setting_describe(id).feature & op->uses) != 0))
            printf("\t%s", flag_name(id).text);
    printf("\n");
}

int main(void)
{
    for (const operation *const *each = operations; *each; each++) {
        list("operation", (*each)->name, (*each)->summary);
        list("other-operation", (*each)->other_name, (*each)->name);
        list("table-operation", (*each)->needs_table ? (*each)->name : NULL, "");
        list_inputs(operation_inputs(*each));
        list_own_flags(*each);
    }
    for (const notation *const *each = cell_notations; *each; each++) {
        list("notation", notation_column_count(*each) > 0 ? (*each)->name : NULL, "");
        list("other-notation", (*each)->other_name, (*each)->name);
    }
    list("notation", "path", "");
    for (setting_id id = 0; id < SETTING_COUNT; id++)
        if (setting_describe(id).summary)
            list_setting(id);
    for (const key_spelling *each = key_spellings; each->name; each++)
        list("other-key", each->name, key_table[each->key].name);
    for (const option_info *each = program_options; each < program_options + OPTION_COUNT; each++)
        list("flag", each->name,
             phrase_of("%s\t%s\t%.1s\tprogram", each->summary,
                       each->value_name ? each->value_name : "", (char[]){each->letter, '\0'})
                 .text);
    for (const struct writer *const *each = writers; *each; each++)
        list("format", (*each)->name, "");
    const phrase readers = reader_names();
    for (span rest = span_of(readers.text), name; span_split(&rest, ',', &name);)
        printf("input-format\t%.*s\n", (int)span_trim(name).size, span_trim(name).data);
    return 0;
}
