#include "orbit/shooting.h"

#include <stdlib.h>

/* Beyond this GMP's faster products win on all but many cores, and a short piece takes too long. */
#define MOST_DIGITS 2046
/* A point is so much surer than a double holds, so that it rounds as the true one does. */
#define SURE_POINT_BITS 96
/* The slopes give the size of a minibrot, for which they need so many. */
#define SIZE_BITS 64
/* Enough to double the bits of any guess up to MOST_DIGITS, with some over. */
#define MOST_PASSES 20
/* A pass aims this much higher than the next one needs, and the result may be as much coarser. */
#define SLACK_BITS 4
#define PIECES_BETWEEN_REPORTS 16
/* The scan, for each piece: by itself, for each digit, and for each product of two. */
#define SCAN_MS 120e-6
#define SCAN_DIGIT_MS 5e-6
#define SCAN_PRODUCT_MS 2e-6

/* Bits are "sure" in relation to a piece's room: the least miss that its errors will meet. */
typedef struct {
    double margin; /* what the errors of all the steps may add up to, beyond one's */
    double whole;  /* the sure bits of the result */
    double last;   /* those from which one pass gets there */
} Course;

typedef struct {
    bool last;
    double sure; /* the bits that it aims at */
    int slope_digits;
} Pass;

typedef struct {
    const Shooting *shooting;
    Course course;
    PieceJob job;
    OrbitPiece *pieces; /* with one for the end */
    double *rooms;
    Digits *shifts, *by_c; /* of each start: its correction if c stays, and its derivative by c */
    Digit *store;          /* for those derivatives */
    Digit *spare[2];
    DigitSum sum;
    const Monitor *outer;
    Monitor monitor;
    double progress, pass_share; /* by the sure bits */
} Solver;

int shooting_digit_bits(int power, double places)
{
    for (int bits = MOST_DIGIT_BITS; bits >= LEAST_DIGIT_BITS; bits--) {
        int digits = digits_for(places, bits);
        int most = most_column_terms(bits);
        /* A derivative has half of the digits, but is multiplied by the power too. */
        if (digits <= most && digits <= MOST_DIGITS && power * (digits / 2) <= most)
            return bits;
    }
    return 0;
}

static Course course_begin(double steps)
{
    return (Course){.margin = 0.5 * log2(steps) + 1};
}

static void course_add(Course *course, double tolerance, double room, double miss)
{
    course->whole = larger(course->whole, room - tolerance);
    double for_end = room - (miss + tolerance - course->margin) / 2;
    double for_points = room - larger(tolerance + course->margin, miss - SURE_POINT_BITS);
    course->last = larger(course->last, larger(for_end, for_points));
}

/* Plans back from the last pass, so that no other has more digits than it takes to get there. */
static Pass plan_pass(const Shooting *shooting, const Course *course, double sure)
{
    Pass pass = {.last = sure >= course->last, .sure = course->whole};
    if (!pass.last) {
        double most = larger(2 * sure - course->margin, course->margin + 2 * SLACK_BITS);
        for (pass.sure = course->last; pass.sure > most;)
            pass.sure = (pass.sure + course->margin + SLACK_BITS) / 2;
        pass.sure += SLACK_BITS;
    }
    double places = pass.sure - sure + course->margin;
    if (shooting->finds_c)
        places = larger(places, SIZE_BITS);
    int most = most_column_terms(shooting->digit_bits) / shooting->power / 2 * 2;
    pass.slope_digits =
        (int)smaller(digits_for(places, shooting->digit_bits), smaller(most, shooting->stride));
    return pass;
}

static int piece_digits(const Shooting *shooting, const Course *course, Pass pass, double room,
                        double least_gain)
{
    double error = larger(room - pass.sure - course->margin, shooting->tolerance);
    return (int)smaller(digits_for(-(error + least_gain), shooting->digit_bits), shooting->stride);
}

static PieceJob bare_job(const Shooting *shooting)
{
    return (PieceJob){.power = shooting->power,
                      .digit_bits = shooting->digit_bits,
                      .piece_count = shooting->count,
                      .stride = shooting->stride,
                      .slope_count = shooting->finds_c ? 2 : 1,
                      .part_count = 1};
}

