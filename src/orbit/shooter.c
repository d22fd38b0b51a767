#include "orbit/shooter.h"

#include "base/clock.h"
#include "base/memory.h"
#include "kernel/job.h"

#include <stdlib.h>

/* A stretch lies between these, unless the crew is eager. The most is guessed in milliseconds. */
#define LEAST_STRETCH 256
#define MOST_STRETCH (1U << 18)
/* It is also no more than this many times the steps so far, as the orbit may end within it. */
#define STRETCH_GROWTH 16
/* In the units of piece_step_work: a few milliseconds, so that a long orbit has many pieces. */
#define MOST_PIECE_WORK 1e7
/* A whole orbit is cut into no more, which keeps a GPU busy. */
#define MOST_PIECES 1024
/* Steps taken one by one are this many times as many as those between their checkpoints. */
#define CHECKPOINT_DENSITY 64
/* About so many pieces run together, as in a vector. */
#define GROUP_PIECES 8
/* Further out an orbit is about to escape. */
#define FARTHEST 4
/* Forgetting the guide may lose so many bits. */
#define NEAR_BITS 6
/* An orbit whose miss is this near the tolerance has next to no digits left. */
#define LEAST_MISS_BITS 80
/* Costs besides the passes: for each stretch, and each digit of a piece. */
#define STRETCH_MS 0.01
#define GUESS_DIGIT_MS 10e-6
/* Of a step, in the units of step_work: its forecast, and what has to be done with any point. */
#define FORECAST_WORK 16
#define POINT_WORK 26
/* Shooting has to promise to take at most this share of the time. */
#define WORTHWHILE_SHARE 0.85

struct Shooter {
    StepperDesc orbit;
    MpComplex c, z;
    const Shooter *guide;
    Shooting shooting; /* the last one aimed at */
    DigitSum sum;
    Forecast forecast;
    PieceSurvey *surveys;

    uint64_t *checkpoints;
    Digit *digits;
    size_t count, capacity;

    uint64_t next_checkpoint, next_try;
    int refusals; /* in a row */
    /* The pace of single steps: the best seen, in milliseconds for a unit of step_work. */
    double pace;
    uint64_t timed_step;
    double timed_ms, timed_gain;
};

static bool is_small(mpfr_srcptr value)
{
    return mpfr_cmpabs_ui(value, (unsigned long)2 * FARTHEST) < 0;
}

Shooter *shooter_create(const ShooterDesc *desc)
{
    const StepperDesc *orbit = desc->orbit;
    int bits = shooting_digit_bits(orbit->map.power, (double)orbit->most_bits);
    if (!bits || map_shape(orbit->map) == SHAPE_FOLDED || !is_small(orbit->c_re) ||
        !is_small(orbit->c_im) || (desc->guide && desc->guide->shooting.digit_bits > bits))
        return NULL;
    bits = desc->guide ? desc->guide->shooting.digit_bits : bits;
    int stride = digits_for((double)orbit->most_bits, bits);
    Shooter *shooter = memory_zeroed(1, sizeof *shooter);
    *shooter = (Shooter){
        .orbit = *orbit,
        .guide = desc->guide ? desc->guide : shooter,
        .shooting = {.power = orbit->map.power,
                     .digit_bits = bits,
                     .stride = stride,
                     .c = memory_zeroed((size_t)stride, sizeof(Digit)),
                     .tolerance = desc->tolerance},
        .sum = {.bits = bits, .columns = memory_zeroed((size_t)stride, sizeof(DigitColumn))},
        .next_checkpoint = 1,
        .next_try = LEAST_STRETCH / 2,
        .pace = INFINITY};
    MpComplex *c = &shooter->c;
    mp_complex_init(c, (mpfr_prec_t)stride * bits);
    mp_complex_init(&shooter->z, (mpfr_prec_t)stride * bits);
    mpfr_set(c->re, orbit->c_re, MPFR_RNDN);
    mpfr_set(c->im, orbit->c_im, MPFR_RNDN);
    digits_from_mp(shooter->shooting.c, stride, 0, c, bits);
    shooter->orbit.c_re = c->re;
    shooter->orbit.c_im = c->im;
    shooter->orbit.start_re = shooter->z.re;
    shooter->orbit.start_im = shooter->z.im;
    return shooter;
}

