#include "support/memory_run.h"

#include "engine/run.h"
#include "io/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A job that writes more is stopped, so that no text runs for long. */
enum { MAX_OUTPUT = 1 << 20 };

static const char job_name[] = "job.yaml";

static struct {
    span job_file, table;
    buffer *output, messages;
} current;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names
bool __wrap_source_open(source *self, const char *path, const char *name, problem *why);
bool __wrap_output_open(output *self, const char *path, problem *why);
bool __wrap_output_write(output *self, span text, problem *why);
bool __real_source_open(source *self, const char *path, const char *name, problem *why);
bool __real_output_open(output *self, const char *path, problem *why);

bool __wrap_source_open(source *self, const char *path, const char *name, problem *why)
{
    const span text = strcmp(path, job_name) == 0 ? current.job_file : current.table;
    const int descriptor = memfd_create("text", 0);
    if (descriptor < 0 || write(descriptor, text.data, text.size) != (ssize_t)text.size)
        abort();
    const bool ok = __real_source_open(self, phrase_of("/dev/fd/%d", descriptor).text, name, why);
    close(descriptor);
    return ok;
}

bool __wrap_output_open(output *self, const char *path, problem *why)
{
    return strcmp(path, "-") == 0 ? __real_output_open(self, path, why)
                                  : fail(why, NOWHERE, "no file may be written");
}

bool __wrap_output_write(output *self, span text, problem *why)
{
    (void)self;
    buffer_add(current.output, text);
    return current.output->size <= MAX_OUTPUT || fail(why, NOWHERE, "too much output");
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

static void record_notice(notice_level level, location where, span text)
{
    buffer_printf(&current.messages, "%d:%" PRIu64 ": ", (int)level, where.line);
    buffer_add(&current.messages, text);
    buffer_add_byte(&current.messages, '\n');
}

static void ignore_progress(const run_progress *now)
{
    (void)now;
}

/* With a chunk size, the text is treated as a long one. */
static void run_text(span text, const memory_run_options *options, size_t chunk_size,
                     buffer *transcript)
{
    static const observer recorder = {record_notice, ignore_progress};
    const settings no_flags = {0};
    current.job_file = options->job_file ? span_of(options->job_file) : text;
    current.table = options->job_file ? text : SPAN("depth,row,col\n2,3,1\n");
    current.output = transcript;
    struct run run = {.options = {.kernel = options->kernel,
                                  .threads = chunk_size > 0 && options->uses_fast_items ? 3 : 1,
                                  .mode = MODE_WRITE,
                                  .observer = &recorder}};
    job_file_run(&run, job_name,
                 &(job_file_options){.flags = &no_flags,
                                     .uses_fast_items = options->uses_fast_items,
                                     .holds_no_queries = chunk_size > 0,
                                     .chunk_size = chunk_size});
    const bool is_done = run_end(&run);
    buffer_add(transcript, buffer_span(&current.messages));
    buffer_printf(transcript, "%s, %zu failed\n", is_done ? "done" : "not done", run.failed);
    buffer_free(&current.messages);
}

void run_in_memory(span text, const memory_run_options *options, buffer *transcript)
{
    run_text(text, options, 0, transcript);
}

static bool runs_alike(span text, const char *job_file, size_t chunk_size)
{
    buffer plain = {0}, fast = {0};
    run_text(text, &(memory_run_options){&kernel_portable, job_file, false}, chunk_size, &plain);
    run_text(text, &(memory_run_options){kernel_find("auto"), job_file, true}, chunk_size, &fast);
    const bool is_same =
        span_equals(buffer_span(&plain), buffer_span(&fast)) || plain.size > MAX_OUTPUT;
    if (!is_same)
        fprintf(stderr, "plain:\n%s\nfast:\n%s\n", buffer_string(&plain), buffer_string(&fast));
    buffer_free(&plain);
    buffer_free(&fast);
    return is_same;
}

bool runs_alike_both_ways(span text, const char *job_file)
{
    return runs_alike(text, job_file, 0) &&
           (job_file || runs_alike(text, NULL, 16 + text.size % 64 + text.size / 64));
}
