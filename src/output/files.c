#include "output/files.h"

#include "text/memory.h"
#include "text/utf8.h"

#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const role_names[] = {
    [ROLE_JOB_FILE] = "a job file",    [ROLE_BASELINE] = "a baseline", [ROLE_OUTPUT] = "an output",
    [ROLE_REJECTS] = "a rejects file", [ROLE_PLOT] = "a plot",
};

static phrase name_of(const char *path)
{
    return path_is_standard(path) ? phrase_of("standard output") : quoted(span_of(path));
}

_Static_assert(offsetof(run_file, identity) == 0, "a file is found through its identity");

static int compare_identities(const void *a, const void *b)
{
    return file_compare(a, b);
}

static run_file *find(const run_files *self, const file_identity *identity)
{
    run_file *const *found =
        file_is_device(identity) ? NULL : tfind(identity, &self->index, compare_identities);
    return found ? *found : NULL;
}

static run_file *find_by_any_link(const run_files *self, file_identity identity)
{
    identity.hard_link = NULL;
    return find(self, &identity);
}

static run_file *add(run_files *self, const char *path, file_identity identity, file_role role,
                     size_t job_number)
{
    run_file *file = allocate(1, sizeof *file);
    *file = (run_file){.identity = identity,
                       .path = span_copy(span_of(path)),
                       .role = role,
                       .will_sync = !self->skips_sync,
                       .first_job = job_number,
                       .last_job = job_number};
    *(self->last ? &self->last->next : &self->first) = file;
    self->last = file;
    if (!file_is_device(&identity) && !tsearch(&file->identity, &self->index, compare_identities))
        memory_exhausted();
    return file;
}

/* Hard links in one role are separate files, since renaming a draft over each parts them. */
run_file *files_claim(run_files *self, const char *path, file_role role, size_t job_number,
                      location where, problem *why)
{
    file_identity identity =
        file_identify(path, role == ROLE_JOB_FILE ? STDIN_FILENO : STDOUT_FILENO);
    run_file *file = find(self, &identity);
    if (!file) {
        file = find_by_any_link(self, identity);
        if (!file || file->role == role) {
            run_file *added = add(self, path, identity, role, job_number);
            if (file)
                file->shares_inode = added->shares_inode = true;
            return added;
        }
    }
    file_identity_free(&identity);
    const bool clashes = file->role != role || (role == ROLE_PLOT && file->last_job != job_number);
    if (job_number > file->last_job)
        file->last_job = job_number;
    if (clashes)
        problem_set(why, where, "%s cannot be both %s and %s; give each its own path",
                    name_of(path).text, role_names[file->role],
                    file->role == role ? "another job's plot" : role_names[role]);
    return clashes ? NULL : file;
}

bool file_check_not_input(const run_file *file, const char *input, location where, problem *why)
{
    file_identity identity = file_identify(input, STDIN_FILENO);
    const bool is_input = file_is_same(&file->identity, &identity);
    file_identity_free(&identity);
    return !is_input || fail(why, where, "%s is both %s and the job's input; write to another file",
                             name_of(file->path).text, role_names[file->role]);
}

