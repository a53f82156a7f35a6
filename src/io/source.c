/* Bytes pass through three stages, each of which pulls from the one before:
 *
 *     read_bytes      the descriptor
 *     read_unpacked   a codec, if the first bytes are those of gzip or zstd
 *     source_read     iconv, if the first unpacked bytes are the BOM of UTF-16
 *
 * A stage with nothing to do lets the one before write straight into the caller's buffer. No stage
 * waits for input while it has something to give, so rows from a slow pipe are answered at once. */
#include "io/source.h"

#include "core/bits.h"
#include "io/path.h"
#include "text/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIGNATURE(bytes)                                                                           \
    {                                                                                              \
        bytes, sizeof(bytes) - 1                                                                   \
    }

/* Files that are not text, known by their first bytes so that a message can say what to do. A
 * question mark stands for any byte. The first row that matches counts. */
static const struct {
    size_t offset;
    span signature;
    const char *complaint;
} formats[] = {
    {0, SIGNATURE("\xfd\x37zXZ"), "xz data; pipe it in: xz -dc FILE | quadbatch ..."},
    {0, SIGNATURE("BZh?1AY&"), "bzip2 data; pipe it in: bzip2 -dc FILE | quadbatch ..."},
    {0, SIGNATURE("PK\x03\x04"),
     "a zip archive or an xlsx workbook; save the sheet as CSV, or pipe "
     "a zipped CSV in: unzip -p FILE | quadbatch ..."},
    {0, SIGNATURE("\xd0\xcf\x11\xe0"), "an xls workbook; save the sheet as CSV"},
    {0, SIGNATURE("PAR1\x15"),
     "a Parquet file; pipe it in as CSV: duckdb -csv -c \"FROM 'FILE'\" | quadbatch ..."},
    {0, SIGNATURE("\0\0\x27\x0a"),
     "a Shapefile; pipe it in: ogr2ogr -f GeoJSONSeq -t_srs EPSG:4326 /vsistdout/ FILE | "
     "quadbatch ..."},
    {0, SIGNATURE("SQLite format 3\0"),
     "an SQLite database; pipe in a query's rows (sqlite3 -csv -header) or, for a GeoPackage, "
     "its features (ogr2ogr -f GeoJSONSeq)"},
    {0, SIGNATURE("<\?xml "),
     "XML; for GPX or KML, pipe in a layer: ogr2ogr -f GeoJSONSeq /vsistdout/ FILE LAYER | "
     "quadbatch ..."},
    {256, SIGNATURE("\0ustar"),
     "a tar archive; pipe one of its files in: tar -xOf FILE NAME | quadbatch ..."},
    {0, SIGNATURE("\xff\xfe\0\0"), "UTF-32 text; save it as UTF-8"},
    {0, SIGNATURE("\0\0\xfe\xff"), "UTF-32 text; save it as UTF-8"},
    {0, SIGNATURE("\0?"), "binary, or UTF-16 without a BOM; save it as UTF-8 text"},
    {0, SIGNATURE("?\0"), "binary, or UTF-16 without a BOM; save it as UTF-8 text"},
};

static bool has_signature(span text, size_t offset, span signature)
{
    if (text.size < offset + signature.size)
        return false;
    for (size_t i = 0; i < signature.size; i++)
        if (signature.data[i] != '?' && signature.data[i] != text.data[offset + i])
            return false;
    return true;
}

/* What follows "this is" in the message, or NULL if the file may be text. */
static const char *foreign_format_complaint(span start)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_signature(start, formats[i].offset, formats[i].signature))
            return formats[i].complaint;
    return NULL;
}

enum { PIPE_SIZE = 1 << 20, PACKED_READ_SIZE = 256 << 10 };

const char *source_name(const char *path)
{
    return path_is_standard(path) ? "standard input" : path;
}

static bool cannot_read(const source *self, problem *why)
{
    const char *advice = errno == ENOENT || errno == EISDIR ? "check the path" : "check the file";
    return fail(why, (location){self->name, 0}, "cannot read: %s; %s", strerror(errno), advice);
}

