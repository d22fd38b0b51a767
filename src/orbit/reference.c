/* The arithmetic is fixed point, on GMP's integers. An error made where the derivative has grown
 * large amounts to a much smaller move of the start, so bits are dropped as it grows, and taken
 * up again when a pass near 0 shrinks it. */
#include "orbit/reference.h"

#include "base/memory.h"
#include "kernel/job.h"

#include <stdlib.h>

/* An orbit whose derivative has shrunk by this many bits is attracted to a cycle. */
#define SETTLED_BITS 100
#define BIT_GRAIN 32
#define LEAST_BITS 64
/* Outside this range GMP's whole product is the faster. */
#define LEAST_SHORT_LIMBS 20
#define MOST_SHORT_LIMBS 80
#define GUARD_LIMBS 3

/* (x + iy) / 2^bits */
typedef struct {
    mpz_t x, y;
    long bits;
} Fixed;

struct Reference {
    OrbitKind kind;
    Map map;
    bool folds;
    double escape_norm, tolerance;
    double settled; /* the orbit ends before log2 of `product` falls below this */

    Fixed whole_c, c; /* the second is cut to the bits of z */
    Fixed z;
    Fixed power; /* z^power, of the last point */
    mpz_t scratch[3];
    WideMatrix slope;   /* of the last point, by whatever neighbours differ in */
    WideMatrix product; /* its derivative by z, leaving out a first step from 0 */

    WideComplex *points;
    WideSquare *squares;
    size_t count, capacity;
    bool ended;
    double miss;
};

static void fixed_init(Fixed *fixed, long bits, mpfr_srcptr re, mpfr_srcptr im)
{
    mpz_inits(fixed->x, fixed->y, NULL);
    fixed->bits = bits;
    for (int part = 0; re && part < 2; part++) {
        mpfr_srcptr value = part ? im : re;
        mpfr_t scaled;
        mpfr_init2(scaled, mpfr_get_prec(value));
        mpfr_mul_2si(scaled, value, bits, MPFR_RNDN);
        mpfr_get_z(part ? fixed->y : fixed->x, scaled, MPFR_RNDN);
        mpfr_clear(scaled);
    }
}

static void fixed_set(Fixed *to, const Fixed *from, long bits)
{
    long excess = from->bits - bits;
    void (*shift)(mpz_ptr, mpz_srcptr, mp_bitcnt_t) = excess > 0 ? mpz_tdiv_q_2exp : mpz_mul_2exp;
    shift(to->x, from->x, (mp_bitcnt_t)labs(excess));
    shift(to->y, from->y, (mp_bitcnt_t)labs(excess));
    to->bits = bits;
}

/* The mantissa of value / 2^bits. */
static double round_part(mpz_srcptr value, long bits, int *exponent)
{
    long place;
    double mantissa = 2 * mpz_get_d_2exp(&place, value);
    *exponent = mantissa == 0 ? WIDE_ZERO_EXPONENT : (int)(place - 1 - bits);
    return mantissa;
}

static WideSquare round_parts(const Fixed *fixed)
{
    WideSquare parts;
    parts.x = round_part(fixed->x, fixed->bits, &parts.x_exponent);
    parts.y = round_part(fixed->y, fixed->bits, &parts.y_exponent);
    return parts;
}

static WideComplex round_point(const Fixed *fixed)
{
    WideSquare parts = round_parts(fixed);
    int exponent = parts.x_exponent > parts.y_exponent ? parts.x_exponent : parts.y_exponent;
    return (WideComplex){parts.x * quick_exp2(parts.x_exponent - exponent),
                         parts.y * quick_exp2(parts.y_exponent - exponent), exponent};
}

/* Long multiplication without its lowest columns, which hold far less than the rounding of the
 * factors has already cost. That is nearly half of the work. `product` is neither factor. */
static void short_product(mpz_ptr product, mpz_srcptr a, mpz_srcptr b)
{
    mp_size_t a_size = (mp_size_t)mpz_size(a);
    mp_size_t b_size = (mp_size_t)mpz_size(b);
    mp_size_t shorter = a_size < b_size ? a_size : b_size;
    if (shorter < LEAST_SHORT_LIMBS || shorter > MOST_SHORT_LIMBS) {
        mpz_mul(product, a, b);
        return;
    }
    mp_size_t first_column = shorter - GUARD_LIMBS;
    mp_srcptr a_limbs = mpz_limbs_read(a);
    mp_srcptr b_limbs = mpz_limbs_read(b);
    mp_ptr limbs = mpz_limbs_write(product, a_size + b_size);
    mpn_zero(limbs, a_size);
    for (mp_size_t row = 0; row < b_size; row++) {
        mp_size_t skip = row < first_column ? first_column - row : 0;
        limbs[row + a_size] =
            mpn_addmul_1(limbs + row + skip, a_limbs + skip, a_size - skip, b_limbs[row]);
    }
    mpz_limbs_finish(product, (a_size + b_size) * mpz_sgn(a) * mpz_sgn(b));
}

