/* Templates against the reference's notations, and patterns against the C library's regular
 * expressions. */
#include "notation/path.h"
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"
#include "support/twins.h"
#include "support/written_path.h"

#include <regex.h>

static void templates_write_every_placeholder(void)
{
    problem why = {0};
    path_template *form = path_template_new(
        SPAN("{{{z}}}/{x}{Y}/{-y}?q={q}&{quadrant},{zorder} {hilbert}\u00e9{tile}"), &why);
    CHECK(form);
    random_state random = 1;
    buffer wanted = {0};
    const struct kernel *kernel;
    for (size_t i = 0; next_kernel(&i, &kernel);) {
        for (unsigned depth = 0; depth <= QB_MAX_DEPTH; depth++) {
            const qb_cell cell = random_cell(&random, depth);
            const reference_text x = reference_decimal(cell.col), y = reference_decimal(cell.row);
            wanted.size = 0;
            buffer_printf(&wanted, "{%u}/%s%s/%s?q=%s&%s,%s %s\u00e9%u/%s/%s", depth, x.text,
                          y.text, reference_decimal(side_of(depth) - 1 - cell.row).text,
                          reference_quadkey(cell).text, reference_quadrant(cell).text,
                          reference_decimal(reference_zorder(cell)).text,
                          reference_decimal(reference_hilbert(cell)).text, depth, x.text, y.text);
            CHECK_TEXT(written_path(form, kernel, cell), buffer_string(&wanted));
            CHECK(wanted.size < notation_width(&form->notation));
        }
    }
    buffer_free(&wanted);
    path_template_free(form);
}

static void a_template_reaches_as_deep_as_its_shallowest_placeholder(void)
{
    problem why = {0};
    path_template *form = path_template_new(SPAN("{pmtiles}/{quadbin}/{z}"), &why);
    CHECK_EQUAL(form->notation.deepest, QB_MAX_QUADBIN_DEPTH);
    path_template_free(form);
}

static void patterns_find_what_their_templates_write(void)
{
    static const char *const forms[] = {"{z}/{x}/{y}",   "/t/{x}_{-y}.png", "a{q}.jpeg",
                                        "{quadrant}",    "{z}:{zorder}",    "h{hilbert}",
                                        "id={pmtiles}&", "{quadbin}",       "{tile}@2x",
                                        "/{tms}",        "{z}/{q}",         "{z}/{x}/{z}-{x}-{y}"};
    random_state random = 2;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        problem why = {0};
        path_template *form = path_template_new(span_of(forms[i]), &why);
        path_pattern *pattern = path_pattern_new(span_of(forms[i]), &why);
        CHECK_CASE(form && pattern, "%s", buffer_string(&why.text));
        const bool needs_depth = has_key(path_pattern_notation(pattern)->keys, KEY_DEPTH);
        for (unsigned depth = 1; depth <= form->notation.deepest; depth++) {
            const qb_cell cell = random_cell(&random, depth);
            span match;
            qb_cell found;
            CHECK_EQUAL(path_pattern_find(pattern, written_path(form, &kernel_portable, cell),
                                          needs_depth ? depth : 0, &match, &found),
                        PATTERN_FOUND);
            CHECK_CELL(found, cell);
        }
        path_template_free(form);
        path_pattern_free(pattern);
    }
}

static void the_first_match_of_whole_numbers_counts(void)
{
    static const char *const cases[][2] = {
        {"{z}/{x}/{y}", "(^|[^0-9])([0-9]+/[0-9]+/[0-9]+)"},
        {"/{x}/-{y}/", "()(/[0-9]+/-[0-9]+/)"},
        {"{q}-", "(^|[^0-9])([0-3]+-)"},
    };
    random_state random = 3;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem why = {0};
        path_pattern *pattern = path_pattern_new(span_of(cases[i][0]), &why);
        regex_t twin;
        CHECK_EQUAL(regcomp(&twin, cases[i][1], REG_EXTENDED), 0);
        for (int round = 0; round < 3000; round++) {
            char text[32] = {0};
            for (size_t at = random_below(&random, sizeof text); at-- > 0;)
                text[at] = "0137//-a"[random_below(&random, 8)];
            regmatch_t groups[3];
            span match;
            qb_cell cell;
            const bool matches =
                path_pattern_find(pattern, span_of(text), 9, &match, &cell) != PATTERN_NO_MATCH;
            CHECK_CASE(matches == (regexec(&twin, text, 3, groups, 0) == 0), "%s", text);
            CHECK_CASE(!matches || (match.data == text + groups[2].rm_so &&
                                    match.data + match.size == text + groups[2].rm_eo),
                       "%s", text);
        }
        regfree(&twin);
        path_pattern_free(pattern);
    }
}

static pattern_status find(const char *form, const char *text)
{
    problem why = {0};
    path_pattern *pattern = path_pattern_new(span_of(form), &why);
    span match;
    qb_cell cell;
    const pattern_status status = path_pattern_find(pattern, span_of(text), 0, &match, &cell);
    path_pattern_free(pattern);
    return status;
}

static void numbers_out_of_range_are_no_tile(void)
{
    CHECK_EQUAL(find("{tile}", "3/7/007"), PATTERN_FOUND);
    CHECK_EQUAL(find("{tile}", "3/8/0"), PATTERN_OFF_GRID);
    CHECK_EQUAL(find("{tms}", "3/0/8"), PATTERN_OFF_GRID);
    CHECK_EQUAL(find("{tile}", "64/18446744073709551616/0"), PATTERN_OFF_GRID);
    CHECK_EQUAL(find("{tile}", "1/0/340282366920938463463374607431768211456"), PATTERN_OFF_GRID);
    CHECK_EQUAL(find("{tile}", "4294967299/1/1"), PATTERN_TOO_DEEP);
    CHECK_EQUAL(find("{z}/{q}", "3/01"), PATTERN_OFF_GRID);
    CHECK_EQUAL(find("{z}/{z}-{x}-{y}", "3/4-1-1"), PATTERN_NO_MATCH);
}

static void bad_forms_say_why(void)
{
    static const char *const cases[][2] = {
        {"{s}.t/{z}/{x}/{y}", "subdomains"},
        {"{quadky}", "did you mean 'quadkey'"},
        {"{bounds}", "unknown placeholder '{bounds}'"},
        {"{}", "unknown placeholder '{}'"},
        {"{z}/{x", "no partner at '{x'"},
        {"{q}}", "no partner at '}'"},
        {"{{q}}", "no placeholder"},
        {"", "no placeholder"},
        {"{q}\n", "control character"},
        {"{wkt}", "names no tile"},
        {"{z}/{x}{y}", "'{x}' runs into '{y}'"},
        {"v2{q}", "'v2' runs into '{q}'"},
        {"{z}/{x}", "whole tile"},
        {"{z}/{y}", "whole tile"},
        {"{x}/{y}/{-y}", "two ways"},
        {"{x}/{q}", "two ways"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem why = {0};
        CHECK(!path_pattern_new(span_of(cases[i][0]), &why));
        CHECK_CASE(strstr(buffer_string(&why.text), cases[i][1]), "%s", why.text.data);
        problem_free(&why);
    }
}

RUN_TESTS(TEST(templates_write_every_placeholder),
          TEST(a_template_reaches_as_deep_as_its_shallowest_placeholder),
          TEST(patterns_find_what_their_templates_write),
          TEST(the_first_match_of_whole_numbers_counts), TEST(numbers_out_of_range_are_no_tile),
          TEST(bad_forms_say_why))
