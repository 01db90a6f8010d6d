/* Makes a CPU with AVX2 claim AVX-512, for the kernels that are built with immintrin.h here. */
#include <stdbool.h>

#define skinlab_cpu_features real_cpu_features
#include "kernels/cpu.c" /* NOLINT(bugprone-suspicious-include) */
#undef skinlab_cpu_features

uint32_t skinlab_cpu_features(skinlab_isa max_isa);

uint32_t skinlab_cpu_features(skinlab_isa max_isa)
{
    uint32_t features = real_cpu_features(max_isa);
    bool allowed = max_isa == SKINLAB_ISA_NATIVE || max_isa == SKINLAB_ISA_AVX512;
    return features | (allowed && features & SKINLAB_CPU_AVX2 ? SKINLAB_CPU_AVX512 : 0);
}