void shooter_destroy(Shooter *shooter)
{
    if (!shooter)
        return;
    mp_complex_clear(&shooter->c);
    mp_complex_clear(&shooter->z);
    forecast_release(&shooter->forecast);
    free(shooter->shooting.c);
    free(shooter->sum.columns);
    free(shooter->surveys);
    free(shooter->checkpoints);
    free(shooter->digits);
    free(shooter);
}

static Digit *checkpoint_store(const Shooter *shooter, size_t checkpoint)
{
    return shooter->digits + checkpoint * (size_t)shooter->shooting.stride;
}

static Digits checkpoint_digits(const Shooter *shooter, size_t checkpoint)
{
    return (Digits){checkpoint_store(shooter, checkpoint), shooter->shooting.stride, 0};
}

static bool make_room(Shooter *shooter, size_t more)
{
    size_t wanted = shooter->count + more;
    if (wanted <= shooter->capacity)
        return true;
    wanted += wanted / 2 + CHECKPOINT_DENSITY;
    uint64_t *checkpoints = realloc(shooter->checkpoints, wanted * sizeof *checkpoints);
    shooter->checkpoints = checkpoints ? checkpoints : shooter->checkpoints;
    Digit *digits =
        realloc(shooter->digits, wanted * (size_t)shooter->shooting.stride * sizeof *digits);
    shooter->digits = digits ? digits : shooter->digits;
    shooter->capacity = checkpoints && digits ? wanted : shooter->capacity;
    return checkpoints && digits;
}

/* With a step for each digit, a checkpoint takes less memory than the points do. */
static uint32_t longest_piece(const Shooter *shooter)
{
    int stride = shooter->shooting.stride;
    PieceJob job = {.power = shooter->shooting.power, .slope_count = 1, .slope_digits = stride / 2};
    return (uint32_t)larger(MOST_PIECE_WORK / piece_step_work(&job, stride), stride);
}

/* Makes the front the last checkpoint. */
static bool mark_front(Shooter *shooter, const OrbitFront *front)
{
    double gap = larger((double)front->step / CHECKPOINT_DENSITY, LEAST_PIECE_STEPS);
    shooter->next_checkpoint = front->step + (uint64_t)smaller(gap, longest_piece(shooter));
    uint64_t useful = shooter->guide == shooter ? front->guide_length : 0;
    while (shooter->count > 0 && (shooter->checkpoints[shooter->count - 1] >= front->step ||
                                  shooter->checkpoints[shooter->count - 1] > useful))
        shooter->count--;
    if (front->miss + front->gain > log2(2 * FARTHEST) || !make_room(shooter, 1))
        return false;
    stepper_get(front->stepper, &shooter->z);
    digits_from_mp(checkpoint_store(shooter, shooter->count), shooter->shooting.stride, 0,
                   &shooter->z, shooter->shooting.digit_bits);
    shooter->checkpoints[shooter->count++] = front->step;
    return true;
}

/* In proportion to the time of a single step. */
static double step_work(const Shooter *shooter, double gain)
{
    double limbs = -(shooter->shooting.tolerance + gain) / GMP_NUMB_BITS;
    return (limbs + 6) * (limbs + 6);
}

/* What shooting has to cost less than. */
static double spared_work(const Shooter *shooter, double gain)
{
    return WORTHWHILE_SHARE * step_work(shooter, gain) - POINT_WORK;
}

