/* CUnit assertions that show their values, and a main that reports in TAP. A test ends at its first
 * failure, and fails if it asserts nothing. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "core/bits.h"
#include "text/memory.h"
#include "text/span.h"

typedef struct {
    const char *name;
    void (*run)(void);
} test_case;

int run_tests(const test_case *tests, size_t count);

#define TEST(function) ((test_case){#function, function})
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const test_case tests[] = {__VA_ARGS__};                                                   \
        return run_tests(tests, COUNT_OF(tests));                                                  \
    }

typedef struct {
    const char *text, *file;
    unsigned line;
} check_site;

#define HERE(expression) ((check_site){#expression, __FILE__, __LINE__})

void check_passed(void);
_Noreturn void check_failed(check_site site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void check_equal(check_site site, uint128 got, uint128 wanted);
void check_same_double(check_site site, double got, double wanted);
void check_text(check_site site, span got, span wanted);
void check_cell(check_site site, qb_cell got, qb_cell wanted);

/* The rest of the arguments describe the case, and are only evaluated if it fails. */
#define CHECK_CASE(condition, ...)                                                                 \
    ((condition) ? check_passed() : check_failed(HERE(condition), __VA_ARGS__))
#define CHECK(condition) CHECK_CASE(condition, "is false")
#define CHECK_EQUAL(got, wanted) check_equal(HERE(got), (uint128)(got), (uint128)(wanted))
#define CHECK_DOUBLE(got, wanted) check_same_double(HERE(got), got, wanted)
#define CHECK_TEXT(got, wanted) check_text(HERE(got), got, span_of(wanted))
#define CHECK_CELL(got, wanted) check_cell(HERE(got), got, wanted)
#define CHECK_OK(call) CHECK_EQUAL(call, QB_OK)

/* A path in the source tree, valid until the next call. */
const char *source_path(const char *relative);

#endif
