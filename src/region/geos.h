/* GEOS, loaded at first use. Include this only under HAVE_GEOS.
 *
 * A file names the functions that it calls, and opens a session for each thread:
 *
 *     #define FUNCTIONS(F) F(GEOSUnaryUnion_r) F(GEOSGeom_destroy_r)
 *     GEOS_LIBRARY(geos, FUNCTIONS);
 *     geos_open(&session, &geos_library, "dissolve", why) ... geos.GEOSUnaryUnion_r(...) */
#ifndef REGION_GEOS_H
#define REGION_GEOS_H

#include "io/shared_library.h"
#include "region/shape.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#define GEOS_LIBRARY(name, FUNCTIONS)                                                              \
    SHARED_LIBRARY(name, FUNCTIONS, "libgeos_c.so.1", "libgeos-c1v5")

/* A zeroed session is closed. An open one must not move. */
typedef struct {
    GEOSContextHandle_t context;
    phrase error; /* the last that GEOS reported */
} geos_session;

/* Also loads the caller's functions. Does nothing more if the session is open. */
bool geos_open(geos_session *self, shared_library *functions, const char *purpose, problem *why);
void geos_close(geos_session *self);

/* Adds the rings of a collection that has only polygons, with their coordinates unchanged. */
void geos_add_polygons(const geos_session *self, const GEOSGeometry *collection, shape *out);

#endif
