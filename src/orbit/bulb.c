/* A minibrot is a faithful copy of the whole set, because the gain of its cycle hardly changes from
 * one side of it to the other. Across a bulb, ln(gain) drifts by a good part of 1, and that is what
 * rounds a cusp away. The limits here lie in gaps that were found by listing the components of low
 * period at each power, of which the number of bulbs is known. */
#include "orbit/bulb.h"

/* A bulb that doubles its parent's period drifts least: by 0.47 or more, as at high powers some
 * minibrots do too. But half way round its cycle, z is at -1 in the parent's own units. That holds
 * to within a complex logarithm of 0.4, where minibrots miss by 0.7 or more. */
#define LEAST_DOUBLING_DRIFT 0.35
#define MOST_DOUBLING_MISS 0.55

/* Between the minibrots and all other bulbs: 0.17 and 0.5 at power 2, and 0.7 and 0.9 at 8. */
static double least_drift(int power)
{
    return (power - 1.0) / (power + 1);
}

BulbTest bulb_test_begin(uint64_t period)
{
    return (BulbTest){.period = period, .drift = {.exponent = FLOATEXP_ZERO_EXPONENT}};
}

void bulb_test_add(BulbTest *test, int power, uint64_t count, FloatexpComplex z,
                   FloatexpMatrix jacobian, double log2_gain)
{
    double norm = z.x * z.x + z.y * z.y;
    if (norm == 0)
        return;
    FloatexpMatrix term = {.xx = (z.x * jacobian.xx + z.y * jacobian.yx) / norm,
                           .xy = (z.x * jacobian.xy + z.y * jacobian.yy) / norm,
                           .exponent = jacobian.exponent - z.exponent};
    test->drift = floatexp_normalised(floatexp_sum(test->drift, term));
    if (power > 2 && 2 * count <= test->period) {
        test->half_turn += atan2(z.y, z.x);
        test->half_gain = log2_gain + (power - 1) * (log2(norm) / 2 + z.exponent);
    }
}

bool bulb_test_result(const BulbTest *test, int power, const Jacobian *jacobian, double log2_size)
{
    const Matrix *m = &jacobian->matrix;
    FloatexpMatrix gradient = test->drift;
    double unskewed = hypot(gradient.xx * m->yy - gradient.xy * m->yx,
                            gradient.xy * m->xx - gradient.xx * m->xy) /
                      sqrt(fabs(jacobian->determinant));
    double drift = (power - 1) * exp2(log2(unskewed) + gradient.exponent + log2_size);
    double miss =
        hypot(test->half_gain * M_LN2, remainder((power - 1) * test->half_turn - M_PI, 2 * M_PI));
    return drift > least_drift(power) ||
           (test->period % 2 == 0 && drift > LEAST_DOUBLING_DRIFT && miss < MOST_DOUBLING_MISS);
}