void files_note_read(run_files *self, const char *path)
{
    struct stat status;
    if ((path_is_standard(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return;
    const file_identity identity = {
        .exists = true, .device = status.st_dev, .inode = status.st_ino};
    const run_file *own = find(self, &identity);
    if ((own && own->is_written) || tfind(&identity, &self->read, compare_identities))
        return;
    file_identity *kept = allocate(1, sizeof *kept);
    *kept = identity;
    if (!tsearch(kept, &self->read, compare_identities))
        memory_exhausted();
}

bool files_admit_write(const run_files *self, run_file *file, location where, problem *why)
{
    file->is_written = true;
    return !tfind(&file->identity, &self->read, compare_identities) ||
           fail(why, where,
                "%s is both %s and an earlier job's input, which would be lost; write to another "
                "file",
                name_of(file->path).text, role_names[file->role]);
}

run_file *files_find(const run_files *self, const char *path)
{
    if (path_is_standard(path))
        return NULL;
    file_identity identity = file_identify(path, STDIN_FILENO);
    run_file *file = find(self, &identity);
    file_identity_free(&identity);
    return file;
}

const char *files_readable_path(const run_files *self, const char *path)
{
    const run_file *file = files_find(self, path);
    const bool has_draft = file && file->is_open && file->output.kind == OUTPUT_DRAFT;
    return has_draft ? file->output.draft.file->path : path;
}

bool file_open(run_file *self, bool as_scratch, problem *why)
{
    if (!self->is_open)
        self->is_open = as_scratch ? output_open_scratch(&self->output, self->path, why)
                                   : output_open(&self->output, self->path, why);
    self->output.will_sync = self->will_sync;
    return self->is_open;
}

static bool write_text(run_file *self, const char *text, problem *why)
{
    return !text || output_write(&self->output, span_of(text), why);
}

/* The line ends and tabs that part rows and fields stay as they are. */
static void add_for_terminal(const run_file *self, span rows, buffer *out)
{
    const bool is_csv = self->writer->write_header != NULL;
    const char *start = rows.data, *end = rows.data + rows.size;
    bool is_quoted = false;
    for (const char *at = start; at < end; at++) {
        is_quoted ^= is_csv && *at == '"';
        if (!is_quoted && (*at == '\n' || (*at == '\t' && is_csv && self->has_tabs))) {
            utf8_add_printable(out, span_between(start, at));
            buffer_add_byte(out, *at);
            start = at + 1;
        }
    }
    utf8_add_printable(out, span_between(start, end));
}

bool file_write(run_file *self, span rows, problem *why)
{
    if (!self->output.is_terminal)
        return output_write(&self->output, rows, why);
    buffer shown = {0};
    add_for_terminal(self, rows, &shown);
    const bool ok = output_write(&self->output, buffer_span(&shown), why);
    buffer_free(&shown);
    return ok;
}

/* Writes the text that ends the file's format, unless that has been done. */
static bool write_closing(run_file *self, problem *why)
{
    const bool is_due = self->writer && !self->is_ended;
    self->is_ended = true;
    return !is_due || write_text(self, self->writer->closing, why);
}

/* Takes back the closing text that an earlier job left. */
static bool resume_rows(run_file *self, problem *why)
{
    const bool was_ended = self->is_ended;
    self->is_ended = false;
    return !was_ended || truncate(self->output.draft.file->path, (off_t)self->open_size) == 0 ||
           cannot_write(self->path, why);
}

static bool refuse_other_rows(const run_file *self, const struct writer *writer, span header,
                              location where, problem *why)
{
    if (writer != self->writer)
        return fail(why, where,
                    "%s has %s from an earlier job, but this one writes %s; give it another "
                    "output, or the same format",
                    name_of(self->path).text, self->writer->name, writer->name);
    return fail(
        why, where,
        "%s has the columns %s from an earlier job, but this one writes %s; give it another output",
        name_of(self->path).text, quoted((span){self->header.data, self->header.size - 1}).text,
        quoted((span){header.data, header.size - 1}).text);
}

bool file_begin_rows(run_file *self, const struct writer *writer, span header, bool write_header,
                     location where, problem *why)
{
    const bool is_first = !self->writer;
    if (!is_first && writer == self->writer && span_equals(buffer_span(&self->header), header))
        return resume_rows(self, why);
    if (!is_first && !path_is_standard(self->path))
        return refuse_other_rows(self, writer, header, where, why);
    if (!write_closing(self, why))
        return false;
    self->writer = writer;
    self->has_rows = self->is_ended = false;
    self->header.size = 0;
    buffer_add(&self->header, header);
    write_header = write_header && header.size > 0;
    return write_text(self, write_header && !is_first ? "\n" : NULL, why) &&
           write_text(self, writer->opening, why) &&
           (!write_header || file_write(self, header, why));
}

bool file_add_rows(run_file *self, span rows, problem *why)
{
    if (rows.size == 0)
        return true;
    const char *between = self->has_rows ? self->writer->between : NULL;
    self->has_rows = true;
    return write_text(self, between, why) &&
           (self->output.codec ? output_write_packed(&self->output, rows, why)
                               : file_write(self, rows, why));
}

bool file_end_rows(run_file *self, problem *why)
{
    if (self->output.kind == OUTPUT_DRAFT && self->writer && self->writer->closing) {
        struct stat status;
        if (stat(self->output.draft.file->path, &status) != 0)
            return cannot_write(self->path, why);
        self->open_size = (uint64_t)status.st_size;
        if (!write_closing(self, why))
            return false;
    }
    /* Each job opens a device for itself, so no later one will add to these rows. */
    if (file_is_device(&self->identity) && !write_closing(self, why))
        return false;
    return output_pause(&self->output, why);
}

static void leave_alone(void *file)
{
    (void)file;
}

void files_free(run_files *self)
{
    tdestroy(self->index, leave_alone);
    tdestroy(self->read, free);
    for (run_file *file = self->first, *next; file; file = next) {
        next = file->next;
        if (file->is_open)
            output_free(&file->output);
        file_identity_free(&file->identity);
        buffer_free(&file->header);
        buffer_free(&file->announcement);
        problem_free(&file->failure);
        free(file->path);
        free(file);
    }
}

/* Several renames cannot be made atomic together. So all that is slow or likely to fail comes
 * first, while a signal still leaves every file as it was. The renames follow with signals held.
 * One that fails does not stop the others, and nothing is said until all have been tried. */

/* A job that was never read might have written to any file. A new file that no flag names is made
 * all the same, since that loses nothing. */
static bool lacks_a_job(const run_files *files, const run_file *file, size_t first_failed)
{
    return file->last_job >= first_failed ||
           (files->has_unread_jobs && (file->output.draft.replaces || file->is_for_all_jobs));
}

static bool is_to_be_kept(const run_files *files, const run_file *file, size_t first_failed)
{
    return file->is_open && !file->is_spoilt && !problem_is_set(&file->failure) &&
           !lacks_a_job(files, file, first_failed);
}

static void put_in_place(run_files *self, size_t first_failed)
{
    const bool syncs = !self->skips_sync;
    for (run_file *file = self->first; file; file = file->next)
        if (is_to_be_kept(self, file, first_failed) && !file->is_unchanged &&
            write_closing(file, &file->failure))
            output_finish(&file->output, syncs, &file->failure);
    const sigset_t before = signals_hold();
    for (run_file *file = self->first; file; file = file->next)
        if (is_to_be_kept(self, file, first_failed) && !file->is_unchanged)
            output_keep(&file->output, (keep_rules){syncs, file->shares_inode}, &file->failure);
    signals_release(&before);
}

static void tell_of_draft_left(const run_file *file, const char *reason, notice_level level,
                               const observer *to)
{
    const draft_file *draft = &file->output.draft;
    if (draft->file && draft->target)
        observer_tell(to, level, (location){file->path, 0}, "%s%s",
                      draft->replaces ? "left as it was" : "not made", reason);
}

bool files_keep(run_files *self, size_t first_failed, const observer *to)
{
    put_in_place(self, first_failed);
    bool ok = true;
    for (const run_file *file = self->first; file; file = file->next) {
        if (observer_tell_problem(to, &file->failure)) {
            ok = false;
            tell_of_draft_left(file, "", NOTICE_ERROR, to);
        } else if (is_to_be_kept(self, file, first_failed)) {
            if (file->announcement.size > 0)
                to->notice(NOTICE_VERDICT, NOWHERE, buffer_span(&file->announcement));
        } else if (file->first_job < first_failed && !file->is_spoilt) {
            tell_of_draft_left(file,
                               file->last_job >= first_failed
                                   ? ", since a job that writes to it did not finish"
                                   : ", since a job that was not read may also write to it",
                               NOTICE_WARNING, to);
        }
    }
    return ok;
}
