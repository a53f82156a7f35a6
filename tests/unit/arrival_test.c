/* The same bytes give the same output, messages and status, however they arrive. */
#include "support/check.h"
#include "support/memory_run.h"
#include "support/random.h"
#include "text/problem.h"

#include <errno.h>
#include <unistd.h>

static struct {
    enum { WHOLE, BYTE_BY_BYTE, WITH_PAUSES } how;
    random_state random;
    size_t reads;
} arrival;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names
ssize_t __wrap_read(int descriptor, void *into, size_t most);
ssize_t __real_read(int descriptor, void *into, size_t most);

/* To a reader, a pause is a short read, or one that finds nothing ready. */
ssize_t __wrap_read(int descriptor, void *into, size_t most)
{
    arrival.reads++;
    if (arrival.how == WITH_PAUSES && random_below(&arrival.random, 3) == 0) {
        errno = EAGAIN;
        return -1;
    }
    const size_t piece = arrival.how == WHOLE          ? most
                         : arrival.how == BYTE_BY_BYTE ? 1
                                                       : 1 + random_below(&arrival.random, 30);
    return __real_read(descriptor, into, smaller(most, piece));
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

typedef struct {
    const char *keys;
    const char *header, *other_header;
    const char *rows[6];
} table_kind;

static const table_kind kinds[] = {
    {"depth: 5",
     "id,lon,lat",
     "id,lat,lon",
     {"1,10,50", "2,-7.5,3", "#3,11,51", "4,NA,NA", "\"1\",5,10,50", "\"a\nb\",1,2"}},
    {"depth: 5, columns: {lon: 2, lat: 3}",
     "n,a,b",
     "0,1,2",
     {"a,10,50", "b,-7.5,3", "#c,11,51", "d,,", "e,200,95", "f,1,2,g"}},
    {"to: quadkey",
     "tile,n",
     "n,tile",
     {"3/3/6,1", "12/2100/1360,57", "12/25/2024", "NA,2", "3/9/9,3", "1/0/0,tile"}},
    {"op: count", "quadkey", "name,quadkey", {"0", "1", "2", "NA", "9", "a,3"}},
    {"header: false, from: xyz, to: quadkey",
     "z,x,y",
     "x,y,z",
     {"3,3,6", "3,3,6,a", "3,1,1,b", "270,171,9", "3,3", "NA,NA,NA"}},
    {"op: cover, depth: 3",
     "POINT",
     "wkt",
     {"POINT (1 2)", "LINESTRING (1 2, 3 4)", "POINT\n(5 6)", "(1 2)", "POINT (1",
      "POINT (1 2),a"}},
    {"to: quadkey",
     "[3,6,3]",
     "[title]",
     {"[1,1,1]", "[0,0,0]", "{\"tile\":\"3/3/6\"}", "tile", "3/3/6", "[1,"}},
    {"op: move, quadrant: 341",
     "id,dx,dy",
     "dy,dx",
     {"1,2,1", "2,0,0", "3,x,1", ",,", "4,1", "5,,1"}},
};

static void add_line(buffer *text, const char *line, const char *delimiter, const char *end)
{
    for (; *line; line++)
        buffer_add(text, *line == ',' ? span_of(delimiter) : (span){line, 1});
    buffer_add(text, span_of(end));
}

static void make_table(buffer *text, const table_kind *kind, random_state *random)
{
    static const char *const delimiters[] = {",", ",", ";", "\t", "|", " ", "   ", ", "};
    static const char *const ends[] = {"\n", "\n", "\r\n", "\r"};
    static const char *const odd_lines[] = {
        "",         ",,",    "Survey 2024,,", "# id,lon,lat", "12/25/2024", "Cities, by hand",
        "\"open,1", "sep=;", "x,\"a,b\",1",   " 7 ",          "Tile"};
    const char *delimiter = RANDOM_PICK(random, delimiters), *end = RANDOM_PICK(random, ends);
    text->size = 0;
    const uint64_t count = 1 + random_below(random, random_below(random, 4) ? 6 : 30);
    const uint64_t header_at = random_below(random, 2) ? 0 : random_below(random, 6);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t dice = random_below(random, 24);
        add_line(text,
                 i == header_at     ? kind->header
                 : dice == 0        ? kind->other_header
                 : dice < 8 - i % 8 ? RANDOM_PICK(random, odd_lines)
                 : dice < 16        ? kind->rows[dice % 3]
                                    : RANDOM_PICK(random, kind->rows),
                 delimiter, end);
    }
    text->size -= text->size > 0 && random_below(random, 5) == 0;
}

static void odd_tables_are_read_alike_whole_byte_by_byte_and_with_pauses(void)
{
    enum { ROUNDS = 2000 };
    random_state random = 32;
    buffer text = {0};
    size_t finished = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        const table_kind *kind = &kinds[round % COUNT_OF(kinds)];
        const phrase job = phrase_of("{input: '-', %s}", kind->keys);
        make_table(&text, kind, &random);
        buffer got[WITH_PAUSES + 1] = {0};
        for (arrival.how = WHOLE; arrival.how <= WITH_PAUSES; arrival.how++) {
            arrival.random = round + 1;
            arrival.reads = 0;
            run_in_memory(buffer_span(&text),
                          &(memory_run_options){&kernel_portable, job.text, false},
                          &got[arrival.how]);
            CHECK(arrival.how != BYTE_BY_BYTE || arrival.reads > strlen(job.text));
            CHECK_CASE(span_equals(buffer_span(&got[arrival.how]), buffer_span(&got[WHOLE])),
                       "%s on\n%s\ngives whole:\n%s\nand in pieces:\n%s", job.text,
                       buffer_string(&text), buffer_string(&got[WHOLE]),
                       buffer_string(&got[arrival.how]));
        }
        finished += !span_contains(buffer_span(&got[WHOLE]), SPAN("not done"));
        for (size_t i = 0; i < COUNT_OF(got); i++)
            buffer_free(&got[i]);
    }
    /* Both answers and refusals must be well tried. */
    CHECK(finished > ROUNDS / 3 && finished < ROUNDS - ROUNDS / 10);
    buffer_free(&text);
}

RUN_TESTS(TEST(odd_tables_are_read_alike_whole_byte_by_byte_and_with_pauses))
