#include "jobfile/json_lines.h"

#include "jobfile/key_advice.h"
#include "jobfile/query_parser.h"

enum { MAX_LINE_SIZE = MAX_SCALAR_SIZE };

static size_t size_with_line_end(span line, span text)
{
    const span rest = span_from(text, line.size);
    return line.size + (span_starts_with(rest, SPAN("\r\n")) ? 2 : rest.size > 0);
}

/* Blank, a comment, or the ... that may end a document. */
static bool has_no_query(span line)
{
    line = span_trim(line);
    return line.size == 0 || line.data[0] == '#' || span_equals(line, SPAN("..."));
}

static bool starts_document(span line)
{
    return span_starts_with(line, SPAN("---")) &&
           (line.size == 3 || line.data[3] == ' ' || line.data[3] == '\t');
}

static bool opens_object(events *from, problem *why)
{
    return events_find_document(from, why) && from->now.type == EVENT_MAPPING &&
           !from->now.is_block;
}

static bool has_nothing_more(events *from, problem *why)
{
    return events_find_document(from, why) && from->now.type == EVENT_END;
}

typedef struct {
    bool opens_object;
    bool is_whole; /* it is one object, and is not surely a job */
    mapping_facts mapping;
} line_facts;

static line_facts examine_line(span line)
{
    line_facts found = {.opens_object = span_starts_with(span_trim(line), SPAN("{"))};
    if (!found.opens_object)
        return found;
    events from;
    problem fault = {0};
    events_open_text(&from, line, (location){NULL, 1});
    found.is_whole = opens_object(&from, &fault) &&
                     document_look_ahead(&from, &found.mapping, &fault) &&
                     !found.mapping.is_surely_job && events_skip_node(&from, &fault) &&
                     has_nothing_more(&from, &fault);
    events_close(&from);
    problem_free(&fault);
    return found;
}

static bool is_query(line_facts line)
{
    return line.is_whole && !line.mapping.has_job_setting && line.mapping.query_keys != 0;
}

static bool is_table_row(line_facts line)
{
    return line.is_whole && line.mapping.unrelated_name.text[0] &&
           !has_key(line.mapping.query_keys, KEY_OP);
}

/* The next line from *at that holds something. Empty if there is none near the file's start. */
static span peek_line(yaml_input *input, size_t *at)
{
    for (size_t searched = *at; searched <= MAX_LINE_SIZE;) {
        const span window = buffer_span(&input->window);
        searched += span_first_line(span_from(window, searched)).size;
        const span line = {window.data + *at, searched - *at};
        if (searched == window.size && !yaml_input_is_all_read(input)) {
            if (!yaml_input_read_more(input, 0))
                break;
            continue;
        }
        searched = *at += size_with_line_end(line, span_from(window, *at));
        if (!has_no_query(line) || (*at == window.size && yaml_input_is_all_read(input)))
            return line;
    }
    return SPAN("");
}

/* Whether an object on the next line could be a value that this line leaves open. */
static bool ends_before_value(span line)
{
    line = span_trim(line);
    return line.size > 0 && span_has(SPAN(":[,"), line.data[line.size - 1]);
}

static bool starts_after_value(span line)
{
    line = span_trim(line);
    return line.size > 0 && span_has(SPAN("}],"), line.data[0]);
}

/* A later line is read only if the first leaves a doubt, since a pipe's sender may be waiting for
 * the first answer. */
bool json_lines_detect(yaml_input *input, problem *why)
{
    size_t at = 0;
    const span first_text = peek_line(input, &at);
    const line_facts first = examine_line(first_text);
    const bool may_hold_second = ends_before_value(first_text);
    if (!first.opens_object || first.mapping.is_surely_job)
        return false;
    /* A line that is not whole may be the first of many in a job. */
    if (!first.is_whole)
        return !first.mapping.has_job_setting && is_query(examine_line(peek_line(input, &at))) &&
               !(may_hold_second && starts_after_value(peek_line(input, &at)));
    /* In YAML, one object cannot follow another. */
    if (!is_query(first) && !examine_line(peek_line(input, &at)).opens_object &&
        !(is_table_row(first) && first.mapping.query_keys & PLACE_KEYS))
        return false;
    return !is_table_row(first) ||
           fail(why, (location){input->name, 0},
                "this looks like a table, since its first line has no op and %s is not a key of a "
                "query; " TABLE_ADVICE,
                first.mapping.unrelated_name.text);
}

