/* Diagnostics as values. Their text reads "what is wrong; what to do". */
#ifndef TEXT_PROBLEM_H
#define TEXT_PROBLEM_H

#include "text/buffer.h"

typedef struct {
    const char *file; /* NULL for the command line */
    uint64_t line;    /* from 1; 0 for the file as a whole */
} location;

#define NOWHERE ((location){NULL, 0})

/* A zeroed problem is no problem. */
typedef struct {
    buffer file;
    uint64_t line;
    buffer text;
} problem;

/* Records a problem unless one is recorded already. */
void problem_set(problem *self, location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For `return fail(...)`. A macro, so that the compiler and the analyser see the result. */
#define fail(...) (problem_set(__VA_ARGS__), false)

static inline bool problem_is_set(const problem *self)
{
    return self->text.size > 0;
}

/* Says where a problem is, for code that found it without knowing that. Always false. */
bool problem_place(problem *self, location where);

/* Both record one problem, if it is set, in another. The second then frees it. */
void problem_copy(const problem *self, problem *to);
void problem_pass_on(problem *self, problem *to);

location problem_location(const problem *self);
void problem_free(problem *self);

/* Appends "file:line: text" and a line end. The file's name and the text may hold any bytes. */
void message_add_line(buffer *out, location where, span text);

/* Short text by value, for use as an argument: fail(..., "bad %s", quoted(value).text). */
typedef struct {
    char text[320];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A user's text in quotes, printable, and cut short if long. */
phrase quoted(span value);

/* A count with thousands separators. */
phrase grouped(uint64_t count);

/* "1 row", "2 rows". */
phrase counted(uint64_t count, const char *noun);

/* Finds the name that a misspelt word most likely stands for. Set `typed`, offer every valid name,
 * and read `best`, which stays NULL if none is close. */
typedef struct {
    span typed;
    const char *best;
    size_t distance;
} suggestion;

/* How many edits apart two words are, or SIZE_MAX if one is not likely to stand for the other. */
size_t suggestion_distance(span typed, span offered);

void suggestion_offer(suggestion *self, const char *name);

/* "did you mean 'x'?", or the fallback. */
phrase suggestion_advice(const suggestion *self, const char *fallback);

#endif
