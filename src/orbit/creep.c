#include "orbit/creep.h"

#include "base/numbers.h"

/* An orbit that creeps by less is ordinary, and is not looked at closely. */
#define LEAST_BITS 2
#define MOST_BITS ((CREEP_LEVELS - 1) * CREEP_LEVEL_BITS)
/* If a closest pass to 0 takes the derivative this low, the orbit is in the middle of a basin. What
 * it loses there it loses by being small, and an offset is then small too. */
#define CAPTURED_BITS 3
/* Samples creep with the reference while the natural log of their derivative is within 1/2 of its
 * own. This is log2 of that. */
#define TOGETHER (-1)
/* They never part if their z never differ by 2 to this power of the orbit's closest pass to 0. */
#define UNPARTED (-4)
/* Drawn to a cycle, the derivative loses as many bits in the second half of an orbit as in the
 * first. Creeping, it loses few. */
#define STEADY_LOSS 1.5
/* A view is inside if none of its samples loses less than 2/3 of what the reference does. */
#define INSIDE_SHARE (1.0 / 3)
/* An orbit that takes more steps than this to lose LEAST_BITS is slow, and one that takes more than
 * the second has most of them skipped. */
#define BRISK_ONSET 8
#define SLOWEST_ONSET 512
/* BLAs are fine enough for so much creeping. */
#define BLA_SPARE_CREEP_BITS 3.5

/* The square of the derivative by z, from the orbit's first step on. */
typedef struct {
    double mantissa;
    int64_t exponent;
} Slope;

static Slope slope_step(Slope slope, FloatexpComplex z, int power)
{
    double norm = z.x * z.x + z.y * z.y;
    double factor = power * power * norm;
    for (int k = 2; k < power; k++)
        factor *= norm;
    slope.mantissa *= factor;
    slope.exponent += 2 * (int64_t)(power - 1) * z.exponent;
    if (UNLIKELY(slope.mantissa > 0x1p512)) /* no factor is below 1, but for 0 */
        slope = (Slope){slope.mantissa * 0x1p-512, slope.exponent + 512};
    return slope;
}

static double bits_lost(Slope slope)
{
    return -0.5 * (quick_log2(slope.mantissa) + (double)slope.exponent);
}

/* The most bits that the derivative has lost, over parts of an orbit's head, and on its tail. */
typedef struct {
    double whole;
    uint32_t step; /* at which that is */
    double first_half, before_closest_pass;
    double closest; /* log2 |z| at that pass */
    double on_tail;
    uint32_t onset; /* the step by which it has lost LEAST_BITS */
} Losses;

/* `lost` is that just after the tail's first point. The derivative is least after a dip, and a dip
 * begins a leaf unless the next is so near that the head has shown many. */
static double loss_on_tail(const BlaSource *tail, double lost, double closest)
{
    const int power = tail->map.power;
    double most = 0;
    for (const BlaNode *leaf = tail->leaves; leaf->start + leaf->length < tail->orbit.length;
         leaf++) {
        /* The errors of quick_log2 would add up. */
        FloatexpComplex z = tail->orbit.points[leaf->start + leaf->length];
        double size = log2(hypot(z.x, z.y)) + z.exponent;
        lost -= 0.5 * log2(matrix_norm(leaf->a)) + leaf->a.exponent;
        lost -= log2(power) + (power - 1) * size;
        if (size < closest && lost > CAPTURED_BITS)
            break;
        closest = smaller(closest, size);
        most = larger(most, lost);
    }
    return most;
}

static Losses losses_of(Orbit orbit, const BlaSource *tail, int power)
{
    Losses losses = {.closest = INFINITY};
    Slope slope = {1, 0};
    for (uint32_t step = 1; step <= orbit.length; step++) {
        FloatexpComplex z = orbit.points[step];
        slope = slope_step(slope, z, power);
        double lost = bits_lost(slope);
        if (UNLIKELY(z.exponent < losses.closest) && floatexp_log2(z) < losses.closest) {
            losses.closest = floatexp_log2(z);
            losses.before_closest_pass = losses.whole;
            if (lost > CAPTURED_BITS)
                return losses;
        }
        if (UNLIKELY(lost > losses.whole) && step < orbit.length) {
            if (losses.whole < LEAST_BITS)
                losses.onset = step;
            losses.whole = lost;
            losses.step = step;
            if (step <= orbit.length / 2)
                losses.first_half = lost;
        }
    }
    if (tail->leaves)
        losses.on_tail = smaller(loss_on_tail(tail, bits_lost(slope), losses.closest), MOST_BITS);
    return losses;
}

