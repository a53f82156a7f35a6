/* The files of a run. It keeps them from overwriting one another, and holds what is written as
 * drafts until the run ends; until then a job that reads one is given its draft. */
#ifndef OUTPUT_FILES_H
#define OUTPUT_FILES_H

#include "format/writer.h"
#include "io/output.h"
#include "io/path.h"

typedef enum { ROLE_JOB_FILE, ROLE_BASELINE, ROLE_OUTPUT, ROLE_REJECTS, ROLE_PLOT } file_role;

typedef struct run_file {
    struct run_file *next;
    char *path;
    file_identity identity;
    file_role role;
    size_t last_job; /* the last that is to write it */
    bool is_open, is_spoilt;
    output output;
    /* The rows that it has been given */
    const struct writer *writer; /* NULL before the first job */
    buffer header;
    bool has_rows;
    bool is_ended;      /* with its format's closing text */
    uint64_t open_size; /* of a draft, without that */
} run_file;

typedef struct {
    run_file *first;
} run_files;

/* Finds or adds a file. NULL if it has another role already, or is a second job's plot. */
run_file *files_claim(run_files *self, const char *path, file_role role, size_t job_number,
                      location where, problem *why);

/* Fails if the file is this input. */
bool file_check_not_input(const run_file *file, const char *input, location where, problem *why);

/* Where to read a path from. */
const char *files_readable_path(const run_files *self, const char *path);

/* A scratch file is never kept. */
bool file_open(run_file *self, bool as_scratch, problem *why);

/* Starts a job's rows, in the format and under the header that the file has, or else these. */
bool file_begin_rows(run_file *self, const struct writer *writer, span header, bool write_header,
                     location where, problem *why);

/* Adds a chunk of whole rows, which output_pack has packed if the file has a codec. */
bool file_add_rows(run_file *self, span rows, problem *why);

/* Ends a job's rows. A draft is then whole, so a later job can read it. */
bool file_end_rows(run_file *self, problem *why);

/* Keeps the files that no job from `first_failed` on was to write, and frees them all. */
bool files_close(run_files *self, size_t first_failed, problem *why);

#endif
