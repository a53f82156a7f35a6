#include "cli/options.h"

#include "jobfile/key_advice.h"
#include "text/memory.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const option_info program_options[OPTION_COUNT] = {
    [OPTION_CHECK] = {"check", 0, NULL, "test baselines and expects; write nothing"},
    [OPTION_UPDATE_BASELINE] = {"update-baseline", 0, NULL, "check, and rewrite the baselines"},
    [OPTION_STRICT] = {"strict", 0, NULL, "fail blank expects, missing values and bad rows"},
    [OPTION_JUNIT] = {"junit", 0, "FILE", "with --check, also write a JUnit XML report"},
    [OPTION_MAX_MESSAGES] = {"max-messages", 0, "N",
                             "errors and differences shown a job; 0 is all"},
    [OPTION_EXPLAIN] = {"explain", 0, NULL, "show the working of each move or lookup"},
    [OPTION_JUDGE] = {"judge", 0, "move|zorder", "speak Baekjoon problem 1891 or 1074"},
    [OPTION_RUN] = {"run", 0, "COMMAND", "with --judge, run this on each case and mark it"},
    [OPTION_TIME_LIMIT] = {"time-limit", 0, "SECONDS", "for each case of --run (default 2)"},
    [OPTION_CASE_COUNT] = {"count", 0, "N", "for generate: how many cases (default 100)"},
    [OPTION_SEED] = {"seed", 0, "N", "for generate: which random cases (default 1)"},
    [OPTION_PAIRS] = {"pairs", 0, "DIR", "for generate: write DIR/NNN.in and DIR/NNN.out"},
    [OPTION_THREADS] = {"threads", 'j', "N", "how many to use (default: one a CPU)"},
    [OPTION_KERNEL] = {"kernel", 0, "NAME", "auto (default), portable, avx2 or neon"},
    [OPTION_NO_SYNC] = {"no-sync", 0, NULL, "do not wait for the disk before replacing a file"},
    [OPTION_QUIET] = {"quiet", 'q', NULL, "print errors only"},
    [OPTION_VERBOSE] = {"verbose", 'v', NULL, "account for every row"},
    [OPTION_HELP] = {"help", 'h', NULL, "show short help; after an operation, its own"},
    [OPTION_HELP_ALL] = {"help-all", 0, NULL, "show every operation and option"},
    [OPTION_VERSION] = {"version", 0, NULL, "show the version and the kernel in use"},
};

/* What getopt_long returns: OPERAND, a flag's letter, or a base plus an option or a setting. */
enum {
    OPERAND = 1,
    FOR_OPTION = UCHAR_MAX + 1,
    FOR_SETTING = FOR_OPTION + OPTION_COUNT,
    FOR_NEGATION = FOR_SETTING + SETTING_COUNT,
};

/* The long flags, as getopt_long takes them: a zeroed one follows the last. It owns the names. */
typedef struct {
    struct option *flags;
    size_t count;
} flag_table;

static void copy_with_dashes(char *to, const char *name)
{
    do
        *to++ = (char)(*name == '_' ? '-' : *name);
    while (*name++);
}

phrase flag_name(setting_id id)
{
    const setting_info info = setting_describe(id);
    phrase name;
    copy_with_dashes(name.text, info.flag ? info.flag : info.name);
    return name;
}

static void add_flag(flag_table *table, const char *name, int argument, unsigned code)
{
    char *dashed = span_copy(span_of(name));
    copy_with_dashes(dashed, name);
    table->flags = reallocate(table->flags, table->count + 2, sizeof *table->flags);
    table->flags[table->count++] = (struct option){dashed, argument, NULL, (int)code};
    table->flags[table->count] = (struct option){0};
}

static void free_flags(flag_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free((char *)table->flags[i].name);
    free(table->flags);
}

