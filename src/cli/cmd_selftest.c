/* Smoke checks of one device, through the same table that draws. */
#include "backend/paint.h"
#include "base/memory.h"
#include "cli/command.h"
#include "engine/engine.h"
#include "formats/presets.h"
#include "scene/settings.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#define LONG_ADD 3000001 /* many blocks of threads, and odd so that the last is not full */
#define WAVE_WIDTH 64    /* small, since only the result is checked */
#define WAVE_ROWS 2      /* the fewest that make the transform two-dimensional */
#define WAVE_SIZE (WAVE_WIDTH * WAVE_ROWS)
#define WAVE_BINS ((WAVE_WIDTH / 2 + 1) * WAVE_ROWS)
#define RENDER_SIDE 64 /* has inside, outside and boundary, and the textbook loop is instant */
#define WAVE_TOLERANCE 1e-4F /* far above a float's rounding, and far below a wrong result */
#define EXACT_TOLERANCE 0.02 /* of a count, by the definition of exact */
#define SETTLED_SPREAD 0.03  /* the most that a count may vary nearby, and still be judged */
#define PIXELS_PER_STRAY 100 /* on the boundary, an exact pixel may fall on either side */

typedef struct {
    Device *device;
    Precision precision;
    Buffer a, b, c;
    Fourier *fourier;
    char *outcome; /* what the current check saw */
} SelftestRig;

static bool fetch(SelftestRig *rig, void *to, const Buffer *from, size_t bytes, Error *err)
{
    return rig->device->backend->download(rig->device, to, from->data, bytes, err);
}

/* Leaves the sums in `a`. */
static bool add(SelftestRig *rig, int *a, const int *b, size_t count, Error *err)
{
    Device *device = rig->device;
    size_t bytes = count * sizeof *a;
    return buffer_upload(device, &rig->a, a, bytes, err) &&
           buffer_upload(device, &rig->b, b, bytes, err) &&
           buffer_reserve(device, &rig->c, bytes, err) &&
           device->backend->add(device, rig->a.data, rig->b.data, rig->c.data, count, err) &&
           fetch(rig, a, &rig->c, bytes, err);
}

static bool check_short_add(SelftestRig *rig, Error *err)
{
    int sums[] = {1, 2, 3, 4, 5};
    const int tens[] = {10, 20, 30, 40, 50};
    if (!add(rig, sums, tens, COUNT_OF(sums), err))
        return false;
    bool right = true;
    for (int i = 0; i < (int)COUNT_OF(sums); i++) {
        text_append(&rig->outcome, i ? " %d" : "%d", sums[i]);
        right = right && sums[i] == 11 * (i + 1);
    }
    return right;
}

static bool check_long_add(SelftestRig *rig, Error *err)
{
    int *sums = memory_zeroed(LONG_ADD, 2 * sizeof *sums);
    int *others = sums + LONG_ADD;
    for (int i = 0; i < LONG_ADD; i++) {
        sums[i] = 3 * i;
        others[i] = 7 - i;
    }
    bool ran = add(rig, sums, others, LONG_ADD, err);
    int right = 0;
    for (int i = 0; i < LONG_ADD; i++)
        right += sums[i] == 2 * i + 7;
    free(sums);
    text_append(&rig->outcome, "%d of %d sums right", right, LONG_ADD);
    return ran && right == LONG_ADD;
}

/* Both ways of rearranging must turn 1 0 1 0 ... into five ones and five zeros. */
static bool check_rearranging(SelftestRig *rig, bool scatter, Error *err)
{
    static const int destinations[] = {0, 5, 1, 6, 2, 7, 3, 8, 4, 9};
    static const int sources[] = {0, 2, 4, 6, 8, 1, 3, 5, 7, 9};
    Count values[] = {1, 0, 1, 0, 1, 0, 1, 0, 1, 0};
    const int count = COUNT_OF(values);
    Device *device = rig->device;
    const PaintOps *ops = device->backend->paint;
    if (!buffer_upload(device, &rig->a, values, sizeof values, err) ||
        !buffer_upload(device, &rig->b, scatter ? destinations : sources, sizeof sources, err) ||
        !buffer_upload(device, &rig->c, values, sizeof values, err) ||
        !(scatter ? ops->scatter : ops->gather)(device, rig->a.data, rig->b.data, rig->c.data,
                                                count, err) ||
        !fetch(rig, values, &rig->c, sizeof values, err))
        return false;
    bool right = true;
    for (int i = 0; i < count; i++) {
        text_append(&rig->outcome, i ? " %lld" : "%lld", (long long)values[i]);
        right = right && values[i] == (i < count / 2);
    }
    return right;
}

