/* What has become of a row. Each state is worse than those before it. */
#ifndef FORMAT_ROW_STATE_H
#define FORMAT_ROW_STATE_H

#include "text/span.h"

typedef enum {
    ROW_OK,
    ROW_OFF_GRID,
    ROW_OUTSIDE, /* the region */
    ROW_MISSING,
    ROW_REFUSED, /* as it expected to be */
    ROW_MISMATCH,
    ROW_ERROR,
    ROW_UNMET, /* an error in a row that expected a result */
    ROW_STATES
} row_state;

enum { STATUS_WIDTH = sizeof "off-grid" };

/* What a status column says. The text may be read past its end, as that of a buffer may. */
static inline span status_name(row_state state)
{
    static const struct {
        char text[32];
        size_t size;
    } names[ROW_STATES] = {
        [ROW_OK] = {"ok", 2},           [ROW_OFF_GRID] = {"off-grid", 8},
        [ROW_OUTSIDE] = {"outside", 7}, [ROW_MISSING] = {"missing", 7},
        [ROW_REFUSED] = {"ok", 2},      [ROW_MISMATCH] = {"mismatch", 8},
        [ROW_ERROR] = {"error", 5},     [ROW_UNMET] = {"error", 5},
    };
    return (span){names[state].text, names[state].size};
}

#endif
