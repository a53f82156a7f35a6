/* The library's offsets from integers, indexes as decimals, and statuses as text. */
#include "support/check.h"
#include "support/random.h"
#include "support/reference.h"

static qb_status read_decimal(const char *digits, qb_index *index)
{
    return qb_index_from_decimal(digits, strlen(digits), index);
}

static void an_offset_has_the_integers_value(void)
{
    static const int64_t distances[] = {0, 1, -1, 341, INT64_MAX, -INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(distances); i++)
        CHECK(signed_offset(qb_offset_from_int64(distances[i])) == distances[i]);
    CHECK(!qb_offset_from_int64(0).negative);
}

static void check_decimal(uint128 value)
{
    const reference_text wanted = reference_decimal(value);
    char digits[QB_DECIMAL_SIZE];
    qb_index read;
    CHECK_EQUAL(qb_index_to_decimal(index_of(value), digits), strlen(wanted.text));
    CHECK_TEXT(span_of(digits), wanted.text);
    CHECK_OK(read_decimal(wanted.text, &read));
    CHECK_EQUAL(index_value(read), value);
}

static void decimals_agree_with_the_reference(void)
{
    random_state state = 1;
    for (uint128 power = 1; power <= UINT128_MAX / 10; power *= 10) {
        check_decimal(power - 1);
        check_decimal(power * 10);
    }
    for (unsigned i = 0; i < 5000; i++) {
        const uint128 high = random_word(&state);
        check_decimal((high << 64 | random_word(&state)) >> i % 128);
    }
    check_decimal(UINT128_MAX);
}

static void only_the_given_length_is_read(void)
{
    qb_index index;
    CHECK_OK(qb_index_from_decimal("0011,3", 4, &index));
    CHECK_EQUAL(index_value(index), 11);
}

static void a_refused_decimal_leaves_the_index_alone(void)
{
    static const char *const malformed[] = {"", "-1", "+1", " 1", "1 ", "1.0", "1e3", "0x1", "1:"};
    qb_index index = {7, 7};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        CHECK_EQUAL(read_decimal(malformed[i], &index), QB_MALFORMED);
    CHECK_EQUAL(read_decimal("340282366920938463463374607431768211456", &index), QB_OUT_OF_RANGE);
    CHECK_EQUAL(read_decimal("3402823669209384634633746074317682114560", &index), QB_OUT_OF_RANGE);
    CHECK(index.high == 7 && index.low == 7);
}

static void each_status_has_a_text_of_its_own(void)
{
    for (unsigned a = QB_OK; a <= QB_MALFORMED + 1; a++)
        for (unsigned b = QB_OK; b < a; b++)
            CHECK(strcmp(qb_status_text((qb_status)a), qb_status_text((qb_status)b)) != 0);
    CHECK(strstr(qb_status_text(QB_OFF_GRID), "grid"));
}

RUN_TESTS(TEST(an_offset_has_the_integers_value), TEST(decimals_agree_with_the_reference),
          TEST(only_the_given_length_is_read), TEST(a_refused_decimal_leaves_the_index_alone),
          TEST(each_status_has_a_text_of_its_own))
