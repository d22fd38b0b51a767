/* z^2 + c up to about 4000 digits, with arithmetic made for that one step.
 *
 * Digits are complex, with signed parts short enough for a whole column of their products to be
 * summed in 128 bits. So a step is one pass over the columns that matter, with one carry each. A
 * square needs only half of its products, and each of those takes three multiplications. */
#include "orbit/stepper_arithmetic.h"

#include "base/memory.h"
#include "kernel/job.h"

#include <stdlib.h>

/* The most at which a column of MOST_DIGITS products fits. */
#define DIGIT_BITS 59
#define BASE ((int64_t)1 << DIGIT_BITS)
/* Beyond this GMP's multiplication is the faster. A column would overflow at 512. */
#define MOST_DIGITS 240
/* The columns left out cost no more of the last digit than this. */
#define LOST_BITS 8
/* Before the point, in c and in any z that is squared, so that z^2 + c fits digit 0. */
#define MOST_WHOLE_BITS 24

__extension__ typedef __int128 WideColumn;

/* Digit k weighs BASE^-k, and its parts are within BASE / 2 of 0. */
typedef struct {
    int64_t x, y;
} WideDigit;

/* A digit of z, with what Gauss's product needs of it. */
typedef struct {
    int64_t x, y, sum, difference;
    int64_t twice_x, minus_twice_y, twice_sum;
} Factor;

typedef struct {
    Stepper stepper;
    long last; /* the digits of z beyond this one count as 0 */
    bool real; /* the orbit never leaves the real axis */
    WideDigit *c;
    mpz_t scratch;
    Factor z[];
} QuadraticStepper;

static Factor as_factor(int64_t x, int64_t y)
{
    return (Factor){x, y, x + y, y - x, 2 * x, -2 * y, 2 * (x + y)};
}

static long last_digit(long bits)
{
    return (bits + LOST_BITS + DIGIT_BITS - 1) / DIGIT_BITS;
}

static bool is_modest(mpfr_srcptr value)
{
    return !value || mpfr_zero_p(value) || mpfr_get_exp(value) <= MOST_WHOLE_BITS;
}

static bool quadratic_suits(const StepperDesc *desc)
{
    return map_shape(desc->map) == SHAPE_QUADRATIC && last_digit(desc->most_bits) < MOST_DIGITS &&
           desc->escape_radius <= 1 << MOST_WHOLE_BITS && is_modest(desc->c_re) &&
           is_modest(desc->c_im) && is_modest(desc->start_re) && is_modest(desc->start_im);
}

/* Leaves what remains of `rest`, in units of the next digit. A digit may not fit a long. */
static int64_t take_digit(mpfr_ptr rest)
{
    MPFR_DECL_INIT(whole, 64);
    mpfr_roundeven(whole, rest);
    mpfr_sub(rest, rest, whole, MPFR_RNDN);
    mpfr_mul_2ui(rest, rest, DIGIT_BITS, MPFR_RNDN);
    return mpfr_get_sj(whole, MPFR_RNDN);
}

/* Digits 0 to `last`, and a 0 after them. */
static WideDigit *read_digits(mpfr_srcptr re, mpfr_srcptr im, long last)
{
    WideDigit *digits = memory_zeroed((size_t)last + 2, sizeof *digits);
    mpfr_t x;
    mpfr_t y;
    mpfr_inits2((last + 2) * DIGIT_BITS, x, y, (mpfr_ptr)NULL);
    mpfr_set(x, re, MPFR_RNDN);
    mpfr_set(y, im, MPFR_RNDN);
    for (long k = 0; k <= last; k++)
        digits[k] = (WideDigit){take_digit(x), take_digit(y)};
    mpfr_clears(x, y, (mpfr_ptr)NULL);
    return digits;
}

