#include "cli/junit_file.h"

#include "cli/lone_output.h"
#include "io/path.h"

#include <stdio.h>
#include <unistd.h>

/* With its own file left out, as in --junit *.yaml, the flag would take a job file. */
static bool may_replace(const char *path)
{
    const char *extension = strrchr(path, '.');
    file_identity old = file_identify(path, STDOUT_FILENO);
    file_identity_free(&old);
    if (old.size == 0 || path_names_descriptor(path) ||
        (extension && span_is(span_of(extension), ".xml")))
        return true;
    FILE *file = fopen(path, "r");
    const bool is_xml = file && getc(file) == '<';
    if (file)
        fclose(file);
    return is_xml;
}

bool junit_file_open(junit_file *self, const char *path, problem *why)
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

bool junit_file_close(junit_file *self, bool syncs, problem *why)
{
    if (!self->is_open)
        return true;
    buffer text = {0};
    junit_write(&self->report, &text);
    output_write(&self->file, buffer_span(&text), why);
    buffer_free(&text);
    junit_free(&self->report);
    return lone_output_close(&self->file, syncs, why);
}
