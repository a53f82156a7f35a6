#include <config.h>

#include "region/shape.h"

#ifdef HAVE_GEOS
#include "region/geos.h"

#include "text/memory.h"

// clang-format off
#define FUNCTIONS(F)                                                                               \
    F(GEOS_init_r) F(GEOS_finish_r) F(GEOSContext_setErrorMessageHandler_r)                        \
    F(GEOSGetNumGeometries_r) F(GEOSGetGeometryN_r) F(GEOSGetExteriorRing_r)                       \
    F(GEOSGetNumInteriorRings_r) F(GEOSGetInteriorRingN_r) F(GEOSGeom_getCoordSeq_r)               \
    F(GEOSCoordSeq_getSize_r) F(GEOSCoordSeq_getXY_r)
// clang-format on
GEOS_LIBRARY(geos, FUNCTIONS);

static void keep_error(const char *message, void *session)
{
    if (strstr(message, "bad_alloc"))
        memory_exhausted();
    ((geos_session *)session)->error = phrase_of("%s", message);
}

bool geos_open(geos_session *self, shared_library *functions, const char *purpose, problem *why)
{
    if (!shared_library_load(&geos_library, purpose, NOWHERE, why) ||
        !shared_library_load(functions, purpose, NOWHERE, why))
        return false;
    if (!self->context) {
        self->context = geos.GEOS_init_r();
        geos.GEOSContext_setErrorMessageHandler_r(self->context, keep_error, self);
    }
    return true;
}

void geos_close(geos_session *self)
{
    if (self->context)
        geos.GEOS_finish_r(self->context);
    self->context = NULL;
}

/* Returns false if the path is empty. */
static bool add_path(GEOSContextHandle_t context, const GEOSGeometry *path, path_kind kind,
                     shape *out)
{
    const GEOSCoordSequence *points = geos.GEOSGeom_getCoordSeq_r(context, path);
    unsigned count = 0;
    geos.GEOSCoordSeq_getSize_r(context, points, &count);
    if (count > 0)
        shape_add_path(out, kind);
    for (unsigned i = 0; i < count; i++) {
        double lon, lat;
        geos.GEOSCoordSeq_getXY_r(context, points, i, &lon, &lat);
        shape_add_point(out, lon, lat);
    }
    return count > 0;
}

static void add_polygon(GEOSContextHandle_t context, const GEOSGeometry *polygon, shape *out)
{
    if (!add_path(context, geos.GEOSGetExteriorRing_r(context, polygon), PATH_FIRST_RING, out))
        return;
    for (int i = 0, count = geos.GEOSGetNumInteriorRings_r(context, polygon); i < count; i++)
        add_path(context, geos.GEOSGetInteriorRingN_r(context, polygon, i), PATH_OTHER_RING, out);
}

void geos_add_polygons(const geos_session *self, const GEOSGeometry *collection, shape *out)
{
    for (int i = 0, count = geos.GEOSGetNumGeometries_r(self->context, collection); i < count; i++)
        add_polygon(self->context, geos.GEOSGetGeometryN_r(self->context, collection, i), out);
}
#endif