static void time_steps(Shooter *shooter, const OrbitFront *front)
{
    double now = clock_ms();
    uint64_t steps = front->step - shooter->timed_step;
    if (steps >= LEAST_PIECE_STEPS / 2 && shooter->timed_step > 0) {
        double work = step_work(shooter, larger(front->gain, shooter->timed_gain));
        shooter->pace = smaller(shooter->pace, (now - shooter->timed_ms) / ((double)steps * work));
    }
    shooter->timed_step = front->step;
    shooter->timed_gain = front->gain;
}

/* The mean of the least gain, if the forecast were cut into so many equal parts. */
static double usual_gain(const Forecast *forecast, size_t parts)
{
    double length = (double)forecast->whole.steps / (double)parts;
    double sum = 0;
    PieceSurvey part = {.least_gain = INFINITY};
    for (size_t k = 0; k < forecast->count; k++) {
        part = surveys_joined(part, forecast->pieces[k].survey);
        if (part.steps >= length || k + 1 == forecast->count) {
            sum += part.steps * part.least_gain;
            part = (PieceSurvey){.least_gain = INFINITY};
        }
    }
    return sum / forecast->whole.steps;
}

/* Sets the count of pieces that is quickest, up to `most`, and returns the time in all. */
static double choose_count(Shooting *shooting, const Forecast *forecast, size_t most, Crew *crew)
{
    double best_ms = INFINITY;
    int best = 1;
    for (size_t groups = 1; groups == 1 || groups * GROUP_PIECES / 2 < most; groups *= 2) {
        shooting->count = (int)(groups * GROUP_PIECES < most ? groups * GROUP_PIECES : most);
        double ms =
            shooting_cost_ms(shooting, forecast->whole, usual_gain(forecast, groups), crew) +
            shooting->count * shooting->stride * GUESS_DIGIT_MS;
        best = ms < best_ms ? shooting->count : best;
        best_ms = smaller(ms, best_ms);
    }
    shooting->count = best;
    return STRETCH_MS + best_ms;
}

/* Whether so long a stretch would pay, so that it is worth a forecast. */
static bool might_pay(Shooter *shooter, const OrbitFront *front, uint32_t steps, Crew *crew)
{
    GuessedPiece all = {.survey = {steps, front->gain, front->gain, front->nearest}};
    Forecast best = {.pieces = &all, .count = 1, .whole = all.survey};
    shooter->shooting.error = front->nearest - 2 * SHOOTING_LEAST_SURE_BITS;
    double ms = choose_count(&shooter->shooting, &best, steps / LEAST_PIECE_STEPS, crew);
    return ms < shooter->pace * steps * (spared_work(shooter, front->gain) - FORECAST_WORK);
}

static bool pays(Shooter *shooter, Crew *crew)
{
    const Forecast *forecast = &shooter->forecast;
    if (forecast->whole.steps < (crew->eager ? LEAST_PIECE_STEPS : LEAST_STRETCH))
        return false;
    shooter->shooting.error = forecast->error;
    double ms = choose_count(&shooter->shooting, forecast, forecast->count, crew);
    double work = 0;
    for (size_t k = 0; k < forecast->count; k++) {
        const PieceSurvey *survey = &forecast->pieces[k].survey;
        work += survey->steps * spared_work(shooter, survey->gain);
    }
    return crew->eager || ms < shooter->pace * work;
}

/* Sets where in the guide a forecast from the front begins. That needs all the digits of both,
 * unless the front is about as near to 0 as to the guide. Returns the steps to wait for that. */
