#include "check/junit.h"

#include "io/output.h"
#include "io/path.h"
#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const outcome_elements[JUNIT_OUTCOMES] = {
    [JUNIT_FAILED] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};

static void add_attribute(buffer *out, const char *name, span value)
{
    buffer_printf(out, " %s=\"", name);
    xml_add_text(out, value);
    buffer_add_byte(out, '"');
}

typedef struct {
    size_t uses;
    char text[];
} used_name;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const used_name *)a)->text, ((const used_name *)b)->text);
}

/* Returns how often the name has been used, with this time. */
static size_t use_name(junit_report *self, span name)
{
    used_name *added = allocate(1, sizeof *added + name.size + 1);
    memcpy(added->text, name.data, name.size);
    used_name **found = tsearch(added, &self->names, compare_names);
    if (!found)
        memory_exhausted();
    if (*found != added)
        free(added);
    return ++(*found)->uses;
}

/* CI servers follow a test by its name, and some drop a second with the same one. So a name has no
 * line number, which an edit above the job would change, and a repeated one gets a count. */
static void open_case(junit_report *self, const junit_case *next)
{
    const char *file = next->where.file ? next->where.file : "command line";
    buffer *out = &self->cases, name = {0};
    utf8_add_printable(&name, span_of(next->name ? next->name : file));
    for (size_t uses; (uses = use_name(self, buffer_span(&name))) > 1;)
        buffer_printf(&name, " (%zu)", uses);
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
    if (!self->is_open)
        return;
    buffer *out = &self->cases;
    const char *element = outcome_elements[next->outcome];
    self->counts[next->outcome]++;
    open_case(self, next);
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

static void junit_write(const junit_report *self, buffer *out)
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

/* If the user forgets the report's name, as in --junit *.yaml, the flag takes a job file. So only a
 * file that is empty or looks like XML may be replaced. */
static bool may_replace(const char *path)
{
    const char *extension = strrchr(path, '.');
    if (path_file_size(path) == 0 || path_names_descriptor(path) ||
        (extension && span_is(span_of(extension), ".xml")))
        return true;
    FILE *file = fopen(path, "r");
    const bool is_xml = file && getc(file) == '<';
    if (file)
        fclose(file);
    return is_xml;
}

bool junit_open(junit_report *self, const char *path, problem *why)
{
    if (path_is_standard(path) || !path[0])
        return fail(why, NOWHERE,
                    "--junit needs a file, as the verdicts go to standard output; name one, such "
                    "as --junit report.xml");
    if (!may_replace(path))
        return fail(why, NOWHERE,
                    "--junit would overwrite %s, which is not XML; give it a file of its own, such "
                    "as --junit report.xml",
                    quoted(span_of(path)).text);
    self->is_open = output_open(&self->file, path, why);
    return self->is_open;
}

bool junit_close(junit_report *self, bool syncs, problem *why)
{
    if (!self->is_open)
        return true;
    buffer text = {0};
    junit_write(self, &text);
    output_write(&self->file, buffer_span(&text), why);
    buffer_free(&text);
    buffer_free(&self->cases);
    tdestroy(self->names, free);
    return lone_output_close(&self->file, syncs, why);
}
