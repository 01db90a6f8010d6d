/* Stands in for the compiler's header, so that the AVX-512 kernels run on any CPU. SIMDe has their
 * intrinsics in portable C, except for those below. */
#ifndef TESTS_KERNELS_EMULATED_IMMINTRIN_H
#define TESTS_KERNELS_EMULATED_IMMINTRIN_H

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* It faults on an address that is not aligned, as the instruction does. */
static inline void emulated_stream(float *to, __m512 v)
{
    if ((uintptr_t)to % sizeof v)
        abort();
    memcpy(to, &v, sizeof v);
}

/* As far off as the instruction may be. */
static inline __m512 emulated_rsqrt14(__m512 v)
{
    return _mm512_div_ps(_mm512_set1_ps(1 + 0x1p-14f), _mm512_sqrt_ps(v));
}

static inline __m512 emulated_permutevar(__m512 v, __m512i control)
{
    float from[16], to[16];
    int32_t words[16];
    memcpy(from, &v, sizeof v);
    memcpy(words, &control, sizeof control);
    for (int i = 0; i < 16; i++)
        to[i] = from[i / 4 * 4 + (words[i] & 3)];
    return _mm512_loadu_ps(to);
}

static inline __m256 emulated_extract(__m512 v, size_t half)
{
    __m256 result;
    memcpy(&result, (char *)&v + half * sizeof result, sizeof result);
    return result;
}

static inline __m512 emulated_shuffle(__m512 a, __m512 b, int control)
{
    float from[2][16], to[16];
    memcpy(from[0], &a, sizeof a);
    memcpy(from[1], &b, sizeof b);
    for (int i = 0; i < 16; i++)
        memcpy(&to[i], &from[i % 4 / 2][i / 4 * 4 + (control >> 2 * (i % 4) & 3)], sizeof(float));
    return _mm512_loadu_ps(to);
}

static inline void emulated_mask_store(void *to, unsigned mask, __m128 v)
{
    for (size_t i = 0; i < 4; i++)
        if (mask >> i & 1)
            memcpy((char *)to + 4 * i, (char *)&v + 4 * i, 4);
}

#undef _mm512_permutevar_ps
#undef _mm512_extractf32x8_ps
#undef _mm512_stream_ps
#undef _mm512_rsqrt14_ps
#undef _mm512_shuffle_ps
#undef _mm512_permute_ps
#undef _mm_mask_storeu_ps
#define _mm512_permutevar_ps emulated_permutevar
#define _mm512_extractf32x8_ps emulated_extract
#define _mm512_stream_ps emulated_stream
#define _mm512_rsqrt14_ps emulated_rsqrt14
#define _mm512_shuffle_ps emulated_shuffle
#define _mm512_permute_ps(v, control) emulated_shuffle(v, v, control)
#define _mm_mask_storeu_ps emulated_mask_store

#endif
