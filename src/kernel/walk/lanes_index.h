/* For lanes that are each at their own point of the reference orbit. They are floats. */
#pragma once

#include "kernel/walk/params.h"

#if LANE_BYTES

typedef LaneBits Indices;
/* The result of a comparison as a vector has it, which is quicker to apply than a Mask. */
typedef LaneBits Choice;

KERNEL_FN Choice choice_less(Lanes a, Lanes b)
{
    return (Choice)(a < b);
}

KERNEL_FN Choice choice_or_at(Choice choice, Indices indices, uint32_t index)
{
    return choice | (Choice)(indices == index);
}

KERNEL_FN Indices indices_zeroed(Choice choice, Indices indices)
{
    return indices & ~choice;
}

KERNEL_FN Lanes lanes_zeroed(Choice choice, Lanes value)
{
    return (Lanes)((LaneBits)value & ~choice);
}

KERNEL_FN Lanes lanes_chosen(Choice choice, Lanes chosen, Lanes otherwise)
{
    return (Lanes)(((LaneBits)chosen & choice) | ((LaneBits)otherwise & ~choice));
}

KERNEL_FN Mask indices_equal(Indices a, Indices b)
{
    return lanes_less(lanes_zeroed((Choice)(a == b), lanes_of(1)), lanes_of(1));
}

/* Both are for whole numbers below WHOLE_SHIFTER. */
KERNEL_FN Indices indices_of(Lanes value)
{
    return lanes_to_bits(value + WHOLE_SHIFTER) - lanes_to_bits(lanes_of(WHOLE_SHIFTER));
}

KERNEL_FN Lanes indices_value(Indices indices)
{
    return lanes_from_bits(indices + lanes_to_bits(lanes_of(WHOLE_SHIFTER))) - WHOLE_SHIFTER;
}

#else

typedef uint32_t Indices;
typedef bool Choice;

KERNEL_FN Choice choice_less(Lanes a, Lanes b)
{
    return lanes_less(a, b);
}

KERNEL_FN Choice choice_or_at(Choice choice, Indices indices, uint32_t index)
{
    return mask_or(choice, indices == index);
}

KERNEL_FN Indices indices_zeroed(Choice choice, Indices indices)
{
    return choice ? 0 : indices;
}

KERNEL_FN Lanes lanes_zeroed(Choice choice, Lanes value)
{
    return lanes_select(choice, lanes_of(0), value);
}

KERNEL_FN Lanes lanes_chosen(Choice choice, Lanes chosen, Lanes otherwise)
{
    return lanes_select(choice, chosen, otherwise);
}

KERNEL_FN Mask indices_equal(Indices a, Indices b)
{
    return a == b;
}

KERNEL_FN Indices indices_of(Lanes value)
{
    return (Indices)value;
}

KERNEL_FN Lanes indices_value(Indices indices)
{
    return (Lanes)indices;
}

#endif

KERNEL_FN Pair pair_zeroed(Choice choice, Pair value)
{
    return pair(lanes_zeroed(choice, value.x), lanes_zeroed(choice, value.y));
}

KERNEL_FN Pair pair_chosen(Choice choice, Pair chosen, Pair otherwise)
{
    return pair(lanes_chosen(choice, chosen.x, otherwise.x),
                lanes_chosen(choice, chosen.y, otherwise.y));
}

#if LANE_BYTES == 64

/* Given a mask that it knows to be full, GCC leaves the target uncleared, and each gather then
 * waits for whatever was last there. */
KERNEL_FN __m512 gather_eight(const FloatPoint *first, __m256i at)
{
    __mmask8 all = UINT8_MAX;
    __asm__("" : "+k"(all));
    return _mm512_castpd_ps(
        _mm512_mask_i32gather_pd(_mm512_setzero_pd(), all, at, first, sizeof *first));
}

#elif defined(X86)

KERNEL_FN __m128 load_two(const FloatPoint *first, const uint32_t *at)
{
    __m128 low = _mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)&first[at[0]]));
    return _mm_loadh_pi(low, (const __m64 *)&first[at[1]]);
}

#endif

/* The two floats that lie `offset` bytes into each lane's record, of `size` bytes. */
KERNEL_FN Pair gather_pairs(const void *records, size_t size, Indices indices, size_t offset)
{
    const char *bytes = (const char *)__builtin_assume_aligned(records, 16);
#ifdef X86
    const FloatPoint *first = (const FloatPoint *)(bytes + offset);
    const Indices scaled = indices * (uint32_t)(size / sizeof *first);
#endif
#if LANE_BYTES == 64
    __m512 low = gather_eight(first, _mm512_castsi512_si256((__m512i)scaled));
    __m512 high = gather_eight(first, _mm512_extracti64x4_epi64((__m512i)scaled, 1));
    const Indices evens = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return pair(_mm512_permutex2var_ps(low, (__m512i)evens, high),
                _mm512_permutex2var_ps(low, (__m512i)(evens + 1), high));
#elif defined(X86)
    /* AVX2's gathers are slower than this on many processors. */
    uint32_t at[LANE_COUNT];
    memcpy(at, &scaled, sizeof at);
    __asm__("" : "+m"(at)); /* or the compiler extracts them one by one, with more shuffles */
#if LANE_BYTES == 32
    Lanes low = _mm256_set_m128(load_two(first, at + 4), load_two(first, at));
    Lanes high = _mm256_set_m128(load_two(first, at + 6), load_two(first, at + 2));
#else
    Lanes low = load_two(first, at);
    Lanes high = load_two(first, at + 2);
#endif
    return pair(X86(shuffle, )(low, high, _MM_SHUFFLE(2, 0, 2, 0)),
                X86(shuffle, )(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
#else
    Pair gathered = pair_of(0, 0);
    UNROLL
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        FloatPoint point;
        memcpy(&point, __builtin_assume_aligned(bytes + size * LANE(indices, lane) + offset, 8),
               sizeof point);
        LANE(gathered.x, lane) = point.x;
        LANE(gathered.y, lane) = point.y;
    }
    return gathered;
#endif
}

KERNEL_FN Pair reference_point(const KernelParams *params, Indices indices)
{
    return gather_pairs(params->table.points, sizeof(PlainPoint), indices, offsetof(PlainPoint, x));
}
