/* The fast ways to write a row, against their plain twins. */
#include "support/check.h"
#include "support/memory_run.h"
#include "support/random.h"
#include "text/problem.h"

static void run_text(span text, const char *job_file, buffer *transcript)
{
    transcript->size = 0;
    run_in_memory(text, &(memory_run_options){kernel_find("auto"), job_file, true}, transcript);
}

static void add_query(buffer *text, random_state *random)
{
    static const char *const places[] = {"quadrant: 341",
                                         "quadkey: ''",
                                         "tile: 2/3/1",
                                         "quadrant: 301",
                                         "depth: 2, row: 3, col: 1",
                                         "lon: -22.5, lat: 7, depth: 9"};
    static const char *const asks[] = {"op: move, dx: 2, dy: 1",
                                       "op: move, dx: -9",
                                       "op: zorder",
                                       "op: parent",
                                       "op: children",
                                       "to: [tile, quadkey]",
                                       "to: wkt",
                                       "to: [quadkey, quadrant]",
                                       "op: move, dx: 99, to: point"};
    static const char *const labels[] = {"",
                                         "",
                                         "",
                                         ", id: a",
                                         ", id: 'a,b'",
                                         ", id: '=a'",
                                         ", id: '-1'",
                                         ", id: 'a\"b'",
                                         ", id: ''",
                                         ", expect: 424",
                                         ", expect: -1",
                                         ", expect: error"};
    const char *place = RANDOM_PICK(random, places), *ask = RANDOM_PICK(random, asks);
    buffer_printf(text, "- {%s, %s%s}\n", place, ask, RANDOM_PICK(random, labels));
}

/* Naming the columns turns write_plain_row off, and changes nothing else. */
static void a_reports_plain_rows_match_those_written_a_field_at_a_time(void)
{
    static const char *const names[] = {"", "name: n", "name: '+n'", "name: 'n,m'"};
    static const char *const keeps[] = {"", "keep: [id, op, input, result, status, message]"};
    buffer text = {0}, transcripts[COUNT_OF(keeps)] = {{0}};
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        for (size_t way = 0; way < COUNT_OF(keeps); way++) {
            random_state random = 31 + name;
            text.size = 0;
            buffer_printf(&text, "%s\n%s\nqueries:\n", names[name], keeps[way]);
            for (unsigned i = 0; i < 2000; i++)
                add_query(&text, &random);
            run_text(buffer_span(&text), NULL, &transcripts[way]);
        }
        CHECK(span_contains(buffer_span(transcripts),
                            SPAN(",move,quadrant=341 dx=2 dy=1,424,ok,\n")));
        CHECK_CASE(span_equals(buffer_span(&transcripts[0]), buffer_span(&transcripts[1])),
                   "with '%s'", names[name]);
    }
    buffer_free(&text);
    buffer_free(&transcripts[0]);
    buffer_free(&transcripts[1]);
}

/* A delimiter that a result might hold turns join_rows off. No text here has a ; or a ~. */
static void a_tables_joined_rows_match_those_written_a_field_at_a_time(void)
{
    static const char *const jobs[] = {"op: move, dx: 1, status: true, to: [grid, point]",
                                       "op: children, keep: [note]",
                                       "op: neighbors, keep: [], status: true, to: [tile, offset]",
                                       "escape_formulas: true, to: wkt"};
    static const char *const cells[] = {"341", "1", "", "NA", "301", "\"22\"", "4,surplus"};
    static const char *const notes[] = {"a",        "",     "\"a,b\"", "\"a\"\"b\"",
                                        "5\" nail", "=1+1", "\"a\nb\""};
    random_state random = 35;
    buffer text = {0}, joined = {0}, plain = {0};
    buffer_add(&text, SPAN("note,quadrant\n"));
    for (unsigned i = 0; i < 2000; i++) {
        const char *note = RANDOM_PICK(&random, notes);
        buffer_printf(&text, "%s,%s\n", note, RANDOM_PICK(&random, cells));
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        run_text(buffer_span(&text),
                 phrase_of("{input: '-', output_delimiter: ';', %s}", jobs[i]).text, &joined);
        run_text(buffer_span(&text),
                 phrase_of("{input: '-', output_delimiter: '~', %s}", jobs[i]).text, &plain);
        for (size_t at = 0; at < plain.size; at++)
            plain.data[at] = (char)(plain.data[at] == '~' ? ';' : plain.data[at]);
        CHECK(span_count_line_ends(buffer_span(&joined)) > 1900);
        CHECK_CASE(span_equals(buffer_span(&joined), buffer_span(&plain)), "with %s", jobs[i]);
    }
    buffer_free(&text);
    buffer_free(&joined);
    buffer_free(&plain);
}

/* A status turns add_plain_rows off, and is then taken out again. */
static void json_rows_match_those_written_a_field_at_a_time(void)
{
    static const char *const jobs[] = {"format: jsonl, op: move, dx: 1, to: [grid, point, quadkey]",
                                       "format: json, op: parent, keep: [note], to_depth: 0",
                                       "format: jsonl, op: zorder, keep: []"};
    static const char *const cells[] = {"341", "1", "22", "4", "", "NA"};
    static const char *const notes[] = {"a", "b c", "12", "", "\"a\"\"b\"", "\"a\nb\"", "\xc3\xa9"};
    random_state random = 36;
    buffer text = {0}, fast = {0}, plain = {0}, stripped = {0};
    buffer_add(&text, SPAN("note,quadrant\n"));
    for (unsigned i = 0; i < 2000; i++) {
        const char *note = RANDOM_PICK(&random, notes);
        buffer_printf(&text, "%s,%s\n", note, RANDOM_PICK(&random, cells));
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        run_text(buffer_span(&text), phrase_of("{input: '-', %s}", jobs[i]).text, &fast);
        run_text(buffer_span(&text), phrase_of("{input: '-', status: true, %s}", jobs[i]).text,
                 &plain);
        stripped.size = 0;
        const char *at = buffer_string(&plain);
        for (const char *status; (status = strstr(at, ",\"status\":")); at = strchr(status, '}'))
            buffer_add(&stripped, span_between(at, status));
        buffer_add(&stripped, span_of(at));
        CHECK(span_count_line_ends(buffer_span(&fast)) > 1900);
        CHECK_CASE(span_equals(buffer_span(&fast), buffer_span(&stripped)), "with %s", jobs[i]);
    }
    buffer_free(&text);
    buffer_free(&fast);
    buffer_free(&plain);
    buffer_free(&stripped);
}

RUN_TESTS(TEST(json_rows_match_those_written_a_field_at_a_time),
          TEST(a_reports_plain_rows_match_those_written_a_field_at_a_time),
          TEST(a_tables_joined_rows_match_those_written_a_field_at_a_time))
