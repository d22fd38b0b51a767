/* Lanes in a vector register: the operations of lanes_scalar.h. Included by lanes.h. */
#pragma once

#define LANE_COUNT (LANE_BYTES * 8 / REAL_BITS)
typedef Real Lanes __attribute__((vector_size(LANE_BYTES)));
typedef RealBits LaneBits __attribute__((vector_size(LANE_BYTES)));
typedef uint32_t Mask;
#define ALL_LANES ((1U << LANE_COUNT) - 1)

/* NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name to declare. */
#define FOR_LANES(lane, mask)                                                                      \
    for (int rest = (int)(mask), lane; rest && (lane = __builtin_ctz((Mask)rest), true);           \
         rest &= rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */
#define LANE(lanes, lane) (lanes)[lane]

#if defined(__x86_64__)
#include <immintrin.h>
#if LANE_BYTES == 64
#define X86_WIDTH(name) _mm512_##name
#elif LANE_BYTES == 32
#define X86_WIDTH(name) _mm256_##name
#else
#define X86_WIDTH(name) _mm_##name
#endif
#if REAL_BITS == 32
#define X86(name, tail) X86_WIDTH(name##_ps##tail)
#else
#define X86(name, tail) X86_WIDTH(name##_pd##tail)
#endif
#elif defined(__aarch64__)
#include <arm_neon.h>
#if REAL_BITS == 32
#define NEON(name) name##q_f32
#define NEON_SUM vaddvq_u32
#else
#define NEON(name) name##q_f64
#define NEON_SUM vaddvq_u64
#endif
#else
#error "vectors need x86-64 or AArch64"
#endif

KERNEL_FN Mask mask_but(Mask mask, Mask other)
{
    return mask & ~other;
}

KERNEL_FN Mask mask_of(int lane, bool included)
{
    return (Mask)included << lane;
}

KERNEL_FN Lanes lanes_of(Real value)
{
    const Lanes zero = {0};
    return value - zero;
}

/* Lane i holds 2^i. */
KERNEL_FN LaneBits lane_flags(void)
{
    LaneBits flags = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANE_COUNT; lane++)
        flags[lane] = (RealBits)1 << lane;
    return flags;
}

KERNEL_FN Lanes lanes_fma(Lanes a, Lanes b, Lanes c)
{
#if defined(__FMA__)
    return X86(fmadd, )(a, b, c);
#elif defined(NEON)
    return NEON(vfma)(c, a, b);
#else
    return a * b + c;
#endif
}

KERNEL_FN Lanes lanes_abs(Lanes a)
{
    return (Lanes)((LaneBits)a & (~(RealBits)0 >> 1));
}

KERNEL_FN Lanes lanes_sqrt(Lanes a)
{
#ifdef X86
    return X86(sqrt, )(a);
#else
    return NEON(vsqrt)(a);
#endif
}

KERNEL_FN Lanes lanes_max(Lanes a, Lanes b)
{
#ifdef X86
    return X86(max, )(a, b);
#else
    return NEON(vmaxnm)(a, b);
#endif
}

KERNEL_FN Lanes lanes_min(Lanes a, Lanes b)
{
#ifdef X86
    return X86(min, )(a, b);
#else
    return NEON(vminnm)(a, b);
#endif
}

KERNEL_FN Mask lanes_less(Lanes a, Lanes b)
{
#if LANE_BYTES == 64
    return X86(cmp, _mask)(a, b, _CMP_LT_OQ);
#elif defined(X86)
    return (Mask)X86(movemask, )((Lanes)(a < b));
#else
    return (Mask)NEON_SUM((LaneBits)(a < b) & lane_flags());
#endif
}

KERNEL_FN Lanes lanes_select(Mask mask, Lanes chosen, Lanes otherwise)
{
#if LANE_BYTES == 64 && REAL_BITS == 32
    return _mm512_mask_blend_ps((__mmask16)mask, otherwise, chosen);
#elif LANE_BYTES == 64
    return _mm512_mask_blend_pd((__mmask8)mask, otherwise, chosen);
#else
    LaneBits passed = (LaneBits)((lane_flags() & (RealBits)mask) == 0);
    return (Lanes)(((LaneBits)otherwise & passed) | ((LaneBits)chosen & ~passed));
#endif
}
