/* Calls every function that 1.1.0 added to the header. The client of 1.0.0 calls the rest. */
#include <quadbatch.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void show_decimal(const char *text)
{
    char digits[QB_DECIMAL_SIZE];
    qb_index index = {0, 0};
    const qb_status status = qb_index_from_decimal(text, strlen(text), &index);
    printf("'%s': status %d\n", text, (int)status);
    if (status != QB_OK)
        return;
    const size_t length = qb_index_to_decimal(index, digits);
    printf("  high %" PRIu64 ", low %" PRIu64 ", %zu digits: %s\n", index.high, index.low, length,
           digits);
}

static void show_move(int64_t dx, int64_t dy)
{
    char digits[QB_DIGITS_SIZE];
    qb_cell cell;
    qb_status status = qb_cell_from_quadrant("341", 3, &cell);
    if (status == QB_OK)
        status = qb_cell_move(cell, qb_offset_from_int64(dx), qb_offset_from_int64(dy), &cell);
    if (status == QB_OK)
        status = qb_cell_to_quadrant(cell, digits);
    printf("341 by %" PRId64 ", %" PRId64 ": status %d, %s\n", dx, dy, (int)status,
           status == QB_OK ? digits : "no cell");
}

int main(void)
{
    printf("limit %d\n", QB_DECIMAL_SIZE);
    for (int status = QB_OK; status <= QB_MALFORMED; status++)
        printf("status %d has words: %d\n", status, qb_status_text((qb_status)status)[0] != '\0');
    show_move(2, 1);
    show_move(-1, -1);
    show_move(INT64_MIN, 0);
    show_decimal("51");
    show_decimal("340282366920938463463374607431768211455");
    show_decimal("340282366920938463463374607431768211456");
    show_decimal("-1");
    return 0;
}