static bool is_attracted(Orbit orbit, Losses losses)
{
    return !has_escaped(orbit.points[orbit.length], orbit.escape_radius) && isinf(orbit.miss) &&
           losses.whole > STEADY_LOSS * losses.first_half;
}

/* The derivative of log(p z^(p - 1)) by z, as far as its real part goes. */
static FloatexpMatrix log_slope_by_z(FloatexpComplex z, int power)
{
    double k = (power - 1) / (z.x * z.x + z.y * z.y);
    return (FloatexpMatrix){k * z.x, k * z.y, -k * z.y, k * z.x, -z.exponent};
}

Creep creep_of_parameter(Orbit orbit, const BlaSource *tail, Map map, double peak_gain)
{
    Creep creep = {0};
    Losses losses = losses_of(orbit, tail, map.power);
    if (larger(losses.whole, losses.on_tail) < LEAST_BITS)
        return creep;

    Slope slope = {1, 0};
    FloatexpMatrix by_c = FLOATEXP_IDENTITY;
    FloatexpMatrix log_slope_by_c = {.exponent = FLOATEXP_ZERO_EXPONENT};
    double deepest = 0;
    double gain = -INFINITY;
    double variation = -INFINITY;
    for (uint32_t step = 1; step <= losses.step; step++) {
        FloatexpComplex z = orbit.points[step];
        FloatexpMatrix term = floatexp_product(log_slope_by_z(z, map.power), by_c);
        log_slope_by_c = floatexp_normalised(floatexp_sum(log_slope_by_c, term));
        gain = larger(gain, floatexp_log2_gain(by_c) - floatexp_log2(z));
        variation = larger(variation, floatexp_log2_gain(log_slope_by_c));
        FloatexpMatrix by_z =
            floatexp_step_jacobian(map, z, orbit.squares ? &orbit.squares[step] : NULL);
        by_c = floatexp_normalised(floatexp_sum(floatexp_product(by_z, by_c), FLOATEXP_IDENTITY));
        slope = slope_step(slope, z, map.power);
        double lost = bits_lost(slope);
        if (lost > deepest && lost < CREEP_LEVELS * CREEP_LEVEL_BITS)
            creep.levels[(int)(lost / CREEP_LEVEL_BITS)] =
                (CreepLevel){(float)lost, (float)gain, (float)(TOGETHER - variation)};
        deepest = larger(deepest, lost);
    }
    /* There the gain is no lower, and the radius no larger. */
    if (losses.on_tail > deepest)
        creep.levels[(int)(losses.on_tail / CREEP_LEVEL_BITS)] =
            (CreepLevel){(float)losses.on_tail, (float)gain, (float)(TOGETHER - variation)};

    double parting_radius = UNPARTED + losses.closest - peak_gain;
    creep.least_radius =
        (float)(is_attracted(orbit, losses) ? log2(INSIDE_SHARE * M_LN2 * losses.whole) - variation
                                            : smaller(parting_radius, TOGETHER - variation));
    return creep;
}

/* Samples arrive from anywhere, so they creep in any view. But those that escape do not follow the
 * orbit of 0 into a cycle, which draws it in once it has made its closest pass. */
Creep creep_of_julia_set(Orbit of_zero, const BlaSource *tail, Map map)
{
    Losses losses = losses_of(of_zero, tail, map.power);
    float bits = (float)(is_attracted(of_zero, losses) ? losses.before_closest_pass
                                                       : larger(losses.whole, losses.on_tail));
    if (bits < LEAST_BITS)
        return (Creep){0};
    /* They creep again and again, and roundings add up as the root of the steps that that takes. */
    bits += (float)(0.5 * log2(clamp(losses.onset, BRISK_ONSET, SLOWEST_ONSET) / BRISK_ONSET));
    return (Creep){{{bits, -bits, INFINITY}}, -INFINITY};
}

CreepLevel creep_in_view(const Creep *creep, double radius)
{
    for (int i = CREEP_LEVELS - 1; i >= 0 && radius > creep->least_radius; i--)
        if (creep->levels[i].bits > 0 && radius < creep->levels[i].radius)
            return creep->levels[i];
    return (CreepLevel){0};
}

/* What BLAs leave out adds up over the steps of creeping, which number about 2^(2/3 of its bits).
 */
int creep_bla_bits(double bits)
{
    return (int)ceil(larger(bits - BLA_SPARE_CREEP_BITS, 0) * 2 / 3);
}

int creep_finer_bits(const Creep *creep, double radius)
{
    return creep_bla_bits(creep_in_view(creep, radius).bits);
}
