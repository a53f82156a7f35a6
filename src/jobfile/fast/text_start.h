/* The first bytes of a text, kept so that padded text is compared with them in two steps. */
#ifndef JOBFILE_FAST_TEXT_START_H
#define JOBFILE_FAST_TEXT_START_H

#include "core/bits.h"
#include "text/span.h"
#include "text/word.h"

enum { TEXT_START_SIZE = 16 };

typedef struct {
    uint64_t words[2], masks[2];
} text_start;

static inline text_start text_start_of(span padded)
{
    text_start self;
    for (size_t i = 0; i < 2; i++) {
        const size_t size = smaller(padded.size - smaller(padded.size, 8 * i), 8);
        self.masks[i] = last_index(8 * (unsigned)size);
        self.words[i] = load_word(padded.data + 8 * i) & self.masks[i];
    }
    return self;
}

static inline bool has_text_start(const char *padded, const text_start *start)
{
    return (load_word(padded) & start->masks[0]) == start->words[0] &&
           (load_word(padded + 8) & start->masks[1]) == start->words[1];
}

#endif
