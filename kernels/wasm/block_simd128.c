/* WebAssembly's SIMD128 for the block kernel; blocks/kernel.h says what each name does. */
#include "bound.h"

#include <wasm_simd128.h>

typedef v128_t vector;
#define SPECIALISED 3

#define splat wasm_f32x4_splat
#define add wasm_f32x4_add
#define subtract wasm_f32x4_sub
#define multiply wasm_f32x4_mul
#define divide wasm_f32x4_div
#define bit_and wasm_v128_and
#define bit_xor wasm_v128_xor
#define load wasm_v128_load
#define store wasm_v128_store
#define store_streaming store
#define SHIFT_LEFT wasm_i32x4_shl
/* These two are one instruction on x86, unlike the ones that pass on a NaN. */
#define minimum(a, b) wasm_f32x4_pmin(b, a)
#define maximum(a, b) wasm_f32x4_pmax(b, a)
#define multiply_add(a, b, c) add(multiply(a, b), c)
#define reciprocal_root(v) divide(splat(1), wasm_f32x4_sqrt(v))
#define fence_stores() (void)0
#define splat_word(quad, i) wasm_v128_load32_splat((quad) + (i))
#define zip_low(a, b) wasm_i32x4_shuffle(a, b, 0, 4, 1, 5)
#define zip_high(a, b) wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)
#define SHUFFLE(a, b, i, j, k, l) wasm_i32x4_shuffle(a, b, i, j, 4 + (k), 4 + (l))

#include "blocks/one_quad.h"

DEFINE_BLOCK_KERNEL(block_simd128, "block-simd128", "Joint-union blocks of 4 vertices",
                    SKINLAB_CPU_SIMD128);