/* The size of the whole lines that the text starts with, up to about `most`. */
static size_t measure_lines(span text, size_t most, bool is_all_read)
{
    /* A CR at the very end may be the first half of a CRLF. */
    const size_t known =
        text.size - (!is_all_read && text.size > 0 && text.data[text.size - 1] == '\r');
    size_t end = smaller(known, most);
    while (end > 0 && !is_line_end(text.data[end - 1]))
        end--;
    end = end > 0 ? end - 1 : span_first_line(text).size;
    if (end >= known)
        return is_all_read ? text.size : 0;
    return size_with_line_end((span){text.data, end}, text);
}

bool json_lines_lend(chunk_relay *relay, query_list *list, problem *why)
{
    yaml_input *input = relay->input;
    while (!relay->has_stopped) {
        const span rest = span_from(buffer_span(&input->window), input->at);
        const size_t size =
            measure_lines(rest, 2 * input->read_size, yaml_input_is_all_read(input));
        if (size > 0) {
            chunk_relay_lend(relay, size, (item_layout){ITEMS_ON_LINES, -1}, list);
            return true;
        }
        if (yaml_input_is_all_read(input) || rest.size > MAX_LINE_SIZE + 1 ||
            !yaml_input_read_more(input, input->at))
            break;
    }
    const bool has_stopped = chunk_relay_gather(relay);
    const span line = span_first_line(span_from(buffer_span(&input->window), input->at));
    if (line.size > MAX_LINE_SIZE)
        return fail(why, (location){input->name, input->line},
                    "the line is longer than 1 MiB; put each query on a line of its own");
    if (has_stopped)
        return true;
    problem_pass_on(&input->failure, why);
    return !problem_is_set(why);
}

static phrase explain_broken_line(const events *from, span line)
{
    const char *cause = from->parser.problem;
    line = span_trim(line);
    if (line.size >= 2 && span_equals(span_from(line, line.size - 2), SPAN("},")))
        return phrase_of("%s is not one JSON object; remove the comma from the end of each line",
                         quoted(line).text);
    return phrase_of(
        "%s is not one JSON object%s%s%s; %s", quoted(line).text, cause ? " (" : "",
        cause ? cause : "", cause ? ")" : "",
        from->parser.error == YAML_READER_ERROR
            ? "save the file as UTF-8, with control characters escaped"
            : "write a whole query on each line, like {\"op\":\"move\",\"quadrant\":\"341\"}");
}

static void parse_line(query_parser *parser, span line, uint64_t number, query_list *list)
{
    events from;
    problem fault = {0};
    const size_t count = query_count(list);
    events_open_text(&from, line, (location){NULL, number});
    if (!opens_object(&from, &fault) || !query_parser_read(parser, &from, list, &fault) ||
        !has_nothing_more(&from, &fault)) {
        query_list_keep_first(list, count);
        query_list_add_faulty(list, span_of(explain_broken_line(&from, line).text), number);
    }
    events_close(&from);
    problem_free(&fault);
}

void json_lines_scan(text_chunk *chunk, bool uses_fast_items, query_list *list)
{
    const span text = text_chunk_text(chunk);
    item_scan *scan = &chunk->scan;
    query_parser parser = {0};
    if (uses_fast_items)
        item_scanner_load(&chunk->scanner, text);
    while (scan->at < scan->stop &&
           !(uses_fast_items && item_scanner_take(&chunk->scanner, scan, list))) {
        const span rest = span_from(text, scan->at), line = span_first_line(rest);
        if (starts_document(line) || line.size > MAX_LINE_SIZE)
            break;
        if (!has_no_query(line))
            parse_line(&parser, line, scan->line, list);
        scan->at += size_with_line_end(line, rest);
        scan->line++;
    }
    query_parser_free(&parser);
}
