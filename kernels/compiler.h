/* All that the library asks of a compiler beyond C11, each with a form that any compiler takes. */
#ifndef SKINLAB_COMPILER_H
#define SKINLAB_COMPILER_H

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define TARGET_X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define TARGET_ARM64
#elif defined(__wasm__)
#define TARGET_WASM
#endif

#if defined(__GNUC__) || defined(__clang__)
#define HAS_GNU_EXTENSIONS
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

/* INLINE is for helpers whose constants must fold, so that each caller gets its own code, and
 * UNROLLED for loops with a constant count. In a debug or sanitizer build they would only take
 * minutes to compile. */
#if defined(HAS_GNU_EXTENSIONS) && defined(__OPTIMIZE__) && !defined(SANITIZED)
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)") for
#else
#define UNROLLED _Pragma("GCC unroll 16") for
#endif
#elif defined(_MSC_VER) && !defined(HAS_GNU_EXTENSIONS)
#define INLINE static __forceinline
#define UNROLLED for
#else
#define INLINE static inline
#define UNROLLED for
#endif

/* ROLLED is for loops too short to repay what unrolling or vectorising them sets up. */
#if defined(__clang__)
#define ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)") for
#elif defined(__GNUC__)
#define ROLLED _Pragma("GCC unroll 1") for
#else
#define ROLLED for
#endif

#ifdef HAS_GNU_EXTENSIONS
#ifdef __clang__
#define OUT_OF_LINE static __attribute__((noinline, unused))
#else
#define OUT_OF_LINE static __attribute__((noinline, noclone, unused))
#endif
#define UNUSED __attribute__((unused))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
/* Hides where a number or pointer came from, so that loads stay as and where they are written. */
#define OPAQUE(variable) __asm__ volatile("" : "+r"(variable))
/* Has two x86 vectors computed by this point. */
#define SETTLE_X86(a, b) __asm__ volatile("" : "+x"(a), "+x"(b))
/* Into L2, which can have many more lines on their way than L1. */
#define PREFETCH(address) __builtin_prefetch(address, 0, 2)
#else
#ifdef _MSC_VER
#define OUT_OF_LINE static __declspec(noinline)
#else
#define OUT_OF_LINE static
#endif
#define UNUSED
#define RARELY(condition) (condition)
#define OPAQUE(variable) (void)0
#define SETTLE_X86(a, b) (void)0
#if defined(_MSC_VER) && defined(TARGET_X86_64)
#include <xmmintrin.h>
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#else
#define PREFETCH(address) (void)(address)
#endif
#endif

/* The place of the lowest bit that is set. One must be. */
INLINE unsigned lowest_bit(unsigned long long bits)
{
#ifdef HAS_GNU_EXTENSIONS
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

/* On MinGW, plain `printf` means Microsoft's, which is not the one that C11 code gets. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(HAS_GNU_EXTENSIONS)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

#endif
