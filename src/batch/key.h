/* The keys of a query: their names, types, ranges and defaults. */
#ifndef BATCH_KEY_H
#define BATCH_KEY_H

#include "text/parse.h"
#include "text/problem.h"

#include <assert.h>

/* A notation's keys are read, listed and taken by position in this order. */
typedef enum {
    KEY_DEPTH,
    KEY_QUADRANT,
    KEY_ROW,
    KEY_COL,
    KEY_ZORDER,
    KEY_QUADKEY,
    KEY_TILE,
    KEY_TMS,
    KEY_HILBERT,
    KEY_PMTILES,
    KEY_QUADBIN,
    KEY_Z,
    KEY_X,
    KEY_Y,
    KEY_ZOOM_LEVEL,
    KEY_TILE_COLUMN,
    KEY_TILE_ROW,
    KEY_LON,
    KEY_LAT,
    KEY_COORDS,
    /* The columns that `axes` names are bound to coords and to the keys up to this one. Those have
     * no summary, and no user can name them. */
    KEY_LAST_COORD = KEY_COORDS + QB_MAX_AXES - 1,
    KEY_SHAPE,
    KEY_WEST,
    KEY_SOUTH,
    KEY_EAST,
    KEY_NORTH,
    KEY_ROW_MIN,
    KEY_COL_MIN,
    KEY_ROW_MAX,
    KEY_COL_MAX,
    KEY_DX,
    KEY_DY,
    KEY_TARGET,
    KEY_WRAP,
    KEY_PAD,
    KEY_TO_DEPTH,
    KEY_RADIUS,
    KEY_INCLUDE_SELF,
    KEY_RULE,
    KEY_SNAP,
    KEY_CENTROID,
    KEY_INVERT,
    KEY_COMPACT,
    KEY_AXES,
    KEY_SIGNED,
    KEY_MAX_RANGES,
    KEY_MAX_CELLS,
    KEY_TO,
    KEY_OP,
    KEY_ID,
    KEY_EXPECT,
    KEY_COUNT,
    NO_KEY = KEY_COUNT
} key;

typedef uint64_t key_set;

#define KEY_BIT(key) (UINT64_C(1) << (key))

/* The keys that hold a cell or a box, depth aside. */
#define PLACE_KEYS (KEY_BIT(KEY_DX) - KEY_BIT(KEY_QUADRANT))

#define MORE_COORDS_KEYS (KEY_BIT(KEY_LAST_COORD + 1) - KEY_BIT(KEY_COORDS + 1))

/* The keys whose values are computed with. The others shape or label a query. */
#define VALUE_KEYS (KEY_BIT(KEY_TO) - 1)

static_assert(KEY_COUNT < 64, "a key_set needs a bit for each key, and one for NO_KEY");
static_assert(KEY_DEPTH == 0 && KEY_QUADRANT == 1 && KEY_DX == KEY_COL_MAX + 1,
              "PLACE_KEYS must be all the keys between depth and dx");
static_assert(KEY_OP == KEY_TO + 1 && KEY_ID == KEY_TO + 2 && KEY_EXPECT == KEY_TO + 3 &&
                  KEY_COUNT == KEY_TO + 4,
              "to, op, id and expect must be the last keys");

static inline bool has_key(key_set keys, key which)
{
    return keys >> which & 1;
}

static inline key first_key(key_set keys)
{
    return (key)__builtin_ctzll(keys);
}

/* For `for (key k; take_key(&keys, &k);)`. */
static inline bool take_key(key_set *keys, key *taken)
{
    if (*keys == 0)
        return false;
    *taken = first_key(*keys);
    *keys &= *keys - 1;
    return true;
}

typedef enum {
    TYPE_TEXT,    /* left for a notation or a plan to read */
    TYPE_INTEGER, /* a sign and 64 bits; whatever uses it checks the range */
    TYPE_BOUNDED, /* from `least` to `most` */
    TYPE_INDEX,   /* a sign and 128 bits */
    TYPE_DEGREES,
    TYPE_BOOLEAN,
    TYPE_CHOICE, /* one of `choices`, and its value is its place among them */
} key_type;

typedef struct {
    const char *name;
    key_type type;
    bool takes_range;       /* A-B, in an operation that has it among its ranged_keys */
    bool is_list;           /* kept as one text, with commas */
    const char *value_name; /* for help; NULL for a boolean */
    const char *summary;
    const char *fallback;
    uint64_t least, most;
    const char *const *choices; /* ends with NULL */
} key_info;

typedef struct {
    const char *name;
    key key;
} key_spelling;

extern const key_info key_table[KEY_COUNT];

/* The other names of keys, ending with a NULL name. */
extern const key_spelling key_spellings[];

/* Ignores case. NO_KEY if there is none. */
key key_find(span name);

void key_offer_all(suggestion *to);

/* What to write for x, y or z without the other two, as it could then mean several things; or NULL.
 */
const char *key_advice_for_axis(span name);

/* "a, b, c" */
phrase key_list(key_set keys);

/* A bbox is no key, but gives these four at once. */
enum { BBOX_EDGES = KEY_NORTH + 1 - KEY_WEST };
#define BBOX_KEYS (KEY_BIT(KEY_NORTH + 1) - KEY_BIT(KEY_WEST))
#define BBOX_BESIDE_EDGES "bbox stands for west, south, east and north; give it or them, not both"

/* Takes W,S,E,N apart. It may stand in brackets. False if it has more or fewer parts. */
bool bbox_split(span text, span edges[BBOX_EDGES]);
phrase bbox_complaint(span text);

/* Values, as written, for some of the keys. */
typedef struct {
    key_set given;
    span text[KEY_COUNT];
} key_texts;

static inline void key_texts_set(key_texts *self, key which, span text)
{
    self->given |= KEY_BIT(which);
    self->text[which] = text;
}

typedef struct {
    uint64_t low, high; /* a magnitude, or 1 for true */
    double degrees;
    bool negative;
    bool is_range; /* from `high` up to `low`, so that `low` is the deepest either way */
} key_value;

/* The spellings that depend on where a value comes from. */
typedef struct {
    bool decimal_comma, dot_groups;
    char decimal_mark; /* the job's, or 0. Degrees may have either, whatever it is */
} number_rules;

parse_status key_parse(key which, span text, number_rules rules, key_value *value);

/* Why key_parse refused, and what to write instead. */
phrase key_complaint(key which, span text, parse_status status);

#endif
