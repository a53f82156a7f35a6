/* Eight bytes of text as one number, the first byte lowest. */
#ifndef TEXT_WORD_H
#define TEXT_WORD_H

#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

static inline uint64_t word_in_text_order(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

static inline uint64_t load_word(const void *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word_in_text_order(word);
}

static inline void store_word(void *to, uint64_t word)
{
    word = word_in_text_order(word);
    memcpy(to, &word, sizeof word);
}

static inline unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

/* Sets the top bit of each byte that equals `byte`, and no other. */
static inline uint64_t word_find(uint64_t word, char byte)
{
    const uint64_t differs = word ^ EACH_BYTE(byte);
    return ~(((differs & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | differs) & EACH_BYTE(0x80);
}

#endif