double shooting_cost_ms(const Shooting *shooting, PieceSurvey whole, double usual_gain, Crew *crew)
{
    Course course = course_begin(whole.steps);
    course_add(&course, shooting->tolerance, whole.miss, whole.miss);
    PieceJob job = bare_job(shooting);
    FloatexpComplex point;
    double steps = (double)whole.steps / shooting->count;
    double ms = 0;
    Pass pass = {.sure = larger(whole.miss - shooting->error, SHOOTING_LEAST_SURE_BITS)};
    for (int i = 0; i < MOST_PASSES && !pass.last; i++) {
        pass = plan_pass(shooting, &course, pass.sure);
        int digits = piece_digits(shooting, &course, pass, whole.miss, usual_gain);
        int most = piece_digits(shooting, &course, pass, whole.miss, whole.least_gain);
        job.slope_digits = pass.slope_digits;
        job.points = pass.last ? &point : NULL;
        PieceLoad load = {{steps, piece_step_work(&job, digits)},
                          {steps, piece_step_work(&job, most)}};
        ms += crew->cost_ms(crew, &job, load) +
              shooting->count * (SCAN_MS + SCAN_DIGIT_MS * digits +
                                 SCAN_PRODUCT_MS * pass.slope_digits * pass.slope_digits / 2);
    }
    return ms;
}

static void solver_close(Solver *solver)
{
    free(solver->pieces);
    free(solver->rooms);
    free(solver->shifts);
    free(solver->by_c);
    free(solver->store);
    free(solver->spare[0]);
    free(solver->spare[1]);
    free(solver->sum.columns);
    free(solver->job.ends);
    free(solver->job.slopes);
    free(solver->job.slope_exponents);
}

/* A floating sum begins this many digits before its larger term. */
#define HEAD_DIGITS 2

static bool solver_open(Solver *solver, const Shooting *shooting)
{
    size_t count = (size_t)shooting->count + 1;
    size_t width = (size_t)shooting->stride + HEAD_DIGITS;
    *solver = (Solver){
        .shooting = shooting,
        .job = bare_job(shooting),
        .pieces = calloc(count, sizeof(OrbitPiece)),
        .rooms = calloc(count, sizeof(double)),
        .shifts = calloc(count, sizeof(Digits)),
        .by_c = calloc(count, sizeof(Digits)),
        .store = malloc((shooting->finds_c ? count : 1) * width * sizeof(Digit)),
        .spare = {calloc(width, sizeof(Digit)), calloc(width, sizeof(Digit))},
        .sum = {.bits = shooting->digit_bits, .columns = calloc(width, sizeof(DigitColumn))}};
    PieceJob *job = &solver->job;
    job->pieces = solver->pieces;
    job->c = shooting->c;
    job->starts = shooting->starts;
    job->ends = malloc(count * width * sizeof(Digit));
    job->slopes = malloc(count * width * (size_t)job->slope_count * sizeof(Digit));
    job->slope_exponents = calloc(count * MOST_SLOPES, sizeof(int));
    return solver->pieces && solver->rooms && solver->shifts && solver->by_c && solver->store &&
           solver->spare[0] && solver->spare[1] && solver->sum.columns && job->ends &&
           job->slopes && job->slope_exponents;
}

static void solver_survey(Solver *solver)
{
    const Shooting *shooting = solver->shooting;
    const PieceSurvey *surveys = shooting->surveys;
    int count = shooting->count;
    uint32_t steps = 0;
    double room = INFINITY;
    for (int k = 0; k < count; k++) {
        solver->pieces[k] = (OrbitPiece){.first_step = steps, .steps = surveys[k].steps};
        steps += surveys[k].steps;
        /* A change of c reaches every point, and that of a start only the later ones. */
        room = shooting->finds_c ? smaller(room, surveys[k].miss) : room;
    }
    solver->course = course_begin(steps);
    for (int k = count - 1; k >= 0; k--) {
        solver->rooms[k] = room = smaller(room, surveys[k].miss);
        course_add(&solver->course, shooting->tolerance, room, surveys[k].miss);
    }
    solver->rooms[count] = solver->rooms[count - 1];
}

static Digits slope_of(const PieceJob *job, int piece, int which)
{
    ptrdiff_t slot = (ptrdiff_t)piece * job->slope_count + which;
    return (Digits){job->slopes + slot * job->slope_digits, job->slope_digits,
                    job->slope_exponents[slot]};
}

static Digit *start_of(const Shooting *shooting, int piece)
{
    return shooting->starts + (ptrdiff_t)piece * shooting->stride;
}

