/* Sources whose bytes arrive in pieces of every size. */
#include <config.h>

#include "io/source.h"
#include "support/check.h"
#include "support/random.h"

#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    span bytes;
    size_t piece;
} sender;

static void *send_pieces(void *argument)
{
    const sender *self = argument;
    for (size_t done = 0; done < self->bytes.size; done += self->piece)
        send(self->descriptor, self->bytes.data + done,
             smaller(self->piece, self->bytes.size - done), MSG_NOSIGNAL);
    close(self->descriptor);
    return NULL;
}

/* Each read of this kind of socket gives one piece, whatever the timing. The problem's text, if
 * there is one, takes the place of what was read. */
static buffer read_in_pieces(span bytes, size_t piece, size_t most)
{
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    CHECK(dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    close(ends[0]);
    sender from = {ends[1], bytes, piece};
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, send_pieces, &from) == 0);
    source input;
    problem why = {0};
    buffer text = {0};
    CHECK(source_open(&input, "-", "pieces", &why));
    while (!input.at_end && source_read(&input, &text, most, &why))
        continue;
    source_close(&input);
    shutdown(STDIN_FILENO, SHUT_RDWR);
    pthread_join(thread, NULL);
    if (problem_is_set(&why)) {
        text.size = 0;
        buffer_add(&text, buffer_span(&why.text));
    }
    problem_free(&why);
    return text;
}

static void check_in_all_pieces(span bytes, const char *wanted)
{
    for (size_t piece = 1; piece <= bytes.size; piece++) {
        buffer text = read_in_pieces(bytes, piece, 1000);
        CHECK_TEXT(buffer_span(&text), wanted);
        buffer_free(&text);
    }
}

/* U+00E9, U+20AC and U+1F600, as the Unicode standard encodes them. */
static void utf16_is_joined_across_reads(void)
{
    static const char wanted[] = "z\n\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80";
    check_in_all_pieces(SPAN("\xff\xfez\0\n\0\xe9\0\xac\x20\x3d\xd8\0\xde"), wanted);
    check_in_all_pieces(SPAN("\xfe\xff\0z\0\n\0\xe9\x20\xac\xd8\x3d\xde\0"), wanted);
}

static void damaged_utf16_is_refused_at_its_place(void)
{
    static const char wanted[] = "the UTF-16 text is damaged or cut off at byte 4; save it again";
    check_in_all_pieces(SPAN("\xff\xfez\0\0\xdcz\0"), wanted);
    check_in_all_pieces(SPAN("\xff\xfez\0\0\xd8z\0"), wanted);
    check_in_all_pieces(SPAN("\xff\xfez\0\0\xd8"), wanted);
    check_in_all_pieces(SPAN("\xff\xfez\0z"), wanted);
}

#ifdef HAVE_ISAL
/* Made with zlib. The header has every optional part: extra, name, comment and checksum. */
#define GZIP_MEMBER                                                                                \
    "\x1f\x8b\x08\x1e\x00\x00\x00\x00\x00\x03\x06\x00\x42\x43\x02\x00\x7a\x7a\x74\x2e"             \
    "\x63\x73\x76\x00\x6e\x6f\x74\x65\x00\xce\x06\x2b\x2c\x4d\x4c\xc9\x4e\xad\xe4\x32"             \
    "\x32\x34\xe6\x02\x00\x07\xe2\x42\x2d\x0c\x00\x00\x00"

static void gzip_headers_are_joined_across_reads(void)
{
    check_in_all_pieces(SPAN(GZIP_MEMBER GZIP_MEMBER), "quadkey\n213\nquadkey\n213\n");
}
#define GZIP_TESTS , TEST(gzip_headers_are_joined_across_reads)
#else
#define GZIP_TESTS
#endif

#if defined HAVE_ISAL || defined HAVE_ZSTD
static void check_round_trip(const codec *format, random_state *random)
{
    buffer text = {0}, packed = {0};
    buffer_add(&text, SPAN("a header\n"));
    format->pack(buffer_span(&text), &packed);
    for (unsigned member = 0; member < 4; member++) {
        const size_t start = text.size, size = random_below(random, 1U << random_below(random, 18));
        const unsigned kinds_of_byte = 1U << random_below(random, 9);
        for (size_t i = 0; i < size; i++)
            buffer_add_byte(&text, (char)(~random_below(random, kinds_of_byte) & 0xff));
        format->pack(span_from(buffer_span(&text), start), &packed);
    }
    buffer got = read_in_pieces(buffer_span(&packed), 1 + random_below(random, TAR_BLOCK_SIZE),
                                1 + random_below(random, 1U << random_below(random, 18)));
    CHECK_CASE(span_equals(buffer_span(&got), buffer_span(&text)), "%s", format->name);
    buffer_free(&got);
    buffer_free(&packed);
    buffer_free(&text);
}

static void members_unpack_to_their_text_in_any_pieces(void)
{
    const codec *const formats[] = {&gzip_codec, &zstd_codec};
    random_state random = 1;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        problem why = {0};
        CHECK(!formats[i]->library || codec_load(formats[i], "testing", NOWHERE, &why));
        for (unsigned round = 0; formats[i]->library && round < 200; round++)
            check_round_trip(formats[i], &random);
    }
}
#define CODEC_TESTS , TEST(members_unpack_to_their_text_in_any_pieces)
#else
#define CODEC_TESTS
#endif

RUN_TESTS(TEST(utf16_is_joined_across_reads),
          TEST(damaged_utf16_is_refused_at_its_place) GZIP_TESTS CODEC_TESTS)
