/* The strict parsers and the printers, against glibc. */
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"
#include "text/parse.h"
#include "text/print.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void whole_numbers_are_read_in_each_accepted_spelling(void)
{
    const struct {
        const char *text, *value;
    } cases[] = {
        {" +5 ", "5"},
        {"\xe2\x88\x92"
         "5",
         "-5"},
        {"5.0", "5"},
        {"1e+05", "100000"},
        {"1.5E1", "15"},
        {"-0", "0"},
        {"007", "7"},
        {"0x2D", "45"},
        {"-0X1e", "-30"},
        {"0xFFFFFFFFFFFFFFFF", "18446744073709551615"},
        {"1.000", "1"},
        {"2500e-2", "25"},
        {"0e999999999999", "0"},
        {"999999999999999.0", "999999999999999"},
        {"-18446744073709551615", "-18446744073709551615"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        qb_offset value;
        CHECK_EQUAL(parse_integer(span_of(cases[i].text), false, &value), PARSE_OK);
        CHECK_TEXT(span_of(reference_signed(signed_offset(value)).text), cases[i].value);
    }
}

static void doubtful_whole_numbers_are_refused_with_their_cause(void)
{
    const struct {
        const char *text;
        parse_status status;
    } cases[] = {
        {"", PARSE_MALFORMED},
        {"-", PARSE_MALFORMED},
        {"0x", PARSE_MALFORMED},
        {"0x1G", PARSE_MALFORMED},
        {"0x1.0", PARSE_MALFORMED},
        {"0x10000000000000000", PARSE_TOO_LARGE},
        {"0x100000000000000000000000000000001", PARSE_TOO_LARGE},
        {"nan", PARSE_MALFORMED},
        {"inf", PARSE_MALFORMED},
        {"1e", PARSE_MALFORMED},
        {"--1", PARSE_MALFORMED},
        {"1,000", PARSE_GROUPED},
        {"1 000", PARSE_GROUPED},
        {"1\302\240000", PARSE_GROUPED},
        {"1.000", PARSE_GROUPED},
        {"1.5", PARSE_FRACTION},
        {"1e15", PARSE_ROUNDED},
        {"1e99", PARSE_TOO_LARGE},
        {"18446744073709551616", PARSE_TOO_LARGE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        qb_offset value;
        CHECK_CASE(parse_integer(span_of(cases[i].text), true, &value) == cases[i].status, "for %s",
                   cases[i].text);
    }
}

static void indexes_take_128_bits_and_no_exponent(void)
{
    uint128 value;
    bool negative;
    span digits;
    CHECK_EQUAL(parse_index(SPAN("999999999999999.0"), false, &value, &negative), PARSE_OK);
    CHECK_EQUAL(parse_index(SPAN("1000000000000000.0"), false, &value, &negative), PARSE_ROUNDED);
    CHECK_EQUAL(parse_cell_digits(SPAN("123012301230123.0"), &digits), PARSE_OK);
    CHECK_EQUAL(parse_cell_digits(SPAN("1230123012301230.0"), &digits), PARSE_ROUNDED);
    CHECK_EQUAL(
        parse_index(SPAN("340282366920938463463374607431768211455"), false, &value, &negative),
        PARSE_OK);
    CHECK_EQUAL(value, UINT128_MAX);
    CHECK_EQUAL(
        parse_index(SPAN("340282366920938463463374607431768211456"), false, &value, &negative),
        PARSE_TOO_LARGE);
    CHECK_EQUAL(parse_index(SPAN("1e2"), false, &value, &negative), PARSE_ROUNDED);
    CHECK_EQUAL(parse_cell_digits(SPAN("1.20203E+11"), &digits), PARSE_ROUNDED);
    CHECK_EQUAL(parse_cell_digits(SPAN(" 0123.0 "), &digits), PARSE_OK);
    CHECK_TEXT(digits, "0123");
}

static void degrees_are_rounded_as_strtod_rounds_them(void)
{
    random_state random = 8;
    for (unsigned i = 0; i < 100000; i++) {
        char text[128];
        /* Midway between two doubles, where rounding is hardest. */
        const double near =
            ldexp(random_between(&random, -200, 200), -(int)random_size(&random, 4));
        const long double midway = ((long double)near + nextafter(near, 999)) / 2;
        snprintf(text, sizeof text, i % 8 == 0 ? "%.*Le" : "%.*Lf", (int)(i % 61), midway);
        double value;
        CHECK_EQUAL(parse_real(span_of(text), false, &value), PARSE_OK);
        CHECK_DOUBLE(value, strtod(text, NULL));
    }
}

static void a_decimal_comma_is_read_only_where_it_is_allowed(void)
{
    double value;
    CHECK_EQUAL(parse_real(SPAN("-122,3321"), true, &value), PARSE_OK);
    CHECK_DOUBLE(value, -122.3321);
    CHECK_EQUAL(parse_real(SPAN("-122,3321"), false, &value), PARSE_GROUPED);
    CHECK_EQUAL(parse_real(SPAN("1.222,5"), true, &value) == PARSE_OK, false);
    CHECK_EQUAL(parse_real(SPAN("1e999"), false, &value), PARSE_TOO_LARGE);
}

static void a_known_decimal_mark_lets_the_other_part_thousands(void)
{
    static const char *const good[][2] = {{"1,250", "1250"},
                                          {"-12,000,500.25", "-12000500.25"},
                                          {" 1.250 ", "1.250"},
                                          {"=\"999,000\"", "999000"}};
    static const char *const bad[] = {"1,25",   "1,2500", "0,250",   ",250",     "1234,567",
                                      "1,250,", "1,,250", "1.5,250", "1,25,000", "1e1,000"};
    char room[RESPELT_SIZE];
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        span text = span_of(good[i][0]);
        CHECK_EQUAL(parse_respell(&text, '.', room), PARSE_OK);
        CHECK_TEXT(text, good[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        span text = span_of(bad[i]);
        CHECK_CASE(parse_respell(&text, '.', room) == PARSE_OTHER_MARK, "for %s", bad[i]);
    }
}

static void integers_are_printed_as_the_reference_prints_them(void)
{
    random_state random = 9;
    wide power = 1;
    for (unsigned i = 0; i < 20000; i++) {
        char text[INDEX_WIDTH + 8];
        const wide any = (wide)random_word(&random) << 64 | random_word(&random);
        const wide value = i < 78 ? power - i % 2 : any >> i % 128;
        power *= i % 2 == 1 ? 10 : 1;
        CHECK_TEXT(span_between(text, print_index(text, value)), reference_decimal(value).text);
    }
}

static void check_degrees(double value)
{
    char text[DEGREES_WIDTH + 8];
    CHECK_TEXT(span_between(text, print_degrees(text, value)), reference_degrees(value).text);
}

static void degrees_are_printed_in_the_fewest_digits_that_read_back(void)
{
    random_state random = 10;
    for (unsigned i = 0; i < 10000; i++) {
        /* Rows near the equator give the smallest values. */
        const double place = 0x1p32 + (double)signed_offset(random_offset(&random, 32));
        check_degrees(reference_latitude(place, 33));
        check_degrees(reference_longitude(place, 33));
        check_degrees(reference_longitude((double)random_bits(&random, i % 33), i % 33));
    }
}

/* Below a power of two the doubles are closer together. */
static void round_numbers_and_their_neighbours_are_printed_shortest(void)
{
    for (int power = -26; power <= 9; power++) {
        const double values[] = {ldexp(1, power), pow(10, floor(power / 4.0)),
                                 7 * pow(10, floor(power / 4.0))};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            check_degrees(values[i]);
            check_degrees(nextafter(values[i], 0));
            check_degrees(-nextafter(values[i], 999));
        }
    }
}

static void missing_values_are_spelt_as_other_tools_write_them(void)
{
    const char *const missing[] = {"",       " ",   "NA",  "N/A",  "NULL",
                                   " null ", "\\N", "nan", "None", "#N/A"};
    for (size_t i = 0; i < COUNT_OF(missing); i++)
        CHECK(is_missing_value(span_of(missing[i])));
    CHECK(!is_missing_value(SPAN("inf")) && !is_missing_value(SPAN("0")));
}

RUN_TESTS(TEST(whole_numbers_are_read_in_each_accepted_spelling),
          TEST(doubtful_whole_numbers_are_refused_with_their_cause),
          TEST(indexes_take_128_bits_and_no_exponent),
          TEST(degrees_are_rounded_as_strtod_rounds_them),
          TEST(a_decimal_comma_is_read_only_where_it_is_allowed),
          TEST(a_known_decimal_mark_lets_the_other_part_thousands),
          TEST(integers_are_printed_as_the_reference_prints_them),
          TEST(degrees_are_printed_in_the_fewest_digits_that_read_back),
          TEST(round_numbers_and_their_neighbours_are_printed_shortest),
          TEST(missing_values_are_spelt_as_other_tools_write_them))
