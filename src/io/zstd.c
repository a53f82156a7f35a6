/* Zstandard (RFC 8878), by libzstd. */
#include <config.h>

#include "io/codec.h"

#include "core/bits.h"
#include "text/memory.h"

/* A file may also start with a frame that is to be skipped, as those from pzstd do. */
static bool may_start(span bytes)
{
    const size_t size = smaller(bytes.size, 4);
    return memcmp(bytes.data, "\x28\xb5\x2f\xfd", size) == 0 ||
           ((bytes.data[0] & 0xf0) == 0x50 &&
            memcmp(bytes.data + 1, "\x2a\x4d\x18", size - 1) == 0);
}

#ifdef HAVE_ZSTD

#include <zstd.h>
#include <zstd_errors.h>

// clang-format off
#define ZSTD_FUNCTIONS(F) \
    F(ZSTD_getErrorCode) F(ZSTD_createDCtx) F(ZSTD_decompressStream) F(ZSTD_freeDCtx) \
    F(ZSTD_createCCtx) F(ZSTD_CCtx_setParameter) F(ZSTD_compressBound) F(ZSTD_compress2) \
    F(ZSTD_freeCCtx)
// clang-format on
SHARED_LIBRARY(zstd, ZSTD_FUNCTIONS, "libzstd.so.1", "libzstd1");

/* On tables of digits, level 1 packs more tightly than the usual 3, and faster. */
enum { LEVEL = 1 };

static void *unpacker_new(void)
{
    ZSTD_DCtx *context = zstd.ZSTD_createDCtx();
    if (!context)
        memory_exhausted();
    return context;
}

static unpack_status unpack(void *unpacker, span *packed, buffer *into, size_t most)
{
    ZSTD_inBuffer in = {packed->data, packed->size, 0};
    ZSTD_outBuffer out = {buffer_reserve(into, most), most, 0};
    const size_t result = zstd.ZSTD_decompressStream(unpacker, &out, &in);
    *packed = span_from(*packed, in.pos);
    into->size += out.pos;
    switch (zstd.ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return result == 0 ? UNPACK_MEMBER_DONE : UNPACK_IN_MEMBER;
    case ZSTD_error_memory_allocation:
        memory_exhausted();
    case ZSTD_error_frameParameter_windowTooLarge:
        return UNPACK_WINDOW_TOO_LARGE;
    case ZSTD_error_dictionary_wrong:
        return UNPACK_NEEDS_DICTIONARY;
    default:
        return UNPACK_DAMAGED;
    }
}

static void unpacker_free(void *unpacker)
{
    zstd.ZSTD_freeDCtx(unpacker);
}

static void pack(span text, buffer *into)
{
    ZSTD_CCtx *context = zstd.ZSTD_createCCtx();
    if (!context)
        memory_exhausted();
    zstd.ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    zstd.ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    const size_t room = zstd.ZSTD_compressBound(text.size);
    const size_t size =
        zstd.ZSTD_compress2(context, buffer_reserve(into, room), room, text.data, text.size);
    zstd.ZSTD_freeCCtx(context);
    /* With this much room, only an allocation can fail. */
    if (zstd.ZSTD_getErrorCode(size) != ZSTD_error_no_error)
        memory_exhausted();
    into->size += size;
}

#endif

const codec zstd_codec = {
    .name = "zstd",
    .suffix = ".zst",
    .library_package = "libzstd-dev",
    .may_start = may_start,
#ifdef HAVE_ZSTD
    .library = &zstd_library,
    .unpacker_new = unpacker_new,
    .unpack = unpack,
    .unpacker_free = unpacker_free,
    .pack = pack,
#endif
};
