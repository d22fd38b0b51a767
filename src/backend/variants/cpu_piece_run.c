/* Runs a batch of pieces, one in each lane. z is in fixed point. Its derivatives have a vast range,
 * so they float, by whole digits. The build compiles this for each LANE_BYTES, and names the result
 * KERNEL_NAME. */
#include "backend/cpu_pieces.h"

#include "backend/variants/digit_lanes.h"

/* Keeps the arithmetic defined in a piece that runs away, whose result is of no use. */
#define MOST_WHOLE (1 << 16)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `lane` is a name to declare. */
#define FOR_PIECE_LANES(lane, batch) for (int lane = 0; (lane) < (batch)->lanes; (lane)++)

typedef struct {
    const PieceJob *job;
    int first, lanes, digits;
    uint32_t begins[PIECE_LANES], lengths[PIECE_LANES]; /* of each piece's steps in this part */
    Radix radix;
    DigitLanes *c, *z, *raised; /* zeros follow the last two; `raised` is z^(power - 1) */
    DigitLanes *factor, *slopes[MOST_SLOPES];
    Word exponents[MOST_SLOPES];
} PieceBatch;

KERNEL_FN void set_lane(DigitLanes *to, int lane, double x, double y)
{
    to->x[lane] = x;
    to->y[lane] = y;
}

KERNEL_FN Digit get_lane(const DigitLanes *from, int lane)
{
    Digit digit = {(int32_t)from->x[lane], (int32_t)from->y[lane]};
    return digit;
}

KERNEL_FN int leading_zeros(const DigitLanes *number, int lane, int count)
{
    int k = 0;
    for (; k < count; k++) {
        Digit digit = get_lane(&number[k], lane);
        if (digit.x | digit.y)
            break;
    }
    return k;
}

KERNEL_FN void set_whole(DigitLanes *number, ColumnLanes column)
{
    number->x = word_clamped(column.x, MOST_WHOLE);
    number->y = word_clamped(column.y, MOST_WHOLE);
}

/* By binary exponentiation. */
KERNEL_FN void raise_z(const PieceBatch *batch)
{
    DigitLanes *raised = batch->raised;
    for (int k = 0; k < batch->digits; k++)
        raised[k] = batch->z[k];
    int exponent = batch->job->power - 1;
    for (int bit = highest_bit((uint64_t)exponent) - 1; bit >= 0; bit--) {
        set_whole(raised, lanes_square(raised, NULL, batch->digits, batch->radix));
        if (exponent >> bit & 1)
            set_whole(raised, lanes_multiply(raised, batch->z, NULL, batch->digits, batch->radix));
    }
}

/* Sets `factor` to the step's derivative, from its leading digit on, and returns its exponent. */
KERNEL_FN Word make_factor(const PieceBatch *batch, const DigitLanes *raised)
{
    int count = batch->job->slope_digits;
    int power = batch->job->power;
    Choice small = digit_is_zero(raised[0]);
    for (int k = 0; k < count; k++) {
        DigitLanes digit = digit_choose(small, raised[k + 1], raised[k]);
        batch->factor[k].x = digit.x * power;
        batch->factor[k].y = digit.y * power;
    }
    Word exponent = word_choose(small, word_of(-1), word_of(0));
    Choice tiny = digit_is_zero(batch->factor[0]);
    FOR_PIECE_LANES (lane, batch) {
        if (UNLIKELY(tiny[lane])) {
            int zeros = leading_zeros(raised, lane, batch->digits);
            for (int k = 0; k < count; k++) {
                Digit digit = get_lane(&raised[zeros + k], lane);
                set_lane(&batch->factor[k], lane, digit.x * power, digit.y * power);
            }
            exponent[lane] = -zeros;
        }
    }
    return exponent;
}