static void list_flags(flag_table *table)
{
    for (unsigned i = 0; i < OPTION_COUNT; i++)
        add_flag(table, program_options[i].name,
                 program_options[i].value_name ? required_argument : no_argument, FOR_OPTION + i);
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const setting_info info = setting_describe(id);
        const bool is_boolean = info.type == SETTING_BOOLEAN;
        if (!info.summary)
            continue;
        add_flag(table, flag_name(id).text, is_boolean ? optional_argument : required_argument,
                 FOR_SETTING + id);
        if (is_boolean || info.if_false)
            add_flag(table, phrase_of("no-%s", flag_name(id).text).text, no_argument,
                     FOR_NEGATION + id);
        if (info.flag)
            add_flag(table, info.name, required_argument, FOR_SETTING + id);
        if (info.other_name)
            add_flag(table, info.other_name, required_argument, FOR_SETTING + id);
    }
    for (const key_spelling *other = key_spellings; other->name; other++)
        add_flag(table, other->name, required_argument, FOR_SETTING + other->key);
}

/* getopt_long takes any prefix, but a later flag could make one ambiguous and so break a script. */
static bool check_flag(const flag_table *table, const char *argument, problem *why)
{
    const span name = {argument + 2, strcspn(argument + 2, "=")};
    suggestion likely = {.typed = name};
    for (size_t i = 0; i < table->count; i++) {
        if (span_equals(name, span_of(table->flags[i].name)))
            return true;
    }
    for (size_t i = 0; i < table->count; i++)
        suggestion_offer(&likely, table->flags[i].name);
    const char *axis = key_advice_for_axis(name), *meant = key_for_synonym(name, false);
    const setting_id synonym = meant ? setting_find(span_of(meant)) : NO_SETTING;
    const phrase its_flag = synonym != NO_SETTING ? flag_name(synonym) : (phrase){""};
    if (synonym != NO_SETTING)
        likely.best = its_flag.text;
    return fail(why, NOWHERE, "%s is not an option; %s",
                quoted((span){argument, name.size + 2}).text,
                axis          ? axis
                : likely.best ? phrase_of("did you mean --%s?", likely.best).text
                              : "see quadbatch --help-all");
}

static bool add_pair(setting *entry, span value, problem *why)
{
    span name;
    const phrase typed = quoted(value), flag = flag_name(entry->id);
    qb_offset number;
    if (entry->id == SET_COLUMNS && parse_integer(value, false, &number) == PARSE_OK)
        return fail(why, NOWHERE,
                    "--column %s has no '='; for a cell's column use --col, or name a table's "
                    "column like --column %s",
                    typed.text, setting_describe(entry->id).example_pair);
    if (!span_split(&value, '=', &name) || !value.data)
        return fail(why, NOWHERE, "--%s %s has no '='; write it like --%s %s", flag.text,
                    typed.text, flag.text, setting_describe(entry->id).example_pair);
    setting_add(entry, name);
    setting_add(entry, value);
    return true;
}

static bool begin_step(options *self, span op, problem *why)
{
    self->last_step =
        setting_add_step(settings_open(&self->flags, SET_THEN, NOWHERE, true), NOWHERE, why);
    if (self->last_step)
        setting_add(settings_open(self->last_step, KEY_OP, NOWHERE, false), op);
    return self->last_step != NULL;
}

/* A list grows when its flag is repeated; for other flags the last one counts. */
static bool take_setting(options *self, setting_id id, span value, problem *why)
{
    const setting_type type = setting_describe(id).type;
    const bool is_split = type == SETTING_LIST || type == SETTING_PATHS;
    if (id == SET_THEN)
        return begin_step(self, value, why);
    if (id == KEY_OP && self->last_step)
        return fail(why, NOWHERE, "--op %s stands in a step, which names its own; remove it",
                    quoted(value).text);
    const bool is_of_later_step = self->last_step && setting_describe(id).is_of_step;
    settings *into = is_of_later_step ? self->last_step : &self->flags;
    setting *entry = settings_open(into, id, NOWHERE,
                                   is_split || type == SETTING_PAIRS ||
                                       (type == SETTING_JOINED && id != SET_BBOX));
    if (type == SETTING_PAIRS)
        return add_pair(entry, value, why);
    if (!is_split)
        setting_add(entry, value);
    else if (value.size > 0)
        for (span item; span_split(&value, ',', &item);)
            setting_add(entry, item);
    return id != SET_BBOX || settings_spread_bbox(into, why);
}

