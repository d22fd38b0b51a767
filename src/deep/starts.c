#include "deep/starts.h"

#include "base/memory.h"
#include "deep/critical_points.h"
#include "scene/decimal.h"
#include "scene/scene_formula.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DENOMINATOR 64
#define SAME_NUMBER 1e-12
#define SAME_POINT 1e-5 /* a multiple root is found no more closely */
#define MOST_NAMED 8    /* of one search */
#define PLACES 100
#define POLISH_BITS 400
#define LABEL_PLACES 2

/* Values of c that are nothing special, and on one side of the cuts of the shapes below. A search
 * may miss a point at one of them. */
static const double complex trials[] = {0.3712 + 0.2139 * I, 0.8519 + 0.9371 * I,
                                        0.2437 + 1.7113 * I};

/* (shift + sign * c)^exponent */
static const struct {
    const char *text;
    double shift, sign, exponent;
} shapes[] = {
    {NULL, 1, 0, 1},
    {"c", 0, 1, 1},
    {"sqrt(c)", 0, 1, 0.5},
    {"(1-c)", 1, -1, 1},
    {"sqrt(1-c)", 1, -1, 0.5},
    {"c^(-1)", 0, 1, -1},
    {"c^(1/3)", 0, 1, 1 / 3.0},
    {"c^(1/4)", 0, 1, 0.25},
    {"c^(1/5)", 0, 1, 0.2},
    {"c^(1/6)", 0, 1, 1 / 6.0},
};

static double complex plain(FloatexpComplex z)
{
    return ldexp(z.x, z.exponent) + ldexp(z.y, z.exponent) * I;
}

static LongValues *values_at(const Model *model, double complex c, mpfr_prec_t precision)
{
    LongValues *values = long_values_create(&model->recurrence, precision);
    long_set_floatexp(long_value(values, model->pixel), (FloatexpComplex){creal(c), cimag(c), 0});
    return values;
}

static double complex shape_at(size_t shape, double complex c)
{
    return cpow(shapes[shape].shift + shapes[shape].sign * c, shapes[shape].exponent);
}

/* Polishes a guess into `point`, and says whether it was right. */
static bool is_critical(const Model *model, double complex c, double complex guess,
                        MpComplex *point)
{
    LongValues *values = values_at(model, c, mpfr_get_prec(point->re));
    long_set_floatexp(point, (FloatexpComplex){creal(guess), cimag(guess), 0});
    bool converged = critical_polish(model, 0, values, point);
    long_values_destroy(values);
    return converged && cabs(plain(long_rounded(point)) - guess) < SAME_POINT;
}

/* Such as "3*pi/2" for a size of 1.5 and the unit "pi"; NULL if it is no simple fraction. */
static char *fraction_text(double size, const char *unit)
{
    for (int below = 1; below <= MOST_DENOMINATOR; below++) {
        double above = round(size * below);
        if (above == 0 || fabs(size - above / below) > SAME_NUMBER * size)
            continue;
        char *text = !unit        ? text_format("%.0f", above)
                     : above == 1 ? text_copy(unit)
                                  : text_format("%.0f*%s", above, unit);
        if (below > 1)
            text_append(&text, "/%d", below);
        return text;
    }
    return NULL;
}

/* `size` times `unit`, which may be NULL, as a fraction, a fraction of pi or a fraction's root. */
static char *size_text(double size, const char *unit)
{
    char *text = fraction_text(size, unit);
    if (text)
        return text;
    text = fraction_text(size / M_PI, "pi");
    if (!text && (text = fraction_text(size * size, NULL)))
        text_replace(&text, text_format("sqrt(%s)", text));
    if (text && unit)
        text_append(&text, "*%s", unit);
    return text;
}

/* NULL unless both parts of the factor have simple names. */
static char *exact_text(double complex factor, const char *shape)
{
    const double parts[] = {creal(factor), cimag(factor)};
    char *units[] = {text_copy(shape), shape ? text_format("i*%s", shape) : text_copy("i")};
    char *text = NULL;
    bool named = true;
    for (int i = 0; i < 2; i++) {
        bool present = fabs(parts[i]) > SAME_NUMBER;
        char *size = present ? size_text(fabs(parts[i]), units[i]) : NULL;
        named &= size || !present;
        if (size)
            text_append(&text, "%s%s", parts[i] < 0 ? "-" : text ? "+" : "", size);
        free(size);
        free(units[i]);
    }
    if (!named)
        text_replace(&text, NULL);
    return named && !text ? text_copy("0") : text;
}

static char *decimal_text(const MpComplex *z, long places)
{
    char *text = decimal_from_places(z->re, places);
    char *im = decimal_from_places(z->im, places);
    if (strcmp(im, "0") != 0)
        text_append(&text, "%s%si", *im == '-' ? "" : "+", im);
    free(im);
    return text;
}

/* Takes the texts, and keeps those with the shortest labels. */
static void add(Starts *starts, char *text, char *label)
{
    bool is_new = true;
    for (int i = 0; i < starts->count; i++)
        is_new &= strcmp(starts->labels[i], label) != 0;
    int place = starts->count;
    while (place > 0 && strlen(starts->labels[place - 1]) > strlen(label))
        place--;
    for (int i = place; is_new && i < MOST_STARTS && label; i++) {
        char *later[] = {starts->texts[i], starts->labels[i]};
        starts->texts[i] = text;
        starts->labels[i] = label;
        starts->count += !later[0];
        text = later[0];
        label = later[1];
    }
    free(text);
    free(label);
}

/* A point's shape is the one that tells where it lies for another c. */
static void add_named(Starts *starts, const Model *model, double complex z, size_t trial)
{
    double complex other = trials[(trial + 1) % COUNT_OF(trials)];
    MpComplex point;
    mp_complex_init(&point, POLISH_BITS);
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        double complex factor = z / shape_at(shape, trials[trial]);
        if (!is_critical(model, other, factor * shape_at(shape, other), &point))
            continue;
        char *text = exact_text(factor, shapes[shape].text);
        if (text)
            add(starts, text, text_copy(text));
        else if (!shapes[shape].text)
            add(starts, decimal_text(&point, PLACES), decimal_text(&point, LABEL_PLACES));
        break;
    }
    mp_complex_clear(&point);
}

static void add_all(Starts *starts, const Model *model, size_t trial)
{
    FloatexpComplex found[MOST_CRITICAL_POINTS];
    LongValues *values = values_at(model, trials[trial], CRITICAL_SEARCH_BITS);
    int count = critical_search(model, 0, values, found);
    long_values_destroy(values);
    for (int i = 0; i < count && i < MOST_NAMED; i++)
        add_named(starts, model, plain(found[i]), trial);
}

Starts starts_find(const Scene *scene)
{
    Starts starts = {0};
    Scene borrowed = *scene;
    borrowed.julia_re = borrowed.julia_im = borrowed.typed.plane = NULL;
    const Formula *formula = scene_compile(&borrowed, &(Error){0});
    Model *model =
        formula && !formula_has_own_test(formula) ? model_create(formula, scene->bailout, 0) : NULL;
    if (model && has_critical_points(model))
        for (size_t trial = 0; trial < COUNT_OF(trials) && starts.count < MOST_STARTS; trial++)
            add_all(&starts, model, trial);
    model_destroy(model);
    formula_release(formula);
    return starts;
}

void starts_release(Starts *starts)
{
    for (int i = 0; i < starts->count; i++) {
        free(starts->texts[i]);
        free(starts->labels[i]);
    }
    *starts = (Starts){0};
}
