/* When a cover takes a cell. */
#ifndef REGION_RULE_H
#define REGION_RULE_H

typedef enum {
    RULE_OVERLAP, /* a polygon meets its interior, or it owns a point of a line or a point */
    RULE_CENTER,  /* its centre is in or on a polygon */
    RULE_INSIDE,  /* its bounds lie within one polygon */
    RULE_EXACT,   /* it is itself one of a region's cells; no cover takes this rule */
} cover_rule;

/* Of those that a cover takes. */
enum { RULE_COUNT = RULE_INSIDE + 1 };

#endif
