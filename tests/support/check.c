#include "support/check.h"

#include "support/reference.h"
#include "text/problem.h"

#include <CUnit/CUnit.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void check_passed(void)
{
    CU_PASS();
}

void check_failed(check_site site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("# %s:%u: %s ", site.file, site.line, site.text);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    CU_FAIL_FATAL("see above");
    abort();
}

void check_equal(check_site site, uint128 got, uint128 wanted)
{
    if (got != wanted)
        check_failed(site, "is %s, not %s", reference_decimal(got).text,
                     reference_decimal(wanted).text);
    check_passed();
}

void check_same_double(check_site site, double got, double wanted)
{
    if (got != wanted)
        check_failed(site, "is %.17g, not %.17g", got, wanted);
    check_passed();
}

void check_text(check_site site, span got, span wanted)
{
    if (!span_equals(got, wanted))
        check_failed(site, "is %s, not %s", quoted(got).text, quoted(wanted).text);
    check_passed();
}

void check_cell(check_site site, qb_cell got, qb_cell wanted)
{
    if (!same_cell(got, wanted))
        check_failed(site, "is %u,%" PRIu64 ",%" PRIu64 ", not %u,%" PRIu64 ",%" PRIu64, got.depth,
                     got.row, got.col, wanted.depth, wanted.row, wanted.col);
    check_passed();
}

const char *source_path(const char *relative)
{
    static char path[4096];
    const char *top = getenv("SOURCE_DIR");
    snprintf(path, sizeof path, "%s/%s", top ? top : ".", relative);
    return path;
}

int run_tests(const test_case *tests, size_t count)
{
    CU_pSuite suite = CU_initialize_registry() == CUE_SUCCESS ? CU_add_suite("all", 0, 0) : NULL;
    bool all_passed = suite && count > 0;
    printf("1..%zu\n", count);
    for (size_t i = 0; suite && i < count; i++) {
        /* CUnit's own status only tells whether the test could be run. */
        const bool passed =
            CU_run_test(suite, CU_add_test(suite, tests[i].name, tests[i].run)) == CUE_SUCCESS &&
            CU_get_number_of_failure_records() == 0 && CU_get_number_of_asserts() > 0;
        printf("%s %zu - %s\n", passed ? "ok" : "not ok", i + 1, tests[i].name);
        fflush(stdout);
        all_passed = all_passed && passed;
    }
    CU_cleanup_registry();
    return all_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
