#include "jobfile/fast/fast_keys.h"

#include "jobfile/key_advice.h"

/* With no mask, no text has this word. */
static const key_text no_guess = {.start.words = {1}};

void fast_keys_init(fast_keys *self)
{
    for (size_t style = 0; style < 2; style++)
        for (size_t previous = 0; previous <= KEY_COUNT; previous++)
            for (size_t i = 0; i < KEY_GUESSES; i++)
                self->after[style][previous][i] = no_guess;
}

/* Returns the place after the colon and its space, or NULL. As in JSON, a quoted key in braces
 * needs no space after its colon. */
static const char *skip_colon(const char *at, bool is_quoted, bool is_in_braces)
{
    if (is_quoted && *at++ != '"')
        return NULL;
    at += strspn(at, " ");
    if (*at++ != ':')
        return NULL;
    return *at == ' ' ? at + 1 : is_quoted && is_in_braces ? at : NULL;
}

const key_text *fast_keys_learn(key_text guesses[KEY_GUESSES], const char *at, bool is_in_braces)
{
    const bool is_quoted = *at == '"';
    const span name = {at + is_quoted, strspn(at + is_quoted, "abcdefghijklmnopqrstuvwxyz_-")};
    const char *end = skip_colon(name.data + name.size, is_quoted, is_in_braces);
    if (!end || end - at > UINT8_MAX)
        return NULL;
    const size_t size = (size_t)(end - at);
    const key which = key_find(name);
    if (which == NO_KEY && !is_ignored_key(name))
        return NULL;
    key_text learnt = no_guess;
    if (size <= TEXT_START_SIZE)
        learnt.start = text_start_of((span){at, size});
    learnt.size = (uint8_t)size;
    learnt.name_start = (uint8_t)(name.data - at);
    learnt.name_size = (uint8_t)name.size;
    learnt.key = which;
    memmove(guesses + 1, guesses, (KEY_GUESSES - 1) * sizeof *guesses);
    guesses[0] = learnt;
    return guesses;
}