static uint64_t find_offset(Shooter *shooter, const OrbitFront *front, ForecastDesc *desc)
{
    const Guide *guide = &desc->guide;
    Digits z = checkpoint_digits(shooter, shooter->count - 1);
    int bits = shooter->shooting.digit_bits;
    desc->offset = digits_to_floatexp(z, bits);
    uint64_t index = front->step - front->near_step;
    size_t checkpoint = guide_checkpoint_from(guide, index);
    if (front->miss < front->nearest + NEAR_BITS || checkpoint == guide->checkpoint_count ||
        guide->checkpoints[checkpoint] >= guide->length)
        return 0;
    if (guide->checkpoints[checkpoint] > index)
        return guide->checkpoints[checkpoint] - index;
    digit_sum_begin(&shooter->sum, z.count, 0);
    digit_sum_add(&shooter->sum, z, 1);
    digit_sum_add(&shooter->sum, checkpoint_digits(shooter->guide, checkpoint), -1);
    FloatexpComplex offset = digits_to_floatexp(
        digit_sum_end(&shooter->sum, checkpoint_store(shooter, shooter->count)), bits);
    if (offset.exponent < desc->offset.exponent && offset.exponent != FLOATEXP_ZERO_EXPONENT) {
        desc->offset = offset;
        desc->index = (uint32_t)index;
    }
    return 0;
}

static uint32_t refuse(Shooter *shooter, uint64_t step, uint64_t blocked_for)
{
    double patience = smaller(ldexp(1, shooter->refusals), (double)step / 4);
    shooter->refusals += shooter->refusals < 60;
    shooter->next_try = step + blocked_for + 1 + (uint64_t)patience;
    return 0;
}

static uint32_t try_forecast(Shooter *shooter, const OrbitFront *front, Crew *crew)
{
    double enough = smaller((double)front->step * STRETCH_GROWTH, MOST_STRETCH);
    uint32_t most = (uint32_t)smaller((double)front->steps, 2 * enough);
    /* The next deep pass near 0 tends to come when the steps have doubled. */
    uint32_t likely = (uint32_t)smaller((double)front->step, most);
    if (!crew->eager && (most < LEAST_STRETCH || !might_pay(shooter, front, likely, crew)))
        return refuse(shooter, front->step, front->step / 8);
    const Shooter *guide = shooter->guide;
    ForecastDesc desc = {
        .power = shooter->shooting.power,
        .guide = {front->guide_points, front->guide_length, guide->checkpoints, guide->count},
        .gain = front->gain,
        .nearest = front->nearest,
        .least_gain = -(shooter->shooting.tolerance + (double)shooter->orbit.most_bits),
        .least_miss = larger(front->reach - 2, shooter->shooting.tolerance + LEAST_MISS_BITS),
        .escape_radius = smaller(shooter->orbit.escape_radius, FARTHEST),
        .enough = (uint32_t)enough,
        .most = most};
    uint64_t wait = find_offset(shooter, front, &desc);
    shooter->next_try = front->step + wait;
    if (wait)
        return 0;
    forecast_make(&shooter->forecast, &desc);
    uint32_t steps = shooter->forecast.whole.steps;
    return pays(shooter, crew) ? steps : refuse(shooter, front->step, steps);
}

uint64_t shooter_due(const Shooter *shooter)
{
    return shooter->next_try < shooter->next_checkpoint ? shooter->next_try
                                                        : shooter->next_checkpoint;
}

uint32_t shooter_aim(Shooter *shooter, const OrbitFront *front, Crew *crew)
{
    time_steps(shooter, front);
    bool marked = mark_front(shooter, front) && make_room(shooter, 1);
    uint32_t steps = 0;
    if (front->step >= shooter->next_try)
        steps = marked && crew && front->guide_length > 0
                    ? try_forecast(shooter, front, crew)
                    : refuse(shooter, front->step, LEAST_PIECE_STEPS);
    shooter->timed_ms = clock_ms();
    return steps;
}

/* Joins the forecast's pieces into about as many as were chosen, and makes their starts the next
 * checkpoints, but does not yet count them. */
