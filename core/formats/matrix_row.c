// GZoltar writes a digit and a space for each cell. That is packed 64 cells at a time; whatever
// deviates from it goes through the plain loop.
#include "formats/matrix_row.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    WORD_BYTES = 128,
    EMPTY_CELL = '0' | ' ' << 8
};

// Each packs up to `words` words, and returns how many were regular.
static size_t pack_portably(const char *text, size_t words, uint64_t *bits) {
    const uint64_t ones = UINT64_C(0x0001000100010001);
    for (size_t word = 0; word < words; word++) {
        uint64_t packed = 0;
        uint64_t stray = 0;
        for (int cell = 0; cell < 64; cell += 4, text += 8) {
            uint64_t four = 0;
            memcpy(&four, text, sizeof four);
            four = GUINT64_FROM_LE(four) ^ (ones * EMPTY_CELL);
            stray |= four & ~ones;
            // The product lines the four low bits up in its top four.
            packed |= (four * UINT64_C(0x1000200040008000)) >> 60 << cell;
        }
        if (stray)
            return word;
        bits[word] = packed;
    }
    return words;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static size_t pack_with_avx2(const char *text, size_t words,
                                                             uint64_t *bits) {
    const __m256i empty = _mm256_set1_epi16(EMPTY_CELL);
    const __m256i all_but_digit = _mm256_set1_epi16(~1);
    const __m256i *source = (const void *)text;
    for (size_t word = 0; word < words; word++) {
        uint64_t packed = 0;
        for (int cell = 0; cell < 64; cell += 32, source += 2) {
            __m256i low = _mm256_xor_si256(_mm256_loadu_si256(source), empty);
            __m256i high = _mm256_xor_si256(_mm256_loadu_si256(source + 1), empty);
            if (!_mm256_testz_si256(_mm256_or_si256(low, high), all_but_digit))
                return word;
            __m256i digits =
                _mm256_permute4x64_epi64(_mm256_packus_epi16(low, high), _MM_SHUFFLE(3, 1, 2, 0));
            packed |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(digits, 7))
                      << cell;
        }
        bits[word] = packed;
    }
    return words;
}
#endif

static size_t pack(const char *text, size_t words, uint64_t *bits) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return pack_with_avx2(text, words, bits);
#endif
    return pack_portably(text, words, bits);
}

static bool is_separator(char character) {
    return character == ' ' || character == '\t' || character == ',' || character == ';';
}

enum verdict matrix_row_parse(const char *line, size_t length, size_t columns, uint64_t *bits,
                              size_t *cells) {
    size_t words = pack(line, MIN(length / WORD_BYTES, columns / 64), bits);
    const char *at = line + words * WORD_BYTES;
    const char *end = line + length;
    while (end > at && is_separator(end[-1]))
        end--;
    for (*cells = words * 64; at < end;) {
        if (is_separator(*at)) {
            at++;
            continue;
        }
        if (!g_ascii_isdigit(*at))
            break;
        bool covered = false;
        for (; at < end && g_ascii_isdigit(*at); at++)
            covered |= *at != '0';
        if (covered && *cells < columns)
            bitset_add(bits, *cells);
        ++*cells;
    }
    if (at + 1 != end || (*at != '+' && *at != '-'))
        return VERDICT_UNKNOWN;
    return *at == '+' ? VERDICT_PASSED : VERDICT_FAILED;
}
