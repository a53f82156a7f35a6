/* How a fast item's key is read. Items repeat their layout, so it first tries the text that last
 * followed the previous key. */
#ifndef JOBFILE_FAST_FAST_KEYS_H
#define JOBFILE_FAST_FAST_KEYS_H

#include "jobfile/fast/text_start.h"
#include "query/key.h"

_Static_assert(NO_KEY < 64, "the scanner asks a key_set whether it has NO_KEY");

/* A key as it was once written: its name with any quotes, a colon and any space. */
typedef struct {
    text_start start;
    uint8_t size, name_start, name_size;
    key key; /* NO_KEY for one that is ignored */
} key_text;

enum { KEY_GUESSES = 4 };

typedef struct {
    /* In a block and in braces; after each key, and after NO_KEY at an item's start. */
    key_text after[2][KEY_COUNT + 1][KEY_GUESSES];
} fast_keys;

void fast_keys_init(fast_keys *self);

/* Reads a key the slow way, and makes it the first of the guesses. */
const key_text *fast_keys_learn(key_text guesses[KEY_GUESSES], const char *at, bool is_in_braces);

/* NULL unless the padded text starts with a key that is known or ignored. */
static inline const key_text *fast_keys_read(fast_keys *self, const char *at, key previous,
                                             bool is_in_braces)
{
    key_text *guesses = self->after[is_in_braces][previous];
    for (const key_text *guess = guesses; guess < guesses + KEY_GUESSES; guess++)
        if (has_text_start(at, &guess->start))
            return guess;
    return fast_keys_learn(guesses, at, is_in_braces);
}

#endif