static bool report(void *context, const char *stage, double fraction)
{
    const Solver *solver = context;
    double progress = smaller(solver->progress + fraction * solver->pass_share, 1);
    return monitor_report(solver->outer, stage, progress, &(Error){0});
}

/* Whether a scan may go on to this piece. */
static bool scan_goes_on(const Solver *solver, int piece, Error *err)
{
    return piece % PIECES_BETWEEN_REPORTS > 0 || monitor_report(&solver->monitor, "", 1, err);
}

static bool scan_shifts(Solver *solver, Error *err)
{
    const PieceJob *job = &solver->job;
    DigitSum *sum = &solver->sum;
    for (int k = 0; k < job->piece_count; k++) {
        if (!scan_goes_on(solver, k, err))
            return false;
        Digit *end = job->ends + (ptrdiff_t)k * job->stride;
        int digits = solver->pieces[k + 1].digits;
        digit_sum_begin(sum, digits, 0);
        digit_sum_add(sum, (Digits){end, solver->pieces[k].digits, 0}, 1);
        digit_sum_add(sum, (Digits){start_of(solver->shooting, k + 1), digits, 0}, -1);
        digit_sum_add_product(sum, slope_of(job, k, BY_START), solver->shifts[k]);
        solver->shifts[k + 1] = digit_sum_end(sum, end);
    }
    return true;
}

static bool scan_slopes(Solver *solver, Error *err)
{
    static const Digit one = {1, 0};
    const PieceJob *job = &solver->job;
    DigitSum *sum = &solver->sum;
    int width = job->slope_digits + HEAD_DIGITS;
    solver->by_c[0] = (Digits){&one, 1, 0};
    for (int k = 0; k < job->piece_count; k++) {
        if (!scan_goes_on(solver, k, err))
            return false;
        Digits a = slope_of(job, k, BY_START);
        Digits b = slope_of(job, k, BY_PARAMETER);
        int exponent = (int)larger(a.exponent + solver->by_c[k].exponent, b.exponent);
        digit_sum_begin(sum, width, exponent + HEAD_DIGITS);
        digit_sum_add(sum, b, 1);
        digit_sum_add_product(sum, a, solver->by_c[k]);
        solver->by_c[k + 1] = digit_sum_end(sum, solver->store + (ptrdiff_t)k * width);
    }
    return true;
}

/* The change of c that brings the end to 0. */
static Digits solve_for_c(Solver *solver)
{
    int bits = solver->job.digit_bits;
    int count = solver->job.slope_digits + HEAD_DIGITS;
    MpComplex change;
    MpComplex slope;
    mp_complex_init(&change, (mpfr_prec_t)count * bits);
    mp_complex_init(&slope, (mpfr_prec_t)count * bits);
    Digits end = solver->shifts[solver->job.piece_count];
    Digits by_c = solver->by_c[solver->job.piece_count];
    digits_to_mp(&change, end, bits);
    digits_to_mp(&slope, by_c, bits);
    mp_complex_cancel(&change, &slope);
    solver->sum.overflowed |= by_c.count == 0;
    Digits result =
        digits_from_mp(solver->spare[0], count, end.exponent - by_c.exponent + 1, &change, bits);
    mp_complex_clear(&change);
    mp_complex_clear(&slope);
    return digits_trimmed(result);
}

/* What a pass has shown of the errors. */
typedef struct {
    double sure; /* the bits, after the correction */
    bool arrived;
} Verdict;

static void judge_piece(const Solver *solver, int k, Digits correction, Verdict *verdict)
{
    const Shooting *shooting = solver->shooting;
    const PieceSurvey *survey = &shooting->surveys[k];
    int bits = shooting->digit_bits;
    double margin = solver->course.margin;
    double before = floatexp_log2(digits_to_floatexp(correction, bits)) - survey->gain;
    double left = margin + larger(2 * before - survey->miss,
                                  before - digits_places(solver->job.slope_digits, bits));
    double rounding = margin - digits_places(solver->pieces[k].digits, bits) - survey->least_gain;
    /* No error need be less than what the roundings of the last pass add up to. */
    double least = shooting->tolerance + margin + SLACK_BITS;
    double after = larger(left, rounding);
    if (after > least)
        verdict->sure = smaller(verdict->sure, solver->rooms[k] - after);
    double for_points = larger(shooting->tolerance + margin, survey->miss - SURE_POINT_BITS);
    verdict->arrived &=
        left <= shooting->tolerance + SLACK_BITS && before <= for_points + SLACK_BITS;
}