static bool lay_out_pieces(Shooter *shooter)
{
    const Forecast *forecast = &shooter->forecast;
    Shooting *shooting = &shooter->shooting;
    double length =
        smaller((double)forecast->whole.steps / shooting->count, longest_piece(shooter));
    if (!make_room(shooter, (size_t)(forecast->whole.steps / length) + 2))
        return false;
    shooter->surveys = memory_resize(shooter->surveys, forecast->count + 1, sizeof(PieceSurvey));
    size_t first = shooter->count - 1;
    size_t count = 0;
    uint32_t steps = 0;
    for (size_t k = 0; k < forecast->count; steps += forecast->pieces[k++].survey.steps) {
        const GuessedPiece *piece = &forecast->pieces[k];
        if (k > 0 && steps + piece->survey.steps / 2.0 < length * (double)count) {
            shooter->surveys[count - 1] =
                surveys_joined(shooter->surveys[count - 1], piece->survey);
            continue;
        }
        if (k > 0) {
            Digit offset[FLOATEXP_DIGITS];
            digit_sum_begin(&shooter->sum, shooting->stride, 0);
            digit_sum_add(&shooter->sum,
                          digits_from_floatexp(offset, piece->offset, shooting->digit_bits), 1);
            if (piece->checkpoint != NO_CHECKPOINT)
                digit_sum_add(&shooter->sum, checkpoint_digits(shooter->guide, piece->checkpoint),
                              1);
            digit_sum_end(&shooter->sum, checkpoint_store(shooter, first + count));
            shooter->checkpoints[first + count] = shooter->checkpoints[first] + steps;
        }
        shooter->surveys[count++] = piece->survey;
    }
    shooter->surveys[count] = (PieceSurvey){0, forecast->end_gain, forecast->end_gain, INFINITY};
    shooter->checkpoints[first + count] = shooter->checkpoints[first] + steps;
    memset(checkpoint_store(shooter, first + count), 0, (size_t)shooting->stride * sizeof(Digit));
    shooting->count = (int)count;
    shooting->surveys = shooter->surveys;
    shooting->starts = checkpoint_store(shooter, first);
    return true;
}

ShotResult shooter_shoot(Shooter *shooter, Crew *crew, FloatexpComplex *points, Stepper **stepper,
                         const Monitor *monitor, Error *err)
{
    Shooting *shooting = &shooter->shooting;
    uint64_t step = shooter->checkpoints[shooter->count - 1];
    shooting->points = points;
    ShotResult result = points && lay_out_pieces(shooter)
                            ? shooting_solve(shooting, crew, NULL, monitor, err)
                            : SHOT_MISSED;
    shooter->timed_step = 0;
    if (result == SHOT_MISSED)
        refuse(shooter, step, shooter->forecast.whole.steps);
    if (result != SHOT_HIT)
        return result;
    shooter->count += (size_t)shooting->count;
    shooter->refusals = 0;
    shooter->next_try = step + shooter->forecast.whole.steps + shooter->forecast.blocked;
    shooter->next_checkpoint = shooter->next_try;
    digits_to_mp(&shooter->z, checkpoint_digits(shooter, shooter->count - 1), shooting->digit_bits);
    stepper_destroy(*stepper);
    *stepper = stepper_create(&shooter->orbit);
    return SHOT_HIT;
}

bool shooter_pieces(Shooter *shooter, uint64_t end, Shooting *shooting, PieceSurvey **surveys)
{
    uint64_t *steps = shooter->checkpoints;
    if (shooter->count == 0 || steps[0] != 1)
        return false;
    size_t count = 1;
    for (size_t k = 1; k < shooter->count && steps[k] < end; k++)
        if (steps[k] * MOST_PIECES / end > steps[count - 1] * MOST_PIECES / end) {
            memmove(checkpoint_store(shooter, count), checkpoint_store(shooter, k),
                    (size_t)shooter->shooting.stride * sizeof(Digit));
            steps[count++] = steps[k];
        }
    shooter->count = count;
    *surveys = memory_zeroed(count + 1, sizeof **surveys);
    for (size_t k = 0; k < count; k++)
        (*surveys)[k].steps = (uint32_t)((k + 1 < count ? steps[k + 1] : end) - steps[k]);
    *shooting = shooter->shooting;
    shooting->count = (int)count;
    shooting->surveys = *surveys;
    shooting->starts = shooter->digits;
    shooting->points = NULL;
    shooting->finds_c = true;
    return true;
}
