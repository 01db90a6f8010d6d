#include "compiler.h"
#include "skinlab.h"

#if defined(TARGET_X86_64)
#if defined(HAS_GNU_EXTENSIONS)
#include <cpuid.h>
#else
#include <intrin.h>
#endif

enum { EAX, EBX, ECX, EDX };

static uint32_t ask_cpu(unsigned leaf, int answer)
{
    uint32_t registers[4];
#if defined(HAS_GNU_EXTENSIONS)
    __cpuid_count(leaf, 0, registers[EAX], registers[EBX], registers[ECX], registers[EDX]);
#else
    __cpuidex((int *)registers, (int)leaf, 0);
#endif
    return registers[answer];
}

/* Which registers the system saves when it switches threads. */
static uint32_t saved_registers(void)
{
#if defined(HAS_GNU_EXTENSIONS)
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#else
    return (uint32_t)_xgetbv(0);
#endif
}

static int has_all(uint32_t bits, uint32_t wanted)
{
    return (bits & wanted) == wanted;
}

static uint32_t detect_features(void)
{
    const uint32_t fma = 1u << 12, xgetbv_and_avx = 3u << 27, avx2 = 1u << 5;
    const uint32_t avx512_f_dq_bw_vl = 3u << 16 | 3u << 30, ymm_saved = 0x06, zmm_saved = 0xe6;
    uint32_t basic = ask_cpu(1, ECX);
    if (!has_all(basic, xgetbv_and_avx) || !has_all(saved_registers(), ymm_saved))
        return SKINLAB_CPU_SSE2;
    uint32_t extended = ask_cpu(0, EAX) >= 7 ? ask_cpu(7, EBX) : 0;
    int avx512 = has_all(extended, avx512_f_dq_bw_vl) && has_all(saved_registers(), zmm_saved);
    return SKINLAB_CPU_SSE2 | (basic & fma ? SKINLAB_CPU_FMA : 0) |
           (extended & avx2 ? SKINLAB_CPU_AVX2 : 0) | (avx512 ? SKINLAB_CPU_AVX512 : 0);
}

/* A virtual machine takes microseconds to answer, and the separate passes ask in every call.
 * Threads that race here all store the same word. */
static uint32_t native_features(void)
{
#if defined(HAS_GNU_EXTENSIONS)
    static _Atomic uint32_t known;
#else
    static volatile uint32_t known;
#endif
    uint32_t features = known;
    if (!features)
        known = features = detect_features();
    return features;
}
#elif defined(TARGET_ARM64)
#define native_features() SKINLAB_CPU_NEON
#elif defined(TARGET_WASM)
/* A runtime without SIMD128 refuses the whole module. */
#define native_features() SKINLAB_CPU_SIMD128
#else
#define native_features() 0u
#endif

uint32_t skinlab_cpu_features(skinlab_isa max_isa)
{
    switch (max_isa) {
    case SKINLAB_ISA_SCALAR:
        return 0;
    case SKINLAB_ISA_SSE:
        return native_features() & (SKINLAB_CPU_SSE2 | SKINLAB_CPU_NEON | SKINLAB_CPU_SIMD128);
    case SKINLAB_ISA_AVX2:
        return native_features() & ~(uint32_t)SKINLAB_CPU_AVX512;
    default:
        return native_features();
    }
}