static Stepper *quadratic_create(const StepperDesc *desc)
{
    long last = last_digit(desc->most_bits);
    QuadraticStepper *orbit = memory_zeroed(1, sizeof *orbit + ((size_t)last + 2) * sizeof(Factor));
    orbit->stepper.arithmetic = &quadratic_arithmetic;
    mpz_init(orbit->scratch);
    orbit->last = last;
    orbit->real = mpfr_zero_p(desc->c_im) && (!desc->start_im || mpfr_zero_p(desc->start_im));
    orbit->c = read_digits(desc->c_re, desc->c_im, last);
    if (desc->start_re) {
        WideDigit *start = read_digits(desc->start_re, desc->start_im, last);
        for (long k = 0; k <= last; k++)
            orbit->z[k] = as_factor(start[k].x, start[k].y);
        free(start);
    }
    return &orbit->stepper;
}

static void quadratic_destroy(Stepper *stepper)
{
    QuadraticStepper *orbit = (QuadraticStepper *)stepper;
    mpz_clear(orbit->scratch);
    free(orbit->c);
    free(orbit);
}

/* Twice the product of two digits is `shared` more than what each part is given. */
static inline void add_pair(const Factor *a, const Factor *b, WideColumn *shared, WideColumn *re,
                            WideColumn *im)
{
    *shared += (WideColumn)a->twice_sum * b->x;
    *re += (WideColumn)a->minus_twice_y * b->sum;
    *im += (WideColumn)a->twice_x * b->difference;
}

static inline void add_square(const Factor *a, WideColumn *re, WideColumn *im)
{
    *re -= (WideColumn)a->sum * a->difference;
    *im += (WideColumn)a->twice_x * a->y;
}

/* Adds the column of z^2 whose outermost pair of digits is a and b. */
static inline void add_column(const Factor *a, const Factor *b, WideColumn *re, WideColumn *im)
{
    WideColumn shared = 0;
    for (; a < b; a++, b--)
        add_pair(a, b, &shared, re, im);
    *re += shared;
    *im += shared;
    if (a == b)
        add_square(a, re, im);
}

static inline void add_real_column(const Factor *a, const Factor *b, WideColumn *re)
{
    for (; a < b; a++, b--)
        *re += (WideColumn)a->twice_x * b->x;
    if (a == b)
        *re += (WideColumn)a->x * a->x;
}

/* Returns the column's digit, and leaves its carry. */
static inline int64_t split_column(WideColumn *column)
{
    WideColumn raised = *column + BASE / 2;
    *column = raised >> DIGIT_BITS;
    return (int64_t)(raised & (BASE - 1)) - BASE / 2;
}

/* No column reads a digit beyond its own, so each result can replace one. Column last + 1 is
 * computed only for its carry. The digits of z beyond `held` count as 0. */
static void step_complex(Factor *z, const WideDigit *c, long held, long last)
{
    WideColumn re = 0;
    WideColumn im = 0;
    for (long k = last + 1; k >= 0; k--) {
        re += c[k].x;
        im += c[k].y;
        long outer = k < held ? k : held;
        add_column(&z[k - outer], &z[outer], &re, &im);
        z[k] = as_factor(split_column(&re), split_column(&im));
    }
}

/* The same for a constant `last` that is also the last digit held, without the cost of loops. */
static inline __attribute__((always_inline)) void step_unrolled(Factor *z, const WideDigit *c,
                                                                int last)
{
    WideColumn re = 0;
    WideColumn im = 0;
    UNROLL
    for (int k = last + 1; k >= 0; k--) {
        WideColumn shared = 0;
        UNROLL
        for (int i = k > last; 2 * i < k; i++)
            add_pair(&z[i], &z[k - i], &shared, &re, &im);
        re += shared + c[k].x;
        im += shared + c[k].y;
        if (k % 2 == 0)
            add_square(&z[k / 2], &re, &im);
        int64_t x = split_column(&re);
        int64_t y = split_column(&im);
        if (k <= last)
            z[k] = as_factor(x, y);
    }
}

#define EACH_UNROLLED(DO)                                                                          \
    DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
#define DEFINE_STEP(last)                                                                          \
    static void step_##last(Factor *z, const WideDigit *c)                                         \
    {                                                                                              \
        step_unrolled(z, c, last);                                                                 \
    }
EACH_UNROLLED(DEFINE_STEP)
#define NAME_STEP(last) [last] = step_##last,
static void (*const unrolled_steps[])(Factor *z, const WideDigit *c) = {EACH_UNROLLED(NAME_STEP)};

