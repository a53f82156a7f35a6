#include "jobfile/yaml/syntax_errors.h"

#include "jobfile/key_advice.h"
#include "text/memory.h"
#include "text/print.h"

void explain_not_a_job(const events *self, span start, problem *why)
{
    const span cramped = find_cramped_key(start);
    problem_set(why, events_place(self, self->now.line), "%s does not start a job; %s",
                quoted(start).text,
                cramped.size > 0
                    ? advise_space(cramped).text
                    : "a job file has 'queries:' or 'input:'. If this is a table, " TABLE_ADVICE);
}

void explain_long_scalar(const events *self, uint64_t line, problem *why)
{
    problem_set(why, events_place(self, line), "a scalar is longer than 1 MiB; %s",
                self->depth == 0 ? "if this is a table, " TABLE_ADVICE
                                 : "shorten it, or close its quote");
}

static uint64_t line_of(const events *self, yaml_mark_t mark)
{
    return mark.line + 1 + self->input.skipped_lines;
}

static bool context_is(const events *self, const char *part)
{
    return self->parser.context && strstr(self->parser.context, part);
}

static bool is_indented_by_tab(span line)
{
    size_t at = 0;
    while (at < line.size && (line.data[at] == ' ' || line.data[at] == '-'))
        at++;
    return at < line.size && line.data[at] == '\t';
}

/* A bracket in block YAML is closed close by, so the fault is where it opens. In JSON that could be
 * the whole file away. */
static bool explain_open_bracket(const events *self, uint64_t line, problem *why)
{
    const event *inner = &self->open[self->depth - 1];
    const bool is_at_end = self->input.has_ended && line >= self->input.line;
    const bool is_in_block = self->depth > 1 && self->open[self->depth - 2].is_block;
    const bool is_mapping = inner->type == EVENT_MAPPING;
    if (inner->is_block || !(is_at_end || (is_in_block && inner->line < line)))
        return false;
    problem_set(why, events_place(self, inner->line),
                "the %s that opens here is not closed, or a comma is missing, by line %s; add %s",
                is_mapping ? "brace {" : "bracket [", index_phrase(line).text,
                is_mapping ? "}" : "]");
    return true;
}

/* A key with no space after its colon runs on into the next line before libyaml objects. */
static bool explain_cramped_key(const events *self, uint64_t line, problem *why)
{
    for (uint64_t back = 0; back < 2 && back < line; back++) {
        const span text = yaml_input_line_text(&self->input, line - back);
        const span cramped = find_cramped_key(text);
        if (cramped.size > 0) {
            problem_set(why, events_place(self, line - back), "%s is not valid YAML; %s",
                        quoted(span_trim(text)).text, advise_space(cramped).text);
            return true;
        }
    }
    return false;
}

static const char *general_advice(const events *self, span text)
{
    if (span_contains(text, SPAN("\xe2\x80\x9c")) || span_contains(text, SPAN("\xe2\x80\x98")))
        return "use straight quotes, not curly ones";
    if (span_contains(text, SPAN("\xc2\xa0")))
        return "use plain spaces, not no-break ones";
    if (span_starts_with(text, SPAN("```")))
        return "remove the Markdown fences around the job";
    if (span_contains(text, SPAN("${")) && self->depth > 0 && !self->open[self->depth - 1].is_block)
        return "inside braces or brackets, put quotes around text that has ${";
    if (context_is(self, "scanning an alias"))
        return "put quotes around a pattern or other text that starts with *";
    if (context_is(self, "quoted scalar"))
        return "put text with backslashes in single quotes";
    if (self->depth == 0 && span_starts_with(text, SPAN("{")))
        return "if this is a table, " TABLE_ADVICE ". If these are "
               "queries, put each on one line, as jq -c does";
    if (self->depth == 0)
        return "if this is a table, " TABLE_ADVICE;
    return self->open[self->depth - 1].is_block ? "check the indentation, and put quotes around "
                                                  "text that has ': ' or starts with a sign"
                                                : "check the commas and brackets";
}

static void explain_grammar(events *self, problem *why)
{
    yaml_input_read_to_line_end(&self->input);
    const yaml_parser_t *parser = &self->parser;
    const uint64_t line =
        line_of(self, context_is(self, "simple key") ? parser->context_mark : parser->problem_mark);
    const span text = yaml_input_text_near(&self->input, line, parser->problem_mark.column);
    const uint64_t quote_line =
        context_is(self, "scanning a quoted") && !strstr(parser->problem, "escape")
            ? line_of(self, parser->context_mark)
            : self->long_quote_line;
    if (quote_line != 0)
        problem_set(why, events_place(self, quote_line),
                    "the quote that opens here is not closed on its line; close it");
    else if (is_indented_by_tab(text) && (self->depth == 0 || self->open[self->depth - 1].is_block))
        problem_set(why, events_place(self, line), "the line is indented with a tab; use spaces");
    else if (!(self->depth > 0 && explain_open_bracket(self, line, why)) &&
             !explain_cramped_key(self, line, why))
        problem_set(why, events_place(self, line), "%s is not valid YAML (%s); %s",
                    quoted(span_trim(text)).text, parser->problem, general_advice(self, text));
}

void explain_syntax_error(events *self, problem *why)
{
    const yaml_input *text = &self->input;
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (problem_is_set(&text->failure))
        problem_pass_on(&self->input.failure, why);
    else if (text->is_overfed && text->unanswered_bytes <= MAX_SCALAR_SIZE)
        problem_set(why, events_place(self, text->line),
                    "there are more than 256 %% directives; remove them");
    else if (text->is_overfed)
        explain_long_scalar(self, text->token_line, why);
    else if (parser->error == YAML_READER_ERROR)
        problem_set(why, events_place(self, text->piece_line),
                    "the line is not printable UTF-8 text (%s); save the file as UTF-8",
                    parser->problem);
    else
        explain_grammar(self, why);
}
