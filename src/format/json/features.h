/* What a GeoJSON record holds. */
#ifndef FORMAT_READERS_JSON_FEATURES_H
#define FORMAT_READERS_JSON_FEATURES_H

#include "format/json_members.h"

/* A geometry alone is a feature with no properties. What is absent or null is empty, or NULL. */
typedef struct {
    span geometry, properties;
    const json_member *id;
} feature_parts;

bool is_geometry_type(span type);

/* Takes a well-formed record and its members. The problem has no location. */
bool feature_take_apart(span record, const json_members *members, feature_parts *parts,
                        problem *why);

#endif
