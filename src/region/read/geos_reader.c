/* WKT and WKB, which GEOS reads. */
#include "region/read/forms.h"

#include "io/shared_library.h"

static const char purpose[] = "reading WKT or WKB";

#ifdef HAVE_GEOS
#include "region/geos.h"
#include "text/memory.h"

#include <stdlib.h>

// clang-format off
#define FUNCTIONS(F)                                                                               \
    F(GEOSWKTReader_create_r) F(GEOSWKTReader_read_r) F(GEOSWKTReader_destroy_r)                   \
    F(GEOSWKBReader_create_r) F(GEOSWKBReader_read_r) F(GEOSWKBReader_destroy_r)                   \
    F(GEOSGeom_destroy_r)
// clang-format on
GEOS_LIBRARY(geos, FUNCTIONS);

struct geos_reader {
    geos_session session;
    GEOSWKTReader *wkt;
    GEOSWKBReader *wkb;
    buffer prepared;
};

void geos_reader_free(struct geos_reader *reader)
{
    if (!reader)
        return;
    if (reader->session.context) {
        geos.GEOSWKTReader_destroy_r(reader->session.context, reader->wkt);
        geos.GEOSWKBReader_destroy_r(reader->session.context, reader->wkb);
    }
    geos_close(&reader->session);
    buffer_free(&reader->prepared);
    free(reader);
}

static bool open_reader(struct geos_reader *self, problem *why)
{
    if (self->session.context)
        return true;
    if (!geos_open(&self->session, &geos_library, purpose, why))
        return false;
    self->wkt = geos.GEOSWKTReader_create_r(self->session.context);
    self->wkb = geos.GEOSWKBReader_create_r(self->session.context);
    return true;
}

/* GEOS starts a message with the name of an exception. */
static shape_status refuse(const struct geos_reader *self, span text, bool is_binary, problem *why)
{
    const char *message = self->session.error.text, *colon = strstr(message, ": ");
    const char *cause = colon ? colon + 2 : message;
    const phrase printable = quoted((span){cause, strcspn(cause, "\n")});
    problem_set(why, NOWHERE, "the shape %s is not valid %s (%.*s); %s", quoted(text).text,
                is_binary ? "WKB" : "WKT", (int)strlen(printable.text) - 2, printable.text + 1,
                is_binary ? "export it again"
                          : "write it like POLYGON((4 45, 9 45, 9 49, 4 45)), longitude first");
    return SHAPE_BAD;
}

shape_status geos_read_shape(struct geos_reader **reader, span text, bool is_binary, shape *out,
                             problem *why)
{
    struct geos_reader *self = *reader ? *reader : (*reader = allocate(1, sizeof *self));
    buffer *prepared = &self->prepared;
    prepared->size = 0;
    if (!(is_binary ? wkb_prepare : wkt_prepare)(text, prepared, why))
        return SHAPE_BAD;
    if (!open_reader(self, why))
        return SHAPE_NO_LIBRARY;
    GEOSContextHandle_t context = self->session.context;
    GEOSGeometry *geometry =
        is_binary ? geos.GEOSWKBReader_read_r(context, self->wkb,
                                              (const unsigned char *)prepared->data, prepared->size)
                  : geos.GEOSWKTReader_read_r(context, self->wkt, buffer_string(prepared));
    if (!geometry)
        return refuse(self, text, is_binary, why);
    const bool is_added = geos_add_to_shape(&self->session, geometry, out) ||
                          fail(why, NOWHERE, "the shape has a curve; convert that to lines");
    geos.GEOSGeom_destroy_r(context, geometry);
    return is_added ? SHAPE_READ : SHAPE_BAD;
}

#else

void geos_reader_free(struct geos_reader *reader)
{
    (void)reader;
}

shape_status geos_read_shape(struct geos_reader **reader, span text, bool is_binary, shape *out,
                             problem *why)
{
    (void)reader, (void)out;
    buffer prepared = {0};
    const bool is_plausible = (is_binary ? wkb_prepare : wkt_prepare)(text, &prepared, why);
    buffer_free(&prepared);
    if (!is_plausible)
        return SHAPE_BAD;
    shared_library_refuse("libgeos-dev", purpose, NOWHERE, why);
    return SHAPE_NO_LIBRARY;
}

#endif
