/* Floatexp: complex numbers and 2x2 matrices with an exponent of their own, for following a
 * reference orbit far outside the range of a double. */
#pragma once

#include "kernel/bla_table.h"
#include "kernel/formula.h"
#include "kernel/rounded_point.h"

/* Scaled as a FloatexpComplex is. It takes (x, y) to (xx x + xy y, yx x + yy y). */
typedef struct {
    double xx, xy, yx, yy;
    int exponent;
} FloatexpMatrix;

/* Each part scaled by itself, as Z^2 needs: near a fold one is far smaller than the other. */
typedef struct {
    double x, y;
    int x_exponent, y_exponent;
} FloatexpParts;

#define FLOATEXP_IDENTITY ((FloatexpMatrix){1, 0, 0, 1, 0})

/* These three do in a few instructions what ldexp, ilogb and log2 do in a call. */
static inline double quick_exp2(int k)
{
    uint64_t bits = k < -1022 ? 0 : (uint64_t)(k + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline int quick_exponent(double positive)
{
    uint64_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return (int)(bits >> 52) - 1023;
}

/* Within 0.05. */
static inline double quick_log2(double positive)
{
    int64_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return (double)bits * 0x1p-52 - 1022.957;
}

/* Unlike fmax and fmin these are single instructions. */
static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline FloatexpComplex floatexp_from_parts(FloatexpParts parts)
{
    int exponent = parts.x_exponent > parts.y_exponent ? parts.x_exponent : parts.y_exponent;
    return (FloatexpComplex){parts.x * quick_exp2(parts.x_exponent - exponent),
                             parts.y * quick_exp2(parts.y_exponent - exponent), exponent};
}

/* Of (x + iy) 2^exponent. */
static inline FloatexpComplex floatexp_complex(double x, double y, int exponent)
{
    double size = larger(fabs(x), fabs(y));
    int shift = quick_exponent(size);
    if (size == 0 || exponent + shift < FLOATEXP_ZERO_EXPONENT)
        return (FloatexpComplex){.exponent = FLOATEXP_ZERO_EXPONENT};
    return (FloatexpComplex){x * quick_exp2(-shift), y * quick_exp2(-shift), exponent + shift};
}

static inline FloatexpComplex floatexp_times(FloatexpComplex a, FloatexpComplex b)
{
    return floatexp_complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.exponent + b.exponent);
}

static inline double floatexp_log2(FloatexpComplex z)
{
    return 0.5 * quick_log2(z.x * z.x + z.y * z.y) + z.exponent;
}

static inline FloatexpMatrix floatexp_normalised(FloatexpMatrix m)
{
    double size = larger(larger(fabs(m.xx), fabs(m.xy)), larger(fabs(m.yx), fabs(m.yy)));
    int shift = quick_exponent(size);
    if (size == 0 || m.exponent + shift < FLOATEXP_ZERO_EXPONENT)
        return (FloatexpMatrix){.exponent = FLOATEXP_ZERO_EXPONENT};
    double k = quick_exp2(-shift);
    return (FloatexpMatrix){m.xx * k, m.xy * k, m.yx * k, m.yy * k, m.exponent + shift};
}

/* Neither of these normalises its result. */
static inline FloatexpMatrix floatexp_product(FloatexpMatrix a, FloatexpMatrix b)
{
    return (FloatexpMatrix){a.xx * b.xx + a.xy * b.yx, a.xx * b.xy + a.xy * b.yy,
                            a.yx * b.xx + a.yy * b.yx, a.yx * b.xy + a.yy * b.yy,
                            a.exponent + b.exponent};
}

static inline FloatexpMatrix floatexp_sum(FloatexpMatrix a, FloatexpMatrix b)
{
    int exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    double j = quick_exp2(a.exponent - exponent);
    double k = quick_exp2(b.exponent - exponent);
    return (FloatexpMatrix){a.xx * j + b.xx * k, a.xy * j + b.xy * k, a.yx * j + b.yx * k,
                            a.yy * j + b.yy * k, exponent};
}

/* Half the sum of the squared entries: the squared scale of a conformal matrix. */
static inline double matrix_norm(FloatexpMatrix m)
{
    return 0.5 * (m.xx * m.xx + m.xy * m.xy + m.yx * m.yx + m.yy * m.yy);
}

/* log2 of the most that it lengthens a vector; up to 0.5 too low unless it is conformal. */
static inline double floatexp_log2_gain(FloatexpMatrix m)
{
    return 0.5 * quick_log2(matrix_norm(m)) + m.exponent;
}

/* log2 of the least, as far as rounding lets that be told; up to 0.5 too high. */
static inline double floatexp_log2_least_gain(FloatexpMatrix m)
{
    double norm = matrix_norm(m);
    double area = larger(fabs(m.xx * m.yy - m.xy * m.yx), norm * 0x1p-64);
    return quick_log2(area) - 0.5 * quick_log2(norm) + m.exponent;
}

static inline double fold_sign(Fold fold, double value)
{
    return fold == FOLD_NEGATE || (fold == FOLD_ABS && value < 0) ? -1 : 1;
}

/* The derivative of one step at z. `square` is NULL unless the map folds. */
static inline FloatexpMatrix floatexp_step_jacobian(Map map, FloatexpComplex z,
                                                    const FloatexpParts *square)
{
    double x = map.power * z.x;
    double y = map.power * z.y;
    for (int k = 2; k < map.power; k++) {
        double next_x = x * z.x - y * z.y;
        y = x * z.y + y * z.x;
        x = next_x;
    }
    double re = square ? fold_sign(map.re, square->x) : 1;
    double im = square ? fold_sign(map.im, square->y) : 1;
    return (FloatexpMatrix){re * x, -re * y, im * y, im * x, (map.power - 1) * z.exponent};
}