static bool check_scatter(SelftestRig *rig, Error *err)
{
    return check_rearranging(rig, true, err);
}

static bool check_gather(SelftestRig *rig, Error *err)
{
    return check_rearranging(rig, false, err);
}

static double wave_angle(int index)
{
    return 2 * M_PI * index / WAVE_WIDTH;
}

/* From `a` into `b`. Every row holds the same wave, so the first row of bins is its spectrum. */
static bool transform(SelftestRig *rig, double (*function)(double), Error *err)
{
    Device *device = rig->device;
    float wave[WAVE_SIZE];
    for (int i = 0; i < WAVE_SIZE; i++)
        wave[i] = (float)function(wave_angle(i));
    return buffer_upload(device, &rig->a, wave, sizeof wave, err) &&
           buffer_reserve(device, &rig->b, sizeof(Bin[WAVE_BINS]), err) &&
           device->backend->paint->forward(device, rig->fourier, rig->a.data, rig->b.data, err);
}

static double two_cosines(double x)
{
    return cos(x) + cos(2 * x);
}

static bool check_spectrum(SelftestRig *rig, Error *err)
{
    Bin bins[WAVE_BINS];
    if (!transform(rig, two_cosines, err) || !fetch(rig, bins, &rig->b, sizeof bins, err))
        return false;
    bool right = true;
    text_append(&rig->outcome, "cos x + cos 2x peaks at");
    for (int i = 0, peaks = 0; i < WAVE_BINS; i++) {
        float amplitude = 2 * hypotf(bins[i].re, bins[i].im) / WAVE_SIZE;
        if (amplitude > 0.5F)
            text_append(&rig->outcome, peaks++ ? " and %d" : " %d", i);
        right = right && fabsf(amplitude - (float)(i == 1 || i == 2)) <= WAVE_TOLERANCE;
    }
    return right;
}

static bool check_round_trip(SelftestRig *rig, Error *err)
{
    Device *device = rig->device;
    const PaintOps *ops = device->backend->paint;
    Bin doubling[WAVE_BINS];
    for (int i = 0; i < WAVE_BINS; i++)
        doubling[i] = (Bin){2.0F / WAVE_SIZE, 0};
    float wave[WAVE_SIZE];
    if (!transform(rig, sin, err) ||
        !buffer_upload(device, &rig->c, doubling, sizeof doubling, err) ||
        !ops->multiply(device, rig->b.data, rig->c.data, WAVE_BINS, err) ||
        !ops->backward(device, rig->fourier, rig->b.data, rig->a.data, err) ||
        !fetch(rig, wave, &rig->a, sizeof wave, err))
        return false;
    int right = 0;
    for (int i = 0; i < WAVE_SIZE; i++)
        right += fabs(wave[i] - 2 * sin(wave_angle(i))) <= WAVE_TOLERANCE;
    text_append(&rig->outcome, "sin x comes back as 2 sin x at %d of %d points", right, WAVE_SIZE);
    return right == WAVE_SIZE;
}

/* The classic picture by the textbook loop, at a position in pixels. */
static double textbook_count(double x, double y)
{
    const double step = 3.0 / RENDER_SIDE;
    const double radius = sqrt(1000);
    double complex z = -0.0015 + step * x - 1.5 + (-0.0015 + 1.5 - step * y) * I;
    for (int n = 0; n <= 200; n++) {
        if (cabs(z) > radius)
            return n - log2(log(cabs(z)) / log(radius));
        z = z * z + (-0.8 + 0.156 * I);
    }
    return INFINITY;
}

/* Exact allows a 32nd of a pixel either way, which settles the count only where it varies little.
 */
static bool is_settled(double x, double y)
{
    for (int corner = 0; corner < 4; corner++) {
        double moved =
            textbook_count(x + (corner & 1 ? 1 : -1) / 32.0, y + (corner & 2 ? 1 : -1) / 32.0);
        if (!(fabs(moved - textbook_count(x, y)) <= SETTLED_SPREAD))
            return false;
    }
    return true;
}

static bool render_classic(SelftestRig *rig, const char *formula, Count *counts, uint8_t *pixels,
                           Error *err)
{
    Scene scene = scene_default();
    Engine *engine = NULL;
    if (preset_load("classic", &scene, err) &&
        setting_parse(setting_find("formula"), &scene, formula, err))
        engine =
            engine_create(&(EngineDesc){.device = rig->device, .precision = rig->precision}, err);
    scene.width = scene.height = RENDER_SIDE;
    if (engine)
        engine_set_scene(engine, &scene);
    bool ok = engine && engine_finish(engine, NULL, err) &&
              engine_read_field(engine, counts, NULL, err) &&
              engine_read(engine, PIXELS_RGBA8, pixels, err);
    engine_destroy(engine);
    scene_release(&scene);
    return ok;
}

