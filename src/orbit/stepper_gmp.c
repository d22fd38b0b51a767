/* Any formula at any precision, on GMP's integers. */
#include "orbit/stepper_arithmetic.h"

#include "base/memory.h"
#include "kernel/job.h"

#include <stdlib.h>

/* Precision changes by so many bits at a time, since c has to be cut afresh for each change. */
#define BIT_GRAIN 32
/* Beyond those of z, in the partial results of a power: their rounding is then negligible. */
#define SPARE_BITS 64
/* Outside this range GMP's whole product is the faster. */
#define LEAST_SHORT_LIMBS 20
#define MOST_SHORT_LIMBS 80
/* A short product keeps so much more than its factors, for the carries that it leaves out. */
#define GUARD_LIMBS (192 / GMP_NUMB_BITS)

/* (x + iy) / 2^bits */
typedef struct {
    mpz_t x, y;
    long bits;
} Fixed;

typedef struct {
    Stepper stepper;
    Map map;
    Fixed whole_c, c; /* the second is cut to the bits of z */
    Fixed z, power;
    mpz_t scratch[3];
} GmpStepper;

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
    *exponent = mantissa == 0 ? FLOATEXP_ZERO_EXPONENT : (int)(place - 1 - bits);
    return mantissa;
}

static FloatexpParts round_parts(const Fixed *fixed)
{
    FloatexpParts parts;
    parts.x = round_part(fixed->x, fixed->bits, &parts.x_exponent);
    parts.y = round_part(fixed->y, fixed->bits, &parts.y_exponent);
    return parts;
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

static size_t longer_part(const Fixed *fixed)
{
    size_t x_bits = mpz_sizeinbase(fixed->x, 2);
    size_t y_bits = mpz_sizeinbase(fixed->y, 2);
    return x_bits > y_bits ? x_bits : y_bits;
}

/* Keeps as many significant bits as z has, and some, however small the value is. */
static void trim_power(GmpStepper *orbit, size_t significant)
{
    Fixed *power = &orbit->power;
    size_t bits = longer_part(power);
    if (bits > significant)
        fixed_set(power, power, power->bits - (long)(bits - significant));
}

/* By binary exponentiation, for powers below 16. */
static void raise_z(GmpStepper *orbit)
{
    const Fixed *z = &orbit->z;
    Fixed *power = &orbit->power;
    int exponent = orbit->map.power;
    size_t significant = (size_t)z->bits + SPARE_BITS;
    fixed_square(power, z, orbit->scratch);
    for (int bit = exponent >= 8 ? 4 : exponent >= 4 ? 2 : 1; bit > 0; bit /= 2) {
        if (exponent & bit) {
            trim_power(orbit, significant);
            fixed_multiply(power, z, orbit->scratch);
        }
        if (bit > 1) {
            trim_power(orbit, significant);
            fixed_square(power, power, orbit->scratch);
        }
    }
}

static void fold_part(mpz_ptr value, Fold fold)
{
    if (fold == FOLD_ABS)
        mpz_abs(value, value);
    else if (fold == FOLD_NEGATE)
        mpz_neg(value, value);
}

static long whole_grains(long bits)
{
    return (bits + BIT_GRAIN - 1) & -BIT_GRAIN;
}

static bool gmp_suits(const StepperDesc *desc)
{
    (void)desc;
    return true;
}

static Stepper *gmp_create(const StepperDesc *desc)
{
    GmpStepper *orbit = memory_zeroed(1, sizeof *orbit);
    orbit->stepper.arithmetic = &gmp_arithmetic;
    orbit->map = desc->map;
    fixed_init(&orbit->whole_c, whole_grains(desc->most_bits), desc->c_re, desc->c_im);
    fixed_init(&orbit->z, desc->most_bits, desc->start_re, desc->start_im);
    fixed_init(&orbit->c, 0, NULL, NULL);
    fixed_init(&orbit->power, 0, NULL, NULL);
    mpz_inits(orbit->scratch[0], orbit->scratch[1], orbit->scratch[2], NULL);
    raise_z(orbit);
    return &orbit->stepper;
}

static void gmp_destroy(Stepper *stepper)
{
    GmpStepper *orbit = (GmpStepper *)stepper;
    mpz_clears(orbit->whole_c.x, orbit->whole_c.y, orbit->c.x, orbit->c.y, orbit->z.x, orbit->z.y,
               orbit->power.x, orbit->power.y, orbit->scratch[0], orbit->scratch[1],
               orbit->scratch[2], NULL);
    free(orbit);
}

static void gmp_step(Stepper *stepper, long bits)
{
    GmpStepper *orbit = (GmpStepper *)stepper;
    bits = whole_grains(bits);
    if (bits != orbit->c.bits)
        fixed_set(&orbit->c, &orbit->whole_c, bits);
    Fixed *z = &orbit->z;
    fixed_set(z, &orbit->power, bits);
    fold_part(z->x, orbit->map.re);
    fold_part(z->y, orbit->map.im);
    mpz_add(z->x, z->x, orbit->c.x);
    mpz_add(z->y, z->y, orbit->c.y);
    raise_z(orbit);
}

static LeadingPart leading_part(mpz_srcptr value, long first)
{
    int64_t size = mp_bit_field(value, first, LEADING_WHOLE_BITS - 1);
    return (LeadingPart){mpz_sgn(value) < 0 ? ~size : size, 0};
}

/* Beside a fold the smaller part matters too, however small it is. */
static FloatexpComplex gmp_point(const Stepper *stepper)
{
    const GmpStepper *orbit = (const GmpStepper *)stepper;
    const Fixed *z = &orbit->z;
    if (map_shape(orbit->map) == SHAPE_FOLDED || (mpz_sgn(z->x) == 0 && mpz_sgn(z->y) == 0))
        return floatexp_from_parts(round_parts(z));
    long first = (long)longer_part(z) - (LEADING_WHOLE_BITS - 1);
    FloatexpComplex point;
    round_point(&point, leading_part(z->x, first), leading_part(z->y, first),
                (int)(first - z->bits));
    return point;
}

static FloatexpParts gmp_power(const Stepper *stepper)
{
    return round_parts(&((const GmpStepper *)stepper)->power);
}

static void gmp_get(Stepper *stepper, MpComplex *z)
{
    const Fixed *point = &((GmpStepper *)stepper)->z;
    mpfr_set_z_2exp(z->re, point->x, -point->bits, MPFR_RNDN);
    mpfr_set_z_2exp(z->im, point->y, -point->bits, MPFR_RNDN);
}

const Arithmetic gmp_arithmetic = {
    .suits = gmp_suits,
    .create = gmp_create,
    .destroy = gmp_destroy,
    .step = gmp_step,
    .point = gmp_point,
    .power = gmp_power,
    .get = gmp_get,
};