static void correct(DigitSum *sum, Digit *number, int digits, Digits correction)
{
    digit_sum_begin(sum, digits, 0);
    digit_sum_add(sum, (Digits){number, digits, 0}, 1);
    digit_sum_add(sum, correction, 1);
    digit_sum_end(sum, number);
}

static bool correct_starts(Solver *solver, Verdict *verdict, Error *err)
{
    const Shooting *shooting = solver->shooting;
    DigitSum *sum = &solver->sum;
    if (!scan_shifts(solver, err) || (shooting->finds_c && !scan_slopes(solver, err)))
        return false;
    Digits change = {0};
    if (shooting->finds_c) {
        change = solve_for_c(solver);
        correct(sum, shooting->c, shooting->stride, change);
    }
    *verdict = (Verdict){solver->course.whole, true};
    for (int k = 0; k < shooting->count; k++) {
        if (!scan_goes_on(solver, k, err))
            return false;
        Digits correction = solver->shifts[k];
        if (shooting->finds_c) {
            digit_sum_begin(sum, solver->pieces[k].digits, 0);
            digit_sum_add(sum, correction, 1);
            digit_sum_add_product(sum, change, solver->by_c[k]);
            correction = digit_sum_end(sum, solver->spare[1]);
        }
        judge_piece(solver, k, correction, verdict);
        correct(sum, start_of(shooting, k), solver->pieces[k].digits, correction);
    }
    int end = shooting->count;
    if (shooting->finds_c)
        memcpy(shooting->starts, shooting->c, (size_t)shooting->stride * sizeof(Digit));
    else
        correct(sum, start_of(shooting, end), solver->pieces[end].digits, solver->shifts[end]);
    return true;
}

static ShotResult run_passes(Solver *solver, Crew *crew, Error *err)
{
    const Shooting *shooting = solver->shooting;
    double sure = larger(solver->rooms[0] - shooting->error, SHOOTING_LEAST_SURE_BITS);
    double shown = solver->course.margin; /* fewer sure bits than this do not double */
    for (int i = 0; i < MOST_PASSES; i++) {
        Pass pass = plan_pass(shooting, &solver->course, sure);
        for (int k = 0; k <= shooting->count; k++)
            solver->pieces[k].digits = piece_digits(
                shooting, &solver->course, pass, solver->rooms[k], shooting->surveys[k].least_gain);
        solver->job.slope_digits = pass.slope_digits;
        solver->job.points = pass.last ? shooting->points : NULL;
        solver->progress += solver->pass_share;
        solver->pass_share = larger(pass.sure / solver->course.whole - solver->progress, 0);
        Verdict verdict;
        if (!crew->run(crew, &solver->job, &solver->monitor, err) ||
            !correct_starts(solver, &verdict, err))
            return SHOT_STOPPED;
        if (solver->sum.overflowed)
            break;
        if (pass.last && verdict.arrived)
            return SHOT_HIT;
        if (!(verdict.sure > shown))
            break;
        shown = verdict.sure;
        sure = pass.last ? larger(verdict.sure, solver->course.last) : verdict.sure;
    }
    return SHOT_MISSED;
}

static ShootingSlopes final_slopes(const Solver *solver)
{
    const PieceJob *job = &solver->job;
    FloatexpComplex product = {1, 0, 0};
    for (int k = 0; k < job->piece_count; k++)
        product = floatexp_times(product,
                                 digits_to_floatexp(slope_of(job, k, BY_START), job->digit_bits));
    return (ShootingSlopes){product,
                            digits_to_floatexp(solver->by_c[job->piece_count], job->digit_bits)};
}

ShotResult shooting_solve(const Shooting *shooting, Crew *crew, ShootingSlopes *slopes,
                          const Monitor *monitor, Error *err)
{
    Solver solver;
    ShotResult result = SHOT_MISSED;
    if (solver_open(&solver, shooting)) {
        solver.outer = monitor;
        solver.monitor = (Monitor){report, &solver};
        solver_survey(&solver);
        result = run_passes(&solver, crew, err);
    }
    if (result == SHOT_HIT && slopes)
        *slopes = final_slopes(&solver);
    solver_close(&solver);
    return result;
}
