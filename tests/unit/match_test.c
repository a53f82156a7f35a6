/* How a result is compared with an expect or a baseline. */
#include "check/match.h"
#include "support/check.h"

static bool matches(const char *written, const char *given, column_type type)
{
    span rest = span_of(written);
    return match_next_column(&rest, span_of(given), type) && match_is_over(rest);
}

/* As a report has it. */
static bool result_matches(const char *written, const char *given, uint64_t digit_words)
{
    return match_result(span_of(written), span_of(given), digit_words);
}

static void columns_match_word_by_word(void)
{
    CHECK(result_matches(" 3  6 3 ", "3 6 3", 0));
    CHECK(!result_matches("3 6", "3 6 3", 0));
    CHECK(!result_matches("3 6 3 1", "3 6 3", 0));
    CHECK(!result_matches("3 6 31", "3 6 3", 0));
}

static void keys_match_as_text_even_beside_degrees(void)
{
    CHECK(!matches("123", "0123", COLUMN_DIGITS));
    CHECK(!matches("424.0", "424", COLUMN_DIGITS));
    CHECK(!result_matches("123 -22.5", "0123 -22.5", 1));
    CHECK(!result_matches("5204894531845095424 -22.5", "5204894531845095423 -22.5", 0));
}

static void degrees_match_within_a_trillionth(void)
{
    CHECK(result_matches("-22.5 -74.0195433115027", "-22.5 -74.01954331150226", 0));
    CHECK(!result_matches("-22.5 -74.019543311504", "-22.5 -74.01954331150226", 0));
    CHECK(matches("-74.0195433115027", "-74.01954331150226", COLUMN_DEGREES));
    CHECK(matches("POINT (1.0000000000001 2)", "POINT(1 2)", COLUMN_WKT));
    CHECK(!matches("POINT (1.00000000001 2)", "POINT(1 2)", COLUMN_WKT));
}

static void whole_numbers_match_exactly_in_any_spelling(void)
{
    CHECK(matches("11.0", "11", COLUMN_INDEX));
    CHECK(matches("1e+05", "100000", COLUMN_INDEX));
    CHECK(matches("-1.00", "-1", COLUMN_NUMBER));
    CHECK(!matches("-11", "11", COLUMN_INDEX));
    CHECK(!matches("11.5", "11", COLUMN_INDEX));
    CHECK(!matches("9007199254740992.0", "9007199254740993", COLUMN_INDEX));
    CHECK(!matches("9.00719925474099e+15", "9007199254740990", COLUMN_INDEX));
    CHECK(result_matches("0231 45.0", "0231 45", 1));
    CHECK(!result_matches("231 45", "0231 45", 1));
}

static void a_leading_zero_in_a_users_column_counts(void)
{
    CHECK(match_field(SPAN("2.0"), SPAN("2"), COLUMN_TEXT));
    CHECK(!match_field(SPAN("2134"), SPAN("02134"), COLUMN_TEXT));
    CHECK(!match_field(SPAN("a "), SPAN("a"), COLUMN_TEXT));
}

RUN_TESTS(TEST(columns_match_word_by_word), TEST(keys_match_as_text_even_beside_degrees),
          TEST(degrees_match_within_a_trillionth),
          TEST(whole_numbers_match_exactly_in_any_spelling),
          TEST(a_leading_zero_in_a_users_column_counts))
