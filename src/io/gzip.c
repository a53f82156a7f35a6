/* gzip (RFC 1952), by ISA-L. */
#include <config.h>

#include "io/codec.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

static bool may_start(span bytes)
{
    return memcmp(bytes.data, "\x1f\x8b", smaller(bytes.size, 2)) == 0;
}

#ifdef HAVE_ISAL

#include <isa-l/igzip_lib.h>

// clang-format off
#define ISAL_FUNCTIONS(F) \
    F(isal_inflate_init) F(isal_gzip_header_init) F(isal_read_gzip_header) F(isal_inflate) \
    F(isal_deflate_init) F(isal_deflate)
// clang-format on
SHARED_LIBRARY(isal, ISAL_FUNCTIONS, "libisal.so.2", "libisal2");

typedef struct {
    enum { BEFORE_MEMBER, IN_HEADER, IN_BODY } place;
    struct isal_gzip_header header;
    struct inflate_state state;
} gzip_unpacker;

static void *unpacker_new(void)
{
    return allocate(1, sizeof(gzip_unpacker));
}

/* isal_inflate can read a header too, but it loses its place in one that comes in pieces. */
static int inflate_member(gzip_unpacker *self)
{
    if (self->place == IN_HEADER) {
        const int result = isal.isal_read_gzip_header(&self->state, &self->header);
        if (result != ISAL_DECOMP_OK)
            return result;
        self->place = IN_BODY;
        self->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    }
    return isal.isal_inflate(&self->state);
}

static unpack_status unpack(void *unpacker, span *packed, buffer *into, size_t most)
{
    gzip_unpacker *self = unpacker;
    struct inflate_state *state = &self->state;
    if (self->place == BEFORE_MEMBER) {
        isal.isal_inflate_init(state);
        self->header = (struct isal_gzip_header){0};
        isal.isal_gzip_header_init(&self->header);
        self->place = IN_HEADER;
    }
    const uint32_t given = (uint32_t)smaller(packed->size, UINT32_MAX);
    state->next_in = (uint8_t *)packed->data;
    state->avail_in = given;
    state->avail_out = (uint32_t)smaller(most, MAX_MEMBER_TEXT);
    state->next_out = (uint8_t *)buffer_reserve(into, state->avail_out);
    if (inflate_member(self) < 0)
        return UNPACK_DAMAGED;
    *packed = span_from(*packed, given - state->avail_in);
    buffer_set_end(into, (const char *)state->next_out);
    if (state->block_state != ISAL_BLOCK_FINISH)
        return UNPACK_IN_MEMBER;
    self->place = BEFORE_MEMBER;
    return UNPACK_MEMBER_DONE;
}

/* Level 1 fits its codes to the text, which suits digits, and is nearly as fast as level 0. */
typedef struct {
    struct isal_zstream stream;
    uint8_t level_memory[ISAL_DEF_LVL1_DEFAULT];
} gzip_packer;

static void pack(span text, buffer *into)
{
    enum { LEAST_ROOM = 1 << 10 };
    gzip_packer *self = reallocate(NULL, 1, sizeof *self);
    struct isal_zstream *stream = &self->stream;
    isal.isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = self->level_memory;
    stream->level_buf_size = sizeof self->level_memory;
    stream->gzip_flag = IGZIP_GZIP;
    stream->end_of_stream = true;
    stream->next_in = (uint8_t *)text.data;
    stream->avail_in = (uint32_t)text.size;
    while (stream->internal_state.state != ZSTATE_END) {
        stream->avail_out = (uint32_t)(text.size / 2 + LEAST_ROOM);
        stream->next_out = (uint8_t *)buffer_reserve(into, stream->avail_out);
        /* It fails only for a wrong level or flush, and those are fixed above. */
        if (isal.isal_deflate(stream) != COMP_OK)
            abort();
        buffer_set_end(into, (const char *)stream->next_out);
    }
    free(self);
}

#endif

const codec gzip_codec = {
    .name = "gzip",
    .suffix = ".gz",
    .library_package = "libisal-dev",
    .may_start = may_start,
#ifdef HAVE_ISAL
    .library = &isal_library,
    .unpacker_new = unpacker_new,
    .unpack = unpack,
    .unpacker_free = free,
    .pack = pack,
#endif
};