/* Two multiplications. `to` may be `from`. */
static void fixed_square(Fixed *to, const Fixed *from, mpz_t scratch[3])
{
    mpz_add(scratch[0], from->x, from->y);
    mpz_sub(scratch[1], from->x, from->y);
    mpz_add(scratch[2], from->y, from->y);
    short_product(to->y, scratch[2], from->x);
    short_product(to->x, scratch[0], scratch[1]);
    to->bits = 2 * from->bits;
}

static void fixed_multiply(Fixed *product, const Fixed *factor, mpz_t scratch[3])
{
    mpz_mul(scratch[0], product->x, factor->x);
    mpz_submul(scratch[0], product->y, factor->y);
    mpz_mul(scratch[1], product->x, factor->y);
    mpz_addmul(scratch[1], product->y, factor->x);
    mpz_swap(product->x, scratch[0]);
    mpz_swap(product->y, scratch[1]);
    product->bits += factor->bits;
}

/* Keeps as many significant bits as z has, and some, however small the value is. */
static void trim_power(Reference *reference, size_t significant)
{
    Fixed *power = &reference->power;
    size_t x_bits = mpz_sizeinbase(power->x, 2);
    size_t y_bits = mpz_sizeinbase(power->y, 2);
    size_t bits = x_bits > y_bits ? x_bits : y_bits;
    if (bits > significant)
        fixed_set(power, power, power->bits - (long)(bits - significant));
}

static void raise_z(Reference *reference)
{
    const Fixed *z = &reference->z;
    Fixed *power = &reference->power;
    int exponent = reference->map.power;
    size_t significant = (size_t)z->bits + LEAST_BITS;
    fixed_square(power, z, reference->scratch);
    for (int bit = exponent >= 8 ? 4 : exponent >= 4 ? 2 : 1; bit > 0; bit /= 2) {
        if (exponent & bit) {
            trim_power(reference, significant);
            fixed_multiply(power, z, reference->scratch);
        }
        if (bit > 1) {
            trim_power(reference, significant);
            fixed_square(power, power, reference->scratch);
        }
    }
}

static bool make_room(Reference *reference, Error *err)
{
    if (reference->count < reference->capacity)
        return true;
    size_t capacity = reference->capacity ? 2 * reference->capacity : 1 << 14;
    WideComplex *points = memory_resize_large(reference->points, capacity, sizeof *points);
    if (points)
        reference->points = points;
    WideSquare *squares = NULL;
    if (reference->folds &&
        (squares = memory_resize_large(reference->squares, capacity, sizeof *squares)))
        reference->squares = squares;
    if (!points || (reference->folds && !squares))
        return error_set(err, ERROR_FAILED, "no memory for a reference orbit of %zu steps",
                         capacity);
    reference->capacity = capacity;
    return true;
}

static void record_z(Reference *reference)
{
    raise_z(reference);
    reference->points[reference->count] = round_point(&reference->z);
    if (reference->folds)
        reference->squares[reference->count] = round_parts(&reference->power);
    reference->count++;
}

static void fold_part(mpz_ptr value, Fold fold)
{
    if (fold == FOLD_ABS)
        mpz_abs(value, value);
    else if (fold == FOLD_NEGATE)
        mpz_neg(value, value);
}

static void step_slope(Reference *reference)
{
    size_t last = reference->count - 1;
    if (last == 0 && reference->kind != ORBIT_OF_POINT)
        return;
    WideMatrix step = wide_step_slope(reference->map, reference->points[last],
                                      reference->folds ? &reference->squares[last] : NULL);
    WideMatrix slope = wide_product(step, reference->slope);
    if (reference->kind == ORBIT_OF_PARAMETER)
        slope = wide_sum(slope, WIDE_IDENTITY);
    reference->slope = wide_normalised(slope);
    reference->product = wide_normalised(wide_product(step, reference->product));
}

