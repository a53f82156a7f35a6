/* Prints the program's tables, a "KIND NAME" a line, so that tests can hold the help, the manual,
 * the completion and the schema to them. */
#include "cli/options.h"

#include <stdio.h>

static void list(const char *kind, const char *name)
{
    if (name)
        printf("%s %s\n", kind, name);
}

int main(void)
{
    for (const operation *const *each = operations; *each; each++) {
        list("operation", (*each)->name);
        list("other-operation", (*each)->other_name);
    }
    for (const notation *const *each = cell_notations; *each; each++) {
        list("notation", (*each)->name);
        list("other-notation", (*each)->other_name);
    }
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        list(id < KEY_COUNT ? "query-key" : "job-key", setting_describe(id).name);
        list("flag", flag_name(id).text);
    }
    for (const key_spelling *each = key_spellings; each->name; each++)
        list("other-key", each->name);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        list("flag", program_options[i].name);
    return 0;
}