bool source_open(source *self, const char *path, const char *name, problem *why)
{
    *self = (source){.name = name, .wake = {-1, -1}};
    self->descriptor = path_is_standard(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0 ||
        (!S_ISREG(status.st_mode) && pipe2(self->wake, O_CLOEXEC) != 0)) {
        cannot_read(self, why);
        source_close(self);
        return false;
    }
    if (S_ISREG(status.st_mode))
        self->size = (uint64_t)status.st_size;
    /* A larger pipe gives larger chunks. If it is refused, the run is only slower. */
    if (S_ISFIFO(status.st_mode))
        fcntl(self->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    return true;
}

static bool wait_for_input(const source *self)
{
    struct pollfd waits[] = {{.fd = self->descriptor, .events = POLLIN},
                             {.fd = self->wake[0], .events = POLLIN}};
    if (self->wake[0] < 0)
        return true;
    if (poll(waits, COUNT_OF(waits), -1) < 0)
        return false;
    errno = ECANCELED;
    return waits[1].revents == 0;
}

/* Appends at least one byte, unless the input has ended. The end is remembered, because a terminal
 * would wait for more if it were read again. */
static bool read_bytes(source *self, buffer *into, size_t most, problem *why)
{
    if (self->has_no_more_bytes)
        return true;
    char *room = buffer_reserve(into, most);
    ssize_t count;
    do
        count = wait_for_input(self) ? read(self->descriptor, room, most) : -1;
    while (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (count < 0)
        return cannot_read(self, why);
    into->size += (size_t)count;
    self->bytes_read += (uint64_t)count;
    self->has_no_more_bytes = count == 0;
    return true;
}

static bool cannot_unpack(const source *self, unpack_status status, problem *why)
{
    const location file = {self->name, 0};
    const char *name = self->codec->name;
    if (status == UNPACK_WINDOW_TOO_LARGE)
        return fail(why, file,
                    "the %s data needs more than 128 MiB to unpack; pipe it in: %s -dc --long=31 "
                    "FILE | quadbatch ...",
                    name, name);
    if (status == UNPACK_NEEDS_DICTIONARY)
        return fail(why, file,
                    "the %s data needs a dictionary; pipe it in: %s -dc -D DICTIONARY FILE | "
                    "quadbatch ...",
                    name, name);
    return fail(why, file, "the %s data is damaged; fetch or make the file again", name);
}

/* Unpacks what has been read, until that runs out or `into` has the size `full`. */
static bool unpack_members(source *self, buffer *into, size_t full, problem *why)
{
    while (into->size < full && (self->is_in_member || self->packed_rest.size > 0)) {
        if (!self->is_in_member && !self->codec->may_start(self->packed_rest))
            return fail(why, (location){self->name, 0},
                        "the %s data ends after %s, and something else follows; fetch or make the "
                        "file again",
                        self->codec->name,
                        counted(self->bytes_read - self->packed_rest.size, "byte").text);
        const unpack_status status =
            self->codec->unpack(self->unpacker, &self->packed_rest, into, full - into->size);
        self->is_in_member = status == UNPACK_IN_MEMBER;
        if (!self->is_in_member && status != UNPACK_MEMBER_DONE)
            return cannot_unpack(self, status, why);
        if (self->is_in_member && self->packed_rest.size == 0)
            break;
    }
    return true;
}

/* Appends at least one byte, unless the input has ended. */
static bool read_unpacked(source *self, buffer *into, size_t most, problem *why)
{
    if (!self->codec)
        return read_bytes(self, into, most, why);
    for (const size_t start = into->size;;) {
        if (!unpack_members(self, into, start + most, why))
            return false;
        if (into->size > start)
            return true;
        if (self->has_no_more_bytes)
            return !self->is_in_member ||
                   fail(why, (location){self->name, 0},
                        "the %s data is cut short after %s; fetch or make the file again",
                        self->codec->name, counted(self->bytes_read, "byte").text);
        self->packed.size = 0;
        if (!read_bytes(self, &self->packed, PACKED_READ_SIZE, why))
            return false;
        self->packed_rest = buffer_span(&self->packed);
    }
}

/* Reads enough to tell what the file is. A first line may be shorter, and is not held up. */
static bool read_signature(source *self, problem *why)
{
    buffer *start = &self->undecoded;
    size_t before;
    do {
        before = start->size;
        if (!read_unpacked(self, start, TAR_BLOCK_SIZE, why))
            return false;
    } while (start->size > before && start->size < SIGNATURE_SIZE &&
             !span_has(buffer_span(start), '\n'));
    return true;
}

static bool detect_compression(source *self, problem *why)
{
    const location file = {self->name, 0};
    if (!read_signature(self, why))
        return false;
    const codec *found = codec_for_content(buffer_span(&self->undecoded));
    if (!found)
        return true;
    if (!codec_load(found, "reading", file, why))
        return false;
    self->codec = found;
    self->unpacker = found->unpacker_new();
    self->packed = self->undecoded;
    self->packed_rest = buffer_span(&self->packed);
    self->undecoded = (buffer){0};
    if (!read_signature(self, why))
        return false;
    return !codec_for_content(buffer_span(&self->undecoded)) ||
           fail(why, file, "this is compressed twice; pipe it in: %s -dc FILE | quadbatch ...",
                found->name);
}

static bool detect_encoding(source *self, problem *why)
{
    const location file = {self->name, 0};
    const span start = buffer_span(&self->undecoded);
    const char *complaint = foreign_format_complaint(start);
    if (complaint)
        return fail(why, file, "this is %s%s", self->codec ? "compressed, and inside is " : "",
                    complaint);
    if (span_starts_with(start, SPAN("\xef\xbb\xbf"))) {
        buffer_drop(&self->undecoded, 3);
    } else if (span_starts_with(start, SPAN("\xff\xfe")) ||
               span_starts_with(start, SPAN("\xfe\xff"))) {
        self->utf16 = iconv_open("UTF-8", "UTF-16");
        self->is_utf16 = (intptr_t)self->utf16 != -1;
        if (!self->is_utf16)
            return fail(why, file, "cannot convert UTF-16: %s; save it as UTF-8", strerror(errno));
    }
    return true;
}

static bool cannot_decode(const source *self, problem *why)
{
    return fail(why, (location){self->name, 0},
                "the UTF-16 text is damaged or cut off at byte %s; save it again",
                grouped(self->bytes_decoded).text);
}

/* Empties `undecoded`, but for a character that is cut off. */
static bool decode(source *self, buffer *into, problem *why)
{
    buffer *text = &self->undecoded;
    if (!self->is_utf16) {
        buffer_add(into, buffer_span(text));
        text->size = 0;
        return true;
    }
    /* Two bytes of UTF-16 make at most three of UTF-8. */
    size_t left = text->size, room = left / 2 * 3;
    char *from = text->data, *to = buffer_reserve(into, room);
    const bool ok = iconv(self->utf16, &from, &left, &to, &room) != (size_t)-1 || errno == EINVAL;
    buffer_set_end(into, to);
    self->bytes_decoded += text->size - left;
    buffer_drop(text, text->size - left);
    return ok || cannot_decode(self, why);
}

bool source_read(source *self, buffer *into, size_t most, problem *why)
{
    if (self->at_end)
        return true;
    if (!self->has_detected_format) {
        self->has_detected_format = true;
        if (!detect_compression(self, why) || !detect_encoding(self, why))
            return false;
    }
    const size_t start = into->size;
    buffer *next = self->is_utf16 ? &self->undecoded : into;
    const size_t step = self->is_utf16 ? larger(most / 3 * 2, 2) : most;
    while (decode(self, into, why)) {
        if (into->size > start)
            return true;
        const size_t before = next->size;
        if (!read_unpacked(self, next, step, why))
            return false;
        if (next->size == before) {
            self->at_end = self->undecoded.size == 0;
            return self->at_end || cannot_decode(self, why);
        }
    }
    return false;
}

void source_cancel(const source *self)
{
    while (self->wake[1] >= 0 && write(self->wake[1], "", 1) < 0 && errno == EINTR)
        continue;
}

void source_close(source *self)
{
    if (self->descriptor > STDIN_FILENO)
        close(self->descriptor);
    if (self->wake[0] >= 0) {
        close(self->wake[0]);
        close(self->wake[1]);
    }
    if (self->codec)
        self->codec->unpacker_free(self->unpacker);
    buffer_free(&self->packed);
    if (self->is_utf16)
        iconv_close(self->utf16);
    buffer_free(&self->undecoded);
}
