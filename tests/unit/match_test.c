/* How a result is compared with an expect or a baseline. */
#include "check/match.h"
#include "support/check.h"

static bool matches(const char *wanted, const char *got, bool has_degrees)
{
    span rest = span_of(wanted);
    return match_start(&rest, span_of(got), ',', has_degrees) && match_is_over(rest);
}

static void columns_match_word_by_word(void)
{
    CHECK(matches(" 3  6 3 ", "3,6,3", false));
    CHECK(!matches("3 6", "3,6,3", false));
    CHECK(!matches("3 6 3 1", "3,6,3", false));
    CHECK(!matches("3 6 31", "3,6,3", false));
}

static void keys_match_as_text_even_beside_degrees(void)
{
    CHECK(!matches("123", "0123", false));
    CHECK(!matches("123 -22.5", "0123,-22.5", true));
    CHECK(!matches("5204894531845095424 -22.5", "5204894531845095423,-22.5", true));
}

static void degrees_match_within_a_trillionth(void)
{
    CHECK(matches("-22.5 -74.0195433115027", "-22.5,-74.01954331150226", true));
    CHECK(!matches("-22.5 -74.019543311504", "-22.5,-74.01954331150226", true));
}

RUN_TESTS(TEST(columns_match_word_by_word), TEST(keys_match_as_text_even_beside_degrees),
          TEST(degrees_match_within_a_trillionth))
