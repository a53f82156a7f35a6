/* The files of a run. It keeps them from overwriting one another, and holds what is written as
 * drafts until the run ends; until then a job that reads one is given its draft. */
#ifndef OUTPUT_FILES_H
#define OUTPUT_FILES_H

#include "format/writer.h"
#include "io/output.h"
#include "io/path.h"
#include "output/observer.h"

typedef enum { ROLE_JOB_FILE, ROLE_BASELINE, ROLE_OUTPUT, ROLE_REJECTS, ROLE_PLOT } file_role;

/* While a job runs, its files belong to the thread that is committing a chunk. */
typedef struct run_file {
    file_identity identity;
    struct run_file *next;
    char *path;
    file_role role;
    size_t first_job, last_job; /* of those that are to write it */
    bool shares_inode;          /* with another of the run's files */
    bool is_written;            /* by a job that has been admitted */
    bool will_sync, is_open;
    output output;

    /* The rows that it has been given */
    const struct writer *writer; /* NULL before the first job */
    buffer header;
    bool has_rows, has_tabs; /* between its fields */
    bool is_ended;           /* with its format's closing text */
    uint64_t open_size;      /* of a draft, without that */

    /* For the end of the run */
    bool is_spoilt;       /* it is not to be kept, and the user has been told */
    bool is_unchanged;    /* the old file has the same rows, and is left alone */
    bool is_for_all_jobs; /* as one that a flag names is */
    buffer announcement;  /* a verdict to give once it is in place */
    size_t feeders_read;  /* how many steps a check had run when a job last read it */
    problem failure;      /* why it could not be put there */
} run_file;

typedef struct {
    run_file *first, *last;
    void *index; /* a tree for tsearch, by identity */
    void *read;  /* another, of the files that jobs read and the run did not make */
    bool skips_sync;
    bool has_unread_jobs; /* the run has failed before it knew what all of its jobs write */
} run_files;

/* Finds or adds a file. NULL if it has another role already, or is a second job's plot. */
run_file *files_claim(run_files *self, const char *path, file_role role, size_t job_number,
                      location where, problem *why);

/* Fails if the file is this input. */
bool file_check_not_input(const run_file *file, const char *input, location where, problem *why);

/* No later job may replace what a job reads, unless the run itself made that file. */
void files_note_read(run_files *self, const char *path);
bool files_admit_write(const run_files *self, run_file *file, location where, problem *why);

/* NULL if the run has no such file. */
run_file *files_find(const run_files *self, const char *path);

/* Where to read a path from. */
const char *files_readable_path(const run_files *self, const char *path);

/* A scratch file is never kept. */
bool file_open(run_file *self, bool as_scratch, problem *why);

/* Starts a job's rows, in the format and under the header that the file has, or else these. */
bool file_begin_rows(run_file *self, const struct writer *writer, span header, bool write_header,
                     location where, problem *why);

/* Writes whole rows. A terminal gets their control characters escaped, so no input can drive it. */
bool file_write(run_file *self, span rows, problem *why);

/* Adds a chunk of whole rows, which output_pack has packed if the file has a codec. */
bool file_add_rows(run_file *self, span rows, problem *why);

/* Ends a job's rows. A draft is then whole, so a later job can read it. */
bool file_end_rows(run_file *self, problem *why);

/* Discards any draft that has not been kept. */
void files_free(run_files *self);

/* Puts in place the files that no job from `first_failed` on was to write. Then it announces those,
 * and names each that a finished job wrote in vain. False if one could not be put in place. */
bool files_keep(run_files *self, size_t first_failed, const observer *to);

#endif
