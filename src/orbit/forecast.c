#include "orbit/forecast.h"

#include "base/memory.h"

#include <float.h>
#include <limits.h>
#include <stdlib.h>

/* Mantissas are rescaled only when their norm leaves this range, so that no step waits for it. */
#define NORM_RANGE 0x1p64
/* A term this many bits below another is as good as 0, and its square is still no denormal. */
#define NEGLIGIBLE_BITS 200
/* It costs little to forget the guide where the miss is within so many bits of the offset. */
#define NEAR_BITS 2
#define NEAR_BITS_AT_NEED 6

/* Sizes are kept as the exponents of norms, and so count half bits. */
typedef struct {
    double x, y;
    int exponent;
    uint32_t index;
    double gain_norm;
    int gain_exponent; /* of the norm */
    int nearest;       /* the least miss */
    int widest;        /* the most that the offset has been, over the gain */
} Follower;

/* The point, and the guide's, in units of 2^exponent. */
typedef struct {
    double x, y, guide_x, guide_y, norm;
    int exponent, gain, miss;
    bool cancels;
} Whereabouts;

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int most(int a, int b)
{
    return a > b ? a : b;
}

static int half_bits(double bits)
{
    return (int)floor(2 * larger(bits, FLOATEXP_ZERO_EXPONENT));
}

