#include "io/source.h"

#include "core/bits.h"
#include "io/path.h"
#include "text/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIGNATURE_SIZE = 8, PIPE_SIZE = 1 << 20 };

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

/* A question mark stands for any byte. */
static const struct {
    const char *bytes;
    size_t size;
    const char *complaint;
} foreign_formats[] = {
    {SIGNATURE("\x1f\x8b"), "gzip data; pipe it in: gzip -dc FILE | quadbatch ..."},
    {SIGNATURE("\x28\xb5\x2f\xfd"), "zstd data; pipe it in: zstd -dc FILE | quadbatch ..."},
    {SIGNATURE("\xfd\x37zXZ"), "xz data; pipe it in: xz -dc FILE | quadbatch ..."},
    {SIGNATURE("BZh?1AY&"), "bzip2 data; pipe it in: bzip2 -dc FILE | quadbatch ..."},
    {SIGNATURE("PK\x03\x04"), "a zip archive or an xlsx workbook; save the sheet as CSV, or pipe "
                              "a zipped CSV in: unzip -p FILE | quadbatch ..."},
    {SIGNATURE("\xd0\xcf\x11\xe0"), "an xls workbook; save the sheet as CSV"},
    {SIGNATURE("PAR1\x15"),
     "a Parquet file; pipe it in as CSV: duckdb -csv -c \"FROM 'FILE'\" | quadbatch ..."},
    {SIGNATURE("\xff\xfe\0\0"), "UTF-32 text; save it as UTF-8"},
    {SIGNATURE("\0\0\xfe\xff"), "UTF-32 text; save it as UTF-8"},
};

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
    self->descriptor = path_is_standard(path) ? STDIN_FILENO : open(path, O_RDONLY);
    struct stat status;
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0 ||
        (!S_ISREG(status.st_mode) && pipe(self->wake) != 0)) {
        cannot_read(self, why);
        source_close(self);
        return false;
    }
    if (S_ISREG(status.st_mode))
        self->size = (uint64_t)status.st_size;
#ifdef F_SETPIPE_SZ
    /* A larger pipe gives larger chunks. If it is refused, the run is only slower. */
    if (S_ISFIFO(status.st_mode))
        fcntl(self->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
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

static bool read_bytes(source *self, buffer *into, size_t most, bool *ended, problem *why)
{
    char *room = buffer_reserve(into, most);
    ssize_t count;
    do
        count = wait_for_input(self) ? read(self->descriptor, room, most) : -1;
    while (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (count < 0)
        return cannot_read(self, why);
    into->size += (size_t)count;
    self->bytes_read += (uint64_t)count;
    *ended = count == 0;
    return true;
}

static bool has_signature(span text, span signature)
{
    for (size_t i = 0; i < signature.size; i++)
        if (i == text.size || (signature.data[i] != '?' && signature.data[i] != text.data[i]))
            return false;
    return true;
}

static bool detect_encoding(source *self, bool *ended, problem *why)
{
    buffer *start = &self->undecoded;
    while (!*ended && start->size < SIGNATURE_SIZE && !span_has(buffer_span(start), '\n'))
        if (!read_bytes(self, start, SIGNATURE_SIZE - start->size, ended, why))
            return false;
    const span text = buffer_span(start);
    const location file = {self->name, 0};
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
        if (has_signature(text, (span){foreign_formats[i].bytes, foreign_formats[i].size}))
            return fail(why, file, "this is %s", foreign_formats[i].complaint);
    self->is_begun = true;
    if (span_starts_with(text, SPAN("\xff\xfe")) || span_starts_with(text, SPAN("\xfe\xff"))) {
        self->utf16 = iconv_open("UTF-8", "UTF-16");
        self->is_utf16 = (intptr_t)self->utf16 != -1;
        return self->is_utf16 ||
               fail(why, file, "cannot convert UTF-16: %s; save it as UTF-8", strerror(errno));
    }
    if (span_starts_with(text, SPAN("\xef\xbb\xbf")))
        buffer_drop(start, 3);
    else if (text.size >= 2 && (text.data[0] == '\0' || text.data[1] == '\0'))
        return fail(why, file, "this is binary, or UTF-16 without a BOM; save it as UTF-8 text");
    return true;
}

/* Keeps a character that is cut off for the next call. */
static bool decode_utf16(source *self, buffer *into, bool ended, problem *why)
{
    size_t left = self->undecoded.size, room = left / 2 * 3;
    char *from = self->undecoded.data, *to = buffer_reserve(into, room);
    const bool is_whole = iconv(self->utf16, &from, &left, &to, &room) != (size_t)-1;
    const bool is_damaged = !is_whole && (ended || errno != EINVAL);
    buffer_set_end(into, to);
    buffer_drop(&self->undecoded, self->undecoded.size - left);
    return !is_damaged || fail(why, (location){self->name, 0},
                               "the UTF-16 text is damaged or cut off at byte %s; save it again",
                               grouped(self->bytes_read - left).text);
}

bool source_read(source *self, buffer *into, size_t most, problem *why)
{
    const size_t start = into->size;
    bool ended = self->at_end;
    if (!self->is_begun && !detect_encoding(self, &ended, why))
        return false;
    const bool is_utf16 = self->is_utf16;
    for (;;) {
        if (!is_utf16) {
            buffer_add(into, buffer_span(&self->undecoded));
            self->undecoded.size = 0;
        } else if (!decode_utf16(self, into, ended, why)) {
            return false;
        }
        if (into->size > start || ended)
            break;
        /* Two bytes of UTF-16 make at most three of UTF-8. */
        if (!(is_utf16 ? read_bytes(self, &self->undecoded, larger(most / 3 * 2, 2), &ended, why)
                       : read_bytes(self, into, most, &ended, why)))
            return false;
    }
    self->at_end = into->size == start;
    return true;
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
    if (self->is_utf16)
        iconv_close(self->utf16);
    buffer_free(&self->undecoded);
}