static bool check_classic(SelftestRig *rig, const char *formula, Error *err)
{
    Count counts[RENDER_SIDE * RENDER_SIDE];
    uint8_t pixels[RENDER_SIDE * RENDER_SIDE][4];
    if (!render_classic(rig, formula, counts, pixels[0], err))
        return false;
    int right = 0;
    int sides_differ = 0;
    for (int i = 0; i < (int)COUNT_OF(counts); i++) {
        div_t place = div(i, RENDER_SIDE);
        double x = place.rem + 0.5;
        double y = place.quot + 0.5;
        double want = textbook_count(x, y);
        bool inside = !count_escaped(counts[i]);
        const uint8_t colour[] = {inside ? 255 : 0, 0, 0, 255};
        sides_differ += inside != (bool)isinf(want);
        right += memcmp(pixels[i], colour, sizeof colour) == 0 &&
                 (!is_settled(x, y) ||
                  fabs(count_to_double(counts[i]) - want) <= SETTLED_SPREAD + EXACT_TOLERANCE);
    }
    text_append(&rig->outcome, "%d of %zu pixels right", right, COUNT_OF(counts));
    if (sides_differ > (int)COUNT_OF(counts) / PIXELS_PER_STRAY) {
        text_append(&rig->outcome, ", but %d on the wrong side of the boundary", sides_differ);
        return false;
    }
    return right == (int)COUNT_OF(counts);
}

static bool check_render(SelftestRig *rig, Error *err)
{
    return check_classic(rig, "mandelbrot", err);
}

/* On a GPU, the driver compiles it. */
static bool check_typed(SelftestRig *rig, Error *err)
{
    return check_classic(rig, "z*z + c", err);
}

typedef struct {
    const char *name;
    bool (*run)(SelftestRig *rig, Error *err); /* false, with no error, is a mismatch */
    bool needs_fourier;
} Check;

static const Check checks[] = {
    {"add", check_short_add, false},    {"long add", check_long_add, false},
    {"scatter", check_scatter, false},  {"gather", check_gather, false},
    {"spectrum", check_spectrum, true}, {"round trip", check_round_trip, true},
    {"render", check_render, false},    {"typed", check_typed, false},
};

static bool run_check(SelftestRig *rig, const Check *check, const Error *no_fourier)
{
    if (check->needs_fourier && !rig->fourier) {
        bool missing = no_fourier->kind == ERROR_FAILED;
        printf("%-11s %-8s %s%s\n", check->name, missing ? "skipped" : "FAILED",
               no_fourier->message, missing ? "; glow will use FFTW" : "");
        return missing;
    }
    Error cause = {0};
    bool passed = check->run(rig, &cause);
    printf("%-11s %-8s %s\n", check->name, passed ? "ok" : "FAILED",
           cause.kind == ERROR_NONE ? rig->outcome : cause.message);
    text_replace(&rig->outcome, NULL);
    return passed;
}

static bool run(const Invocation *invocation, Error *err)
{
    Device *device = invocation_open_device(invocation, err);
    if (!device)
        return false;
    printf("%s: %s\n", device->backend->name, device->name);
    SelftestRig rig = {.device = device, .precision = invocation->precision};
    Error no_fourier = {0};
    rig.fourier =
        device->backend->paint->fourier_create(device, WAVE_WIDTH, WAVE_ROWS, &no_fourier);
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        failures += !run_check(&rig, &checks[i], &no_fourier);
    device->backend->paint->fourier_destroy(device, rig.fourier);
    buffer_release(device, &rig.a);
    buffer_release(device, &rig.b);
    buffer_release(device, &rig.c);
    device_close(device);
    return failures == 0 ||
           error_set(err, ERROR_FAILED, "%d of %zu checks failed", failures, COUNT_OF(checks));
}

const Command selftest_command = {
    .name = "selftest",
    .usage = "[options]",
    .summary = "check that a device computes correctly",
    .description = "Adds vectors, scatters and gathers, takes Fourier transforms and draws a small "
                   "picture, by the tuned loops and by a typed formula, and compares each with the "
                   "known answer. Any mismatch gives status 1.",
    .takes_device = true,
    .run = run,
};