/* Returns log2 of the new point's least derivative. */
static double step(Reference *reference)
{
    step_slope(reference);
    double gain = wide_log2_least_gain(reference->slope);
    double needed = larger(-(gain + reference->tolerance), LEAST_BITS);
    long bits = (long)smaller(needed + BIT_GRAIN - 1, (double)reference->whole_c.bits) & -BIT_GRAIN;
    if (bits != reference->c.bits)
        fixed_set(&reference->c, &reference->whole_c, bits);

    Fixed *z = &reference->z;
    fixed_set(z, &reference->power, bits);
    fold_part(z->x, reference->map.re);
    fold_part(z->y, reference->map.im);
    mpz_add(z->x, z->x, reference->c.x);
    mpz_add(z->y, z->y, reference->c.y);
    record_z(reference);
    return gain;
}

static bool ends_here(Reference *reference, double gain, double reach)
{
    reference->miss = -INFINITY;
    if (reference->count == 1 && reference->kind != ORBIT_OF_POINT)
        return false;
    WideComplex z = reference->points[reference->count - 1];
    if (z.exponent >= 0 &&
        (z.x * z.x + z.y * z.y) * quick_exp2(2 * z.exponent) > reference->escape_norm)
        return true;
    /* The derivative is least just after the cycle's closest pass to 0. Ending on that pass lets a
     * rebased sample keep the precision that holds it in the basin, however small that is. */
    double size = wide_log2(z);
    int power = reference->map.power;
    if (wide_log2_gain(reference->product) + quick_log2(power) + (power - 1) * size <
        reference->settled)
        return true;
    double miss = size - gain;
    if (miss < reach)
        reference->miss = miss;
    return miss < reach;
}

Reference *reference_create(const ReferenceDesc *desc)
{
    Reference *reference = memory_zeroed(1, sizeof *reference);
    reference->kind = desc->kind;
    reference->map = desc->map;
    reference->folds = map_shape(desc->map) == SHAPE_FOLDED;
    reference->escape_norm = desc->escape_radius * desc->escape_radius;
    reference->tolerance = smaller(desc->tolerance, -LEAST_BITS);
    /* A point that passes near 0 loses derivative without being attracted to anything, but no more
     * than this unless a neighbour within any usable reach lands on 0. */
    reference->settled = -SETTLED_BITS;
    if (desc->kind == ORBIT_OF_POINT)
        reference->settled += (desc->map.power - 1) * reference->tolerance;

    long most_bits = (long)-(reference->settled + reference->tolerance) + BIT_GRAIN;
    fixed_init(&reference->whole_c, most_bits, desc->c_re, desc->c_im);
    fixed_init(&reference->z, (long)-reference->tolerance, desc->start_re, desc->start_im);
    fixed_init(&reference->c, 0, NULL, NULL);
    fixed_init(&reference->power, 0, NULL, NULL);
    mpz_inits(reference->scratch[0], reference->scratch[1], reference->scratch[2], NULL);
    reference->slope = reference->product = WIDE_IDENTITY;
    return reference;
}

void reference_destroy(Reference *reference)
{
    if (!reference)
        return;
    mpz_clears(reference->whole_c.x, reference->whole_c.y, reference->c.x, reference->c.y,
               reference->z.x, reference->z.y, reference->power.x, reference->power.y,
               reference->scratch[0], reference->scratch[1], reference->scratch[2], NULL);
    free(reference->points);
    free(reference->squares);
    free(reference);
}

bool reference_extend(Reference *reference, uint32_t length, double reach, const Monitor *monitor,
                      Error *err)
{
    if (reference->count == 0) {
        if (!make_room(reference, err))
            return false;
        record_z(reference);
    }
    double gain = wide_log2_least_gain(reference->slope);
    while (!(reference->ended = ends_here(reference, gain, reach)) && reference->count <= length) {
        /* Often enough to stop within milliseconds, however many the digits. */
        if (reference->count % 256 == 0 || reference->z.bits > 8192) {
            double progress = larger((double)reference->count / length, gain / larger(-reach, 1));
            if (!monitor_report(monitor, "reference orbit", smaller(progress, 1), err))
                return false;
        }
        if (!make_room(reference, err))
            return false;
        gain = step(reference);
    }
    return true;
}

Orbit reference_orbit(const Reference *reference)
{
    return (Orbit){reference->points, reference->squares, (uint32_t)reference->count - 1,
                   reference->ended,  reference->miss,    sqrt(reference->escape_norm)};
}
