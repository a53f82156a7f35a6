/* An optional library, loaded when it is first needed. Linking each would slow every start, and
 * most runs use none.
 *
 *     #define ZSTD_FUNCTIONS(F) F(ZSTD_compress) F(ZSTD_isError)
 *     SHARED_LIBRARY(zstd, ZSTD_FUNCTIONS, "libzstd.so.1", "libzstd1");
 *
 * After shared_library_load(&zstd_library, ...), zstd.ZSTD_compress has the header's own type. */
#ifndef IO_SHARED_LIBRARY_H
#define IO_SHARED_LIBRARY_H

#include "text/problem.h"

#include <stdatomic.h>

typedef struct {
    const char *file, *package;
    const char *const *names; /* ends with NULL */
    void *functions;          /* a struct with a pointer for each name */
    atomic_bool is_loaded;
} shared_library;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names that are being declared
#define SHARED_LIBRARY_MEMBER(function) __typeof__(function) *function;
#define SHARED_LIBRARY_NAME(function) #function,
#define SHARED_LIBRARY(name, FUNCTIONS, file, package)                                             \
    static struct {                                                                                \
        FUNCTIONS(SHARED_LIBRARY_MEMBER)                                                           \
    } name;                                                                                        \
    static shared_library name##_library = {                                                       \
        file, package, (const char *const[]){FUNCTIONS(SHARED_LIBRARY_NAME) NULL}, &name, false}
// NOLINTEND(bugprone-macro-parentheses)

/* From any thread. `purpose` starts the message: "reading JSON". */
bool shared_library_load(shared_library *self, const char *purpose, location where, problem *why);

/* The same message, for a build that was configured without the library. Always false. */
bool shared_library_refuse(const char *package, const char *purpose, location where, problem *why);

#endif
