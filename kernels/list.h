/* Every built-in kernel, in the order in which they are shown. X(id) is skinlab_id_kernel. */
#ifndef SKINLAB_LIST_H
#define SKINLAB_LIST_H

#include "compiler.h"
#include "skinlab.h"

/* Block kernels are listed from the narrowest to the widest. */
/* clang-format off */
#if defined(TARGET_X86_64)
#define VECTOR_KERNELS(X) X(sse) X(avx2) X(fma) X(avx512)
#define BLOCK_KERNELS(X) X(block_sse) X(block_avx2) X(block_avx512)
#elif defined(TARGET_ARM64)
#define VECTOR_KERNELS(X) X(neon)
#define BLOCK_KERNELS(X) X(block_neon)
#elif defined(TARGET_WASM)
#define VECTOR_KERNELS(X)
#define BLOCK_KERNELS(X) X(block_simd128)
#else
#define VECTOR_KERNELS(X)
#define BLOCK_KERNELS(X)
#endif

#define KERNELS(X) \
    X(naive) \
    X(aos) \
    X(precomputed) \
    X(padded) \
    VECTOR_KERNELS(X) \
    BLOCK_KERNELS(X) \
    X(auto) \
    X(dq) \
    X(dq_auto)
/* clang-format on */

#define DECLARE_KERNEL(id) extern const skinlab_kernel skinlab_##id##_kernel;
KERNELS(DECLARE_KERNEL)
/* Only `auto` uses this one, where there are no vectors. */
DECLARE_KERNEL(block_scalar)

#endif
