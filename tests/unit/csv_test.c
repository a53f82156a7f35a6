/* The plain CSV reader and writer, which define the dialect. */
#include "format/csv/csv.h"
#include "support/check.h"
#include "support/random.h"
#include "support/twins.h"

static void check_read(const char *text, csv_status status, const char *fields)
{
    csv_record record = {0};
    buffer joined = {0};
    CHECK_EQUAL(csv_read(span_of(text), ',', &record), status);
    for (size_t i = 0; i < record.count; i++)
        buffer_printf(&joined, "[%.*s]", (int)csv_field(&record, i).size,
                      csv_field(&record, i).data);
    CHECK_TEXT(buffer_span(&joined), fields);
    buffer_free(&joined);
    csv_record_free(&record);
}

static void quoted_fields_hold_anything(void)
{
    check_read("a,\"b,\"\"c\"\"\r\nd\",,\"\"\nnext\n", CSV_OK, "[a][b,\"c\"\r\nd][][]");
}

static void a_quote_opens_a_field_only_at_its_start(void)
{
    check_read("5\",6\", \"x\r", CSV_OK, "[5\"][6\"][ \"x]");
}

static void check_padding(const char *text, char delimiter, const char *wanted)
{
    buffer records = {0};
    buffer_add(&records, span_of(text));
    csv_drop_padding(&records, delimiter, &kernel_portable);
    CHECK_TEXT(buffer_span(&records), wanted);
    buffer_free(&records);
}

static void padding_is_dropped_outside_quotes(void)
{
    check_padding("a,  \"b, \"\" c\", d\n \"e\",5 \"\n", ',', "a,\"b, \"\" c\", d\n\"e\",5 \"\n");
    check_padding("  a   \"b  c\" \"\"  \r\n \nd \n", ' ', "a \"b  c\" \"\"\r\n\nd\n");
}

static void padded_text_is_cut_and_read_as_the_plain_reader_does(void)
{
    static const char *const pieces[] = {"a", "\"", "\"a\"", " ", " ", ",", "\n", "\r\n"};
    random_state random = 31;
    buffer text = {0};
    for (unsigned round = 0; round < 20000; round++) {
        text.size = 0;
        for (uint64_t i = random_below(&random, 16); i > 0; i--)
            buffer_add(&text, span_of(RANDOM_PICK(&random, pieces)));
        const char *difference = compare_csv_readers(buffer_span(&text), round % 2 ? ',' : ' ');
        CHECK_CASE(!difference, "in %s: %s", quoted(buffer_span(&text)).text, difference);
    }
    buffer_free(&text);
}

static void broken_quotes_are_told_apart(void)
{
    check_read("a,\"b\n", CSV_OPEN_QUOTE, "[a]");
    check_read("a,\"b\"c\n", CSV_TEXT_AFTER_QUOTE, "[a][b]");
    check_read("a,b", CSV_NO_LINE_END, "[a][b]");
}

static void fields_are_quoted_and_escaped_only_where_needed(void)
{
    const char *const fields[] = {"a,b", "a;b", "5\"", "x\ny", "=1+1", "-5", "-1e3", "@a", "\tb"};
    buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        csv_add_field(&out, span_of(fields[i]), ';', true);
    csv_add_field(&out, SPAN("=2"), ';', false);
    csv_end_record(&out);
    CHECK_TEXT(buffer_span(&out), "a,b;\"a;b\";\"5\"\"\";\"x\ny\";'=1+1;-5;-1e3;'@a;'\tb;=2\n");
    buffer_free(&out);
}

RUN_TESTS(TEST(quoted_fields_hold_anything), TEST(a_quote_opens_a_field_only_at_its_start),
          TEST(padding_is_dropped_outside_quotes),
          TEST(padded_text_is_cut_and_read_as_the_plain_reader_does),
          TEST(broken_quotes_are_told_apart), TEST(fields_are_quoted_and_escaped_only_where_needed))