/* The product may begin up to two digits earlier than the slope did. Returns how many. */
KERNEL_FN Word multiply_slope(const PieceBatch *batch, DigitLanes *slope)
{
    int count = batch->job->slope_digits;
    ColumnLanes carry = lanes_multiply(slope, batch->factor, NULL, count, batch->radix);
    slope[0] = carry_split(&carry, batch->radix);
    DigitLanes before = carry_split(&carry, batch->radix);
    DigitLanes earliest = carry_split(&carry, batch->radix);
    Choice at_most_one = digit_is_zero(earliest);
    Choice none = digit_is_zero(before);
    for (int k = 0; k < count; k++) {
        DigitLanes digit = slope[k];
        slope[k] = digit_choose(at_most_one, digit_choose(none, digit, before), earliest);
        earliest = before;
        before = digit;
    }
    return word_choose(at_most_one, word_choose(none, word_of(0), word_of(1)), word_of(2));
}

KERNEL_FN void add_one(PieceBatch *batch)
{
    DigitLanes *slope = batch->slopes[BY_PARAMETER];
    int count = batch->job->slope_digits;
    FOR_PIECE_LANES (lane, batch) {
        int exponent = (int)batch->exponents[BY_PARAMETER][lane];
        if (exponent < 0) {
            for (int k = count - 1; k >= 0; k--) {
                Digit digit = {0, 0};
                if (k + exponent >= 0)
                    digit = get_lane(&slope[k + exponent], lane);
                set_lane(&slope[k], lane, digit.x, digit.y);
            }
            batch->exponents[BY_PARAMETER][lane] = exponent = 0;
        }
        if (exponent < count)
            slope[exponent].x[lane] += 1;
    }
}

KERNEL_FN void batch_step(PieceBatch *batch)
{
    const PieceJob *job = batch->job;
    if (job->power > 2)
        raise_z(batch);
    Word exponent = make_factor(batch, job->power > 2 ? batch->raised : batch->z);
    if (job->power > 2)
        set_whole(batch->z,
                  lanes_multiply(batch->z, batch->raised, batch->c, batch->digits, batch->radix));
    else
        set_whole(batch->z, lanes_square(batch->z, batch->c, batch->digits, batch->radix));
    batch->exponents[BY_START] += exponent + multiply_slope(batch, batch->slopes[BY_START]);
    if (job->slope_count > BY_PARAMETER) {
        batch->exponents[BY_PARAMETER] +=
            exponent + multiply_slope(batch, batch->slopes[BY_PARAMETER]);
        add_one(batch);
    }
}

KERNEL_FN void store_point(const PieceBatch *batch, int lane, FloatexpComplex *point)
{
    int zeros = leading_zeros(batch->z, lane, batch->digits);
    Digit leading[POINT_DIGITS];
    UNROLL
    for (int k = 0; k < POINT_DIGITS; k++)
        leading[k] = get_lane(&batch->z[zeros + k], lane);
    round_digits(point, leading, zeros, batch->job->digit_bits);
}

KERNEL_FN void store_end(const PieceBatch *batch, int lane)
{
    const PieceJob *job = batch->job;
    int piece = batch->first + lane;
    Digit *end = job->ends + (ptrdiff_t)piece * job->stride;
    for (int k = 0; k < job->pieces[piece].digits; k++)
        end[k] = get_lane(&batch->z[k], lane);
    UNROLL
    for (int i = 0; i < MOST_SLOPES; i++) {
        if (i == job->slope_count)
            break;
        ptrdiff_t slot = (ptrdiff_t)piece * job->slope_count + i;
        for (int k = 0; k < job->slope_digits; k++)
            job->slopes[slot * job->slope_digits + k] = get_lane(&batch->slopes[i][k], lane);
        job->slope_exponents[slot] = (int)batch->exponents[i][lane];
    }
}

KERNEL_FN void load_digits(DigitLanes *number, int lane, const Digit *from, int count)
{
    for (int k = 0; k < count; k++)
        set_lane(&number[k], lane, from[k].x, from[k].y);
}

