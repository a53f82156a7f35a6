/* Several renames cannot be made atomic together. So all that is slow or likely to fail comes
 * first, while a signal still leaves every file as it was. The renames follow with signals held.
 * One that fails does not stop the others, and nothing is said until all have been tried. */
#include "output/keeping.h"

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
        if (is_to_be_kept(self, file, first_failed) && file_write_closing(file, &file->failure))
            output_finish(&file->output, syncs, &file->failure);
    const sigset_t before = signals_hold();
    for (run_file *file = self->first; file; file = file->next)
        if (is_to_be_kept(self, file, first_failed))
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
        if (problem_is_set(&file->failure)) {
            ok = false;
            to->notice(NOTICE_ERROR, problem_location(&file->failure),
                       buffer_span(&file->failure.text));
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

bool files_close(run_files *self, size_t first_failed, problem *why)
{
    put_in_place(self, first_failed);
    for (run_file *file = self->first; file; file = file->next)
        problem_pass_on(&file->failure, why);
    files_free(self);
    return !problem_is_set(why);
}