/* As step_complex, with a third of the multiplications. */
static void step_real(Factor *z, const WideDigit *c, long held, long last)
{
    WideColumn re = 0;
    for (long k = last + 1; k >= 0; k--) {
        re += c[k].x;
        long outer = k < held ? k : held;
        add_real_column(&z[k - outer], &z[outer], &re);
        z[k] = as_factor(split_column(&re), 0);
    }
}

static void quadratic_step(Stepper *stepper, long bits)
{
    QuadraticStepper *orbit = (QuadraticStepper *)stepper;
    long held = orbit->last;
    orbit->last = last_digit(bits);
    if (orbit->real)
        step_real(orbit->z, orbit->c, held, orbit->last);
    else if (held == orbit->last && held > 1 && held < (long)COUNT_OF(unrolled_steps))
        unrolled_steps[orbit->last](orbit->z, orbit->c);
    else
        step_complex(orbit->z, orbit->c, held, orbit->last);
}

static inline LeadingPart leading_part(int64_t first, int64_t second, int64_t third)
{
    const int spare = LEADING_FRACTION_BITS - DIGIT_BITS;
    return (LeadingPart){first, second * (1 << spare) + (third >> (DIGIT_BITS - spare))};
}

static FloatexpComplex quadratic_point(const Stepper *stepper)
{
    const QuadraticStepper *orbit = (const QuadraticStepper *)stepper;
    const Factor *z = orbit->z;
    long k = (z[0].x | z[0].y) == 0;
    while (k <= orbit->last && (z[k].x | z[k].y) == 0)
        k++;
    FloatexpComplex point = {.exponent = FLOATEXP_ZERO_EXPONENT};
    if (k > orbit->last)
        return point;
    static const Factor zero = {0};
    const Factor *second = k + 1 <= orbit->last ? &z[k + 1] : &zero;
    const Factor *third = k + 2 <= orbit->last ? &z[k + 2] : &zero;
    round_point(&point, leading_part(z[k].x, second->x, third->x),
                leading_part(z[k].y, second->y, third->y), (int)-k * DIGIT_BITS);
    return point;
}

static inline int64_t part_of(const Factor *digit, bool imaginary)
{
    return imaginary ? digit->y : digit->x;
}

/* Packs the leading digits into limbs. The first that is not 0 outweighs the rest, so it gives the
 * sign. */
static inline void get_part(QuadraticStepper *orbit, bool imaginary, mpfr_ptr value)
{
    long first = 0;
    while (first < orbit->last && part_of(&orbit->z[first], imaginary) == 0)
        first++;
    long last = first + mpfr_get_prec(value) / DIGIT_BITS + 1;
    last = last < orbit->last ? last : orbit->last;
    int sign = part_of(&orbit->z[first], imaginary) < 0 ? -1 : 1;

    mp_size_t size = (last - first + 1) * DIGIT_BITS / GMP_NUMB_BITS + 1;
    mp_ptr limb = mpz_limbs_write(orbit->scratch, size);
    WideColumn pending = 0;
    int pending_bits = 0;
    for (long k = last; k >= first; k--) {
        pending +=
            (WideColumn)(sign * part_of(&orbit->z[k], imaginary)) * ((uint64_t)1 << pending_bits);
        for (pending_bits += DIGIT_BITS; pending_bits >= GMP_NUMB_BITS;
             pending_bits -= GMP_NUMB_BITS) {
            *limb++ = (mp_limb_t)pending;
            pending >>= GMP_NUMB_BITS;
        }
    }
    *limb = (mp_limb_t)pending;
    mpz_limbs_finish(orbit->scratch, sign * size);
    mpfr_set_z_2exp(value, orbit->scratch, -last * DIGIT_BITS, MPFR_RNDN);
}

static void quadratic_get(Stepper *stepper, MpComplex *z)
{
    get_part((QuadraticStepper *)stepper, false, z->re);
    get_part((QuadraticStepper *)stepper, true, z->im);
}

const Arithmetic quadratic_arithmetic = {
    .suits = quadratic_suits,
    .create = quadratic_create,
    .destroy = quadratic_destroy,
    .step = quadratic_step,
    .point = quadratic_point,
    .get = quadratic_get,
};
