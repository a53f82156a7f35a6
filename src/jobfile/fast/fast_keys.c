#include "jobfile/fast/fast_keys.h"

/* With no mask, no text has this word. */
static const key_text no_guess = {.words = {1}};

void fast_keys_init(fast_keys *self)
{
    for (size_t style = 0; style < 2; style++)
        for (size_t previous = 0; previous <= KEY_COUNT; previous++)
            for (size_t i = 0; i < KEY_GUESSES; i++)
                self->after[style][previous][i] = no_guess;
}

const key_text *fast_keys_learn(key_text guesses[KEY_GUESSES], const char *at, bool is_in_braces)
{
    const char *start = at + (is_in_braces ? strspn(at, " ") : 0);
    const size_t is_quoted = *start == '"';
    const span name = {start + is_quoted, strspn(start + is_quoted, "abcdefghijklmnopqrstuvwxyz_")};
    const char *colon = name.data + name.size + is_quoted;
    const size_t size = (size_t)(colon + 2 - at);
    const key which = key_find(name);
    if (which == NO_KEY || size > UINT8_MAX || (is_quoted && colon[-1] != '"') || colon[0] != ':' ||
        colon[1] != ' ')
        return NULL;
    key_text learnt = no_guess;
    for (size_t i = 0; size <= sizeof learnt.words && i < 2; i++) {
        learnt.masks[i] = last_index(8 * (unsigned)smaller(size - smaller(size, 8 * i), 8));
        learnt.words[i] = load_word(at + 8 * i) & learnt.masks[i];
    }
    learnt.size = (uint8_t)size;
    learnt.name_start = (uint8_t)(name.data - at);
    learnt.name_size = (uint8_t)name.size;
    learnt.key = which;
    memmove(guesses + 1, guesses, (KEY_GUESSES - 1) * sizeof *guesses);
    guesses[0] = learnt;
    return guesses;
}