size_t guide_checkpoint_from(const Guide *guide, uint64_t step)
{
    size_t low = 0;
    for (size_t high = guide->checkpoint_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (guide->checkpoints[middle] < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline Whereabouts locate(const Follower *follower, const FloatexpComplex *guide)
{
    FloatexpComplex point = guide[follower->index];
    Whereabouts place = {.exponent = most(point.exponent, follower->exponent)};
    double scale = quick_exp2(most(point.exponent - place.exponent, -NEGLIGIBLE_BITS));
    double ratio = quick_exp2(most(follower->exponent - place.exponent, -NEGLIGIBLE_BITS));
    double x = follower->x * ratio;
    double y = follower->y * ratio;
    place.guide_x = point.x * scale;
    place.guide_y = point.y * scale;
    place.x = place.guide_x + x;
    place.y = place.guide_y + y;
    place.norm = place.x * place.x + place.y * place.y;
    place.cancels = place.norm < x * x + y * y;
    place.gain = quick_exponent(follower->gain_norm) + follower->gain_exponent;
    place.miss = quick_exponent(place.norm) + 2 * place.exponent - place.gain;
    return place;
}

static inline void rebase(Follower *follower, Whereabouts *place)
{
    follower->x = place->x;
    follower->y = place->y;
    follower->exponent = place->exponent;
    follower->index = 0;
    follower->nearest = least(follower->nearest, place->miss);
    follower->widest = most(follower->widest, place->miss);
    place->guide_x = place->guide_y = 0;
}

static inline void step(Follower *follower, const Whereabouts *place, int power)
{
    /* (z^power - Z^power) / (z - Z), and z^(power - 1) */
    double x = place->guide_x + place->x;
    double y = place->guide_y + place->y;
    double raised_x = place->x;
    double raised_y = place->y;
    double slope_norm = place->norm;
    for (int k = 2; k < power; k++) {
        double next = raised_x * place->x - raised_y * place->y;
        raised_y = raised_x * place->y + raised_y * place->x;
        raised_x = next;
        next = x * place->guide_x - y * place->guide_y + raised_x;
        y = x * place->guide_y + y * place->guide_x + raised_y;
        x = next;
        slope_norm *= place->norm;
    }
    double next = follower->x * x - follower->y * y;
    follower->y = follower->x * y + follower->y * x;
    follower->x = next;
    follower->exponent += (power - 1) * place->exponent;
    follower->index++;
    follower->gain_norm *= power * power * slope_norm;
    follower->gain_exponent += 2 * (power - 1) * place->exponent;

    double norm = follower->x * follower->x + follower->y * follower->y;
    if (UNLIKELY(!(norm < NORM_RANGE && norm > 1 / NORM_RANGE))) {
        FloatexpComplex offset = floatexp_complex(follower->x, follower->y, follower->exponent);
        follower->x = offset.x;
        follower->y = offset.y;
        follower->exponent = offset.exponent;
    }
    if (UNLIKELY(!(follower->gain_norm < NORM_RANGE * NORM_RANGE &&
                   follower->gain_norm > 1 / NORM_RANGE))) {
        int shift = quick_exponent(follower->gain_norm);
        follower->gain_norm *= quick_exp2(-shift);
        follower->gain_exponent += shift;
    }
}

/* A forecast in the making. */
typedef struct {
    const ForecastDesc *desc;
    Forecast *forecast;
    Follower follower;
    Whereabouts place;
    uint32_t steps;
    size_t checkpoint; /* of the guide: the first that may be where the piece ends */
} Outlook;

static double error_of(const Outlook *outlook, uint32_t steps)
{
    return 0.5 * (outlook->follower.widest + quick_log2(steps)) - DBL_MANT_DIG + 2;
}

static void note_offset(Follower *follower, const Whereabouts *place)
{
    int size = quick_exponent(follower->x * follower->x + follower->y * follower->y);
    follower->widest = most(follower->widest, size + 2 * follower->exponent - place->gain);
}

/* Takes steps until the next piece can start. False if a step cannot be guessed first. */
static inline __attribute__((always_inline)) bool follow_piece(Outlook *outlook,
                                                               PieceSurvey *survey, int power)
{
    const ForecastDesc *desc = outlook->desc;
    const Guide *guide = &desc->guide;
    Follower follower = outlook->follower;
    Whereabouts place = outlook->place;
    uint32_t left = desc->most - outlook->steps;
    double error = error_of(outlook, outlook->steps + LEAST_PIECE_STEPS);
    int least_miss = half_bits(larger(desc->least_miss, error + SHOOTING_LEAST_SURE_BITS));
    int least_gain = half_bits(desc->least_gain);
    int farthest = half_bits(quick_log2(desc->escape_radius));
    int piece_gain = place.gain;
    int piece_miss = place.miss;
    uint64_t goal = 0; /* the index at which the piece ends */
    uint32_t steps = 0;
    bool open = true;
    while (steps < left) {
        step(&follower, &place, power);
        place = locate(&follower, guide->points);
        bool stranded = follower.index >= guide->length;
        open = place.miss >= least_miss && place.gain >= least_gain &&
               place.miss + place.gain < farthest &&
               !(stranded && place.miss > follower.widest + 2 * NEAR_BITS_AT_NEED);
        if (!open)
            break;
        steps++;
        piece_gain = least(piece_gain, place.gain);
        piece_miss = least(piece_miss, place.miss);
        outlook->place.gain = place.gain;
        if (place.cancels || stranded || place.miss < follower.nearest + 2 * NEAR_BITS) {
            rebase(&follower, &place);
            goal = 0;
        }
        if (steps < LEAST_PIECE_STEPS)
            continue;
        outlook->checkpoint = place.miss <= follower.widest + 2 * NEAR_BITS ? NO_CHECKPOINT
                              : goal                                        ? outlook->checkpoint
                                     : guide_checkpoint_from(guide, follower.index);
        if (outlook->checkpoint == NO_CHECKPOINT)
            break;
        goal = outlook->checkpoint < guide->checkpoint_count
                   ? guide->checkpoints[outlook->checkpoint]
                   : UINT64_MAX;
        if (follower.index == goal)
            break;
    }
    if (open) {
        note_offset(&follower, &place);
        outlook->place = place;
    }
    outlook->follower = follower;
    outlook->steps += steps;
    *survey = (PieceSurvey){steps, survey->gain, 0.5 * piece_gain, 0.5 * piece_miss};
    return open;
}

static GuessedPiece *begin_piece(Outlook *outlook)
{
    Forecast *forecast = outlook->forecast;
    if (forecast->count == forecast->capacity) {
        forecast->capacity = 2 * forecast->capacity + 64;
        forecast->pieces =
            memory_resize(forecast->pieces, forecast->capacity, sizeof(GuessedPiece));
    }
    const Follower *follower = &outlook->follower;
    const Whereabouts *place = &outlook->place;
    GuessedPiece *piece = &forecast->pieces[forecast->count];
    piece->survey.gain = 0.5 * place->gain;
    piece->checkpoint = outlook->checkpoint;
    piece->offset = outlook->checkpoint == NO_CHECKPOINT
                        ? floatexp_complex(place->x, place->y, place->exponent)
                        : floatexp_complex(follower->x, follower->y, follower->exponent);
    return piece;
}

void forecast_make(Forecast *forecast, const ForecastDesc *desc)
{
    Outlook outlook = {.desc = desc,
                       .forecast = forecast,
                       .follower = {.x = desc->offset.x,
                                    .y = desc->offset.y,
                                    .exponent = desc->offset.exponent,
                                    .index = desc->index,
                                    .gain_norm = 1,
                                    .gain_exponent = half_bits(desc->gain),
                                    .nearest = half_bits(desc->nearest),
                                    .widest = INT_MIN},
                       .checkpoint = NO_CHECKPOINT};
    outlook.place = locate(&outlook.follower, desc->guide.points);
    note_offset(&outlook.follower, &outlook.place);
    forecast->count = 0;
    forecast->whole = (PieceSurvey){0, 0.5 * outlook.place.gain, INFINITY, INFINITY};
    bool open = true;
    while (open && outlook.steps < desc->enough && outlook.steps < desc->most) {
        PieceSurvey *survey = &begin_piece(&outlook)->survey;
        open = desc->power == 2 ? follow_piece(&outlook, survey, 2)
                                : follow_piece(&outlook, survey, desc->power);
        if (survey->steps > 0) {
            forecast->whole = surveys_joined(forecast->whole, *survey);
            forecast->count++;
        }
    }
    forecast->end_gain = 0.5 * outlook.place.gain;
    forecast->error = error_of(&outlook, outlook.steps + 1);
    forecast->blocked = !open;
}

void forecast_release(Forecast *forecast)
{
    free(forecast->pieces);
    *forecast = (Forecast){0};
}