static bool take_flag(options *self, int code, const char *argument, problem *why)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (code == program_options[i].letter)
            code = FOR_OPTION + i;
    if (code == 'o')
        code = FOR_SETTING + SET_OUTPUT;
    if (code >= FOR_NEGATION)
        return take_setting(self, (setting_id)(code - FOR_NEGATION), SPAN("false"), why);
    if (code >= FOR_SETTING)
        return take_setting(self, (setting_id)(code - FOR_SETTING),
                            span_of(optarg ? optarg : "true"), why);
    if (code >= FOR_OPTION) {
        self->given[code - FOR_OPTION] = optarg ? optarg : "";
        return true;
    }
    const phrase flag = quoted(span_of(argument));
    return code == ':' ? fail(why, NOWHERE, "%s needs a value; give it one", flag.text)
           : argument[1] == '-'
               ? fail(why, NOWHERE, "%s takes no value; remove it", flag.text)
               : fail(why, NOWHERE, "%s is not an option; see quadbatch --help-all", flag.text);
}

/* `then` starts a step if an operation's name follows it. Otherwise it must be a file. */
static bool take_operand(options *self, int argc, char **argv, problem *why)
{
    const span next = span_of(optind < argc ? argv[optind] : "");
    if (strcmp(optarg, "then") == 0 && operation_find(next)) {
        optind++;
        return begin_step(self, next, why);
    }
    self->operands[self->operand_count++] = optarg;
    return strcmp(optarg, "then") != 0 || access(optarg, F_OK) == 0 ||
           fail(why, NOWHERE, "then needs an operation after it%s%s; %s",
                next.size > 0 ? ", not " : "", next.size > 0 ? quoted(next).text : "",
                operation_advice(next).text);
}

static bool take_arguments(options *self, const flag_table *table, int argc, char **argv,
                           problem *why)
{
    /* Operands come back in order, and are gathered over the arguments that have been read. */
    *self = (options){.operands = argv + 1};
    while (optind < argc) {
        const char *argument = argv[optind];
        /* No flag is a digit, so this is a negative number. */
        if (argument[0] == '-' && is_digit(argument[1])) {
            self->operands[self->operand_count++] = argv[optind++];
            continue;
        }
        if (strncmp(argument, "--", 2) == 0 && argument[2] && !check_flag(table, argument, why))
            return false;
        const int code = getopt_long(argc, argv, "-:o:j:qvh", table->flags, NULL);
        if (code == -1)
            break;
        if (code == OPERAND ? !take_operand(self, argc, argv, why)
                            : !take_flag(self, code, argument, why))
            return false;
    }
    while (optind < argc)
        self->operands[self->operand_count++] = argv[optind++];
    return true;
}

bool options_parse(options *self, int argc, char **argv, problem *why)
{
    flag_table table = {0};
    list_flags(&table);
    const bool ok = take_arguments(self, &table, argc, argv, why);
    free_flags(&table);
    if (!ok)
        return false;
    if (self->operand_count > 0) {
        self->op = operation_find(span_of(self->operands[0]));
        self->generates = span_is(span_of(self->operands[0]), "generate");
    }
    if (self->op || self->generates) {
        self->operands++;
        self->operand_count--;
    }
    return true;
}

bool option_read_number(const options *self, program_option which, uint64_t least, uint64_t *value,
                        problem *why)
{
    qb_offset number;
    if (!self->given[which])
        return true;
    const span text = span_of(self->given[which]);
    if (parse_integer(text, false, &number) != PARSE_OK || number.negative ||
        number.magnitude < least)
        return fail(why, NOWHERE,
                    "--%s %s is not a whole number from %s to 2^64 - 1; write one in digits alone",
                    program_options[which].name, quoted(text).text, grouped(least).text);
    *value = number.magnitude;
    return true;
}