KERNEL_FN void load_piece(PieceBatch *batch, int lane)
{
    const PieceJob *job = batch->job;
    ptrdiff_t piece = batch->first + lane;
    load_digits(batch->z, lane, (job->part ? job->ends : job->starts) + piece * job->stride,
                job->pieces[piece].digits);
    for (int i = 0; job->part && i < job->slope_count; i++) {
        ptrdiff_t slot = piece * job->slope_count + i;
        load_digits(batch->slopes[i], lane, job->slopes + slot * job->slope_digits,
                    job->slope_digits);
        batch->exponents[i][lane] = job->slope_exponents[slot];
    }
}

/* Of all the numbers but c. */
KERNEL_FN int zeroed_digits(const PieceJob *job, int digits)
{
    return 2 * (digits + job->slope_digits + POINT_DIGITS) + (1 + MOST_SLOPES) * job->slope_digits;
}

KERNEL_FN void batch_load(PieceBatch *batch, DigitLanes *scratch)
{
    const PieceJob *job = batch->job;
    int padded = batch->digits + job->slope_digits + POINT_DIGITS;
    batch->c = scratch;
    batch->z = &batch->c[batch->digits];
    batch->factor = &batch->z[padded];
    batch->slopes[BY_START] = &batch->factor[job->slope_digits];
    batch->slopes[BY_PARAMETER] = &batch->slopes[BY_START][job->slope_digits];
    batch->raised = &batch->slopes[BY_PARAMETER][job->slope_digits];
    for (int k = 0; k < zeroed_digits(job, batch->digits); k++)
        batch->z[k] = digit_zero();
    batch->slopes[BY_START]->x = word_of(1);
    for (int k = 0; k < batch->digits; k++) {
        batch->c[k].x = word_of(job->c[k].x);
        batch->c[k].y = word_of(job->c[k].y);
    }
    FOR_PIECE_LANES (lane, batch)
        load_piece(batch, lane);
}

/* Takes the steps from `step` to `stop`, counted from each lane's own beginning. */
KERNEL_FN void batch_advance(PieceBatch *batch, uint32_t step, uint32_t stop)
{
    const PieceJob *job = batch->job;
    for (; step < stop; step++) {
        batch_step(batch);
        if (job->points)
            FOR_PIECE_LANES (lane, batch)
                if (step < batch->lengths[lane])
                    store_point(batch, lane,
                                piece_points(job, job->pieces[batch->first + lane]) +
                                    batch->begins[lane] + step);
    }
}

static void run_batch(const PieceJob *job, int first, void *scratch)
{
    int left = job->piece_count - first;
    PieceBatch batch = {.job = job,
                        .first = first,
                        .lanes = left < PIECE_LANES ? left : PIECE_LANES,
                        .radix = radix_of(job->digit_bits)};
    FOR_PIECE_LANES (lane, &batch) {
        OrbitPiece piece = job->pieces[first + lane];
        batch.digits = piece.digits > batch.digits ? piece.digits : batch.digits;
        batch.begins[lane] = steps_before_part(job, piece, job->part);
        batch.lengths[lane] = steps_before_part(job, piece, job->part + 1) - batch.begins[lane];
    }
    batch_load(&batch, scratch);
    for (uint32_t step = 0, stop = 0; stop != UINT32_MAX;) {
        batch_advance(&batch, step, stop);
        step = stop;
        stop = UINT32_MAX;
        FOR_PIECE_LANES (lane, &batch) {
            if (batch.lengths[lane] == step)
                store_end(&batch, lane);
            else if (batch.lengths[lane] > step && batch.lengths[lane] < stop)
                stop = batch.lengths[lane];
        }
    }
}

static size_t scratch_bytes(const PieceJob *job)
{
    return (size_t)(job->stride + zeroed_digits(job, job->stride)) * sizeof(DigitLanes);
}

const PieceKernel KERNEL_NAME = {PIECE_LANES, scratch_bytes, run_batch};
