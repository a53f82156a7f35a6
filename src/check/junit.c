#include "check/junit.h"

#include "text/print.h"
#include "text/xml.h"

static const char *const outcome_elements[JUNIT_OUTCOMES] = {
    [JUNIT_FAILED] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};

static void add_attribute(buffer *out, const char *name, span value)
{
    buffer_printf(out, " %s=\"", name);
    xml_add_text(out, value);
    buffer_add_byte(out, '"');
}

static void open_case(buffer *out, const junit_case *next)
{
    const char *file = next->where.file ? next->where.file : "command line";
    buffer name = {0};
    buffer_add(&name, span_of(next->name ? next->name : file));
    if (!next->name && next->where.line > 0)
        buffer_printf(&name, ":%s", index_phrase(next->where.line).text);
    buffer_add(out, SPAN("    <testcase"));
    add_attribute(out, "classname", span_of(file));
    add_attribute(out, "name", buffer_span(&name));
    if (next->where.file)
        add_attribute(out, "file", span_of(file));
    if (next->where.line > 0)
        add_attribute(out, "line", span_of(index_phrase(next->where.line).text));
    buffer_free(&name);
}

void junit_add(junit_report *self, const junit_case *next)
{
    buffer *out = &self->cases;
    const char *element = outcome_elements[next->outcome];
    self->counts[next->outcome]++;
    open_case(out, next);
    if (!element) {
        buffer_add(out, SPAN("/>\n"));
        return;
    }
    buffer_printf(out, ">\n      <%s", element);
    add_attribute(out, "message", next->summary);
    buffer_add_byte(out, '>');
    span rest = next->details;
    for (span line; span_split(&rest, '\n', &line) && line.size > 0;) {
        xml_add_text(out, line);
        buffer_add_byte(out, '\n');
    }
    buffer_printf(out, "</%s>\n    </testcase>\n", element);
}

void junit_write(const junit_report *self, buffer *out)
{
    const size_t *counts = self->counts;
    size_t total = 0;
    for (size_t i = 0; i < JUNIT_OUTCOMES; i++)
        total += counts[i];
    const phrase totals = phrase_of("tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", total,
                                    counts[JUNIT_FAILED], counts[JUNIT_ERROR]);
    buffer_printf(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                  "  <testsuite name=\"quadbatch\" %s skipped=\"%zu\">\n",
                  totals.text, totals.text, counts[JUNIT_SKIPPED]);
    buffer_add(out, buffer_span(&self->cases));
    buffer_add(out, SPAN("  </testsuite>\n</testsuites>\n"));
}

void junit_free(junit_report *self)
{
    buffer_free(&self->cases);
}
