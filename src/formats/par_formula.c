/* What an entry of a Fractint .par iterates: a built-in type or a formula that it names, with its
 * parameters, functions, start, test and inversion. */
#include "base/memory.h"
#include "base/str.h"
#include "formats/frm.h"
#include "formats/par.h"
#include "formats/par_types.h"
#include "formats/text.h"
#include "formula/compile.h"

#include <stdlib.h>

#define PARAMS (2 * FORMULA_PARAMETERS)
#define BIOMORPH_LIMIT 100
#define OLD_LAMBDA_LIMIT 2500
#define LAMBDA_REVISED 1800      /* the release from which mandelfn and lambdafn escape sooner */
#define FORMULAS_INVERTED 1824   /* the release from which "invert" applies to type=formula */
#define AUTOMATIC (-123456.789)  /* as a value of "invert" */
#define AUTOMATIC_RADIUS_PARTS 6 /* of the frame's shorter side */

typedef struct {
    const char *type;
    int release;
    char *params_text; /* which `params` cut up */
    Value params[PARAMS];
    const char *functions[FORMULA_FUNCTIONS]; /* NULL is the default */
} Request;

static void split_params(Request *request, Value value, const char *usual)
{
    text_replace(&request->params_text, text_copy(value.text ? value.text : usual));
    char *rest = request->params_text;
    for (int i = 0; i < PARAMS; i++) {
        char *part = str_cut_field(&rest, "/");
        request->params[i] = (Value){"params", part && *part ? part : NULL, value.line};
    }
}

static void split_functions(Import *import, Request *request, Value value)
{
    static const char *const popcorn[] = {"sin", "tan", "sin", "tan"};
    Value parts[PAR_MOST_PARTS];
    par_split(value, parts);
    for (int i = 0; i < FORMULA_FUNCTIONS; i++) {
        for (int k = 0; parts[i].text && formula_function_name(k); k++)
            if (str_equal_any_case(parts[i].text, formula_function_name(k)))
                request->functions[i] = formula_function_name(k);
        if (parts[i].text && !request->functions[i])
            import_leave_out(import, "the function %.40s", parts[i].text);
        if (!value.text && str_equal_any_case(request->type, "popcornjul"))
            request->functions[i] = popcorn[i];
    }
}

/* From p2 on if `first` is 1. */
static bool set_arguments(Import *import, const Request *request, int first, Scene *scene)
{
    for (int i = first; i < FORMULA_PARAMETERS; i++) {
        const Value *parts = request->params + (size_t)i * 2;
        if ((parts[0].text || parts[1].text) &&
            !recipe_parameter(import, i, parts[0], parts[1], scene))
            return false;
    }
    for (int i = 0; i < FORMULA_FUNCTIONS; i++) {
        char key[] = {'f', 'n', (char)('1' + i), '\0'};
        if (!import_setting(import, (Value){key, (char *)request->functions[i], 1}, key, scene))
            return false;
    }
    return true;
}

/* Several ways of colouring bring a limit of their own. `implied` stands in for "bailout". */
static bool read_limit(Import *import, const ParKeys *keys, double implied, double *limit)
{
    double given = 0;
    double of_decomp = 0;
    double top_colour = 0;
    double of_potential = 0;
    if (!import_real(import, keys->bailout, &given) ||
        !par_read_part(import, keys->decomp, 1, &of_decomp) ||
        !par_read_part(import, keys->potential, 0, &top_colour) ||
        !par_read_part(import, keys->potential, 2, &of_potential))
        return false;
    given = given >= 1 ? given : implied;
    if (top_colour != 0 && of_potential >= 1)
        *limit = trunc(of_potential);
    else if (given >= 1 || of_decomp >= 1)
        *limit = trunc(of_decomp >= 1 ? of_decomp : given);
    else if (keys->biomorph.text && strcmp(keys->biomorph.text, "-1") != 0)
        *limit = BIOMORPH_LIMIT;
    return true;
}

/* The test that a "bailoutest" names. NULL for the usual circle, or an unknown name. */
static const char *escape_of(Value value)
{
    static const char *const tests[][2] = {
        {"real", "real(z)^2 < limit"},
        {"imag", "imag(z)^2 < limit"},
        {"or", "real(z)^2 < limit && imag(z)^2 < limit"},
        {"and", "(real(z)^2 < limit || imag(z)^2 < limit)"},
        {"manh", "(abs(real(z)) + abs(imag(z)))^2 < limit"},
        {"manr", "(real(z) + imag(z))^2 < limit"},
    };
    for (size_t i = 0; value.text && i < COUNT_OF(tests); i++)
        if (str_equal_any_case(value.text, tests[i][0]))
            return tests[i][1];
    return NULL;
}

static bool read_escape(Import *import, Value value, const char **escape)
{
    *escape = escape_of(value);
    return *escape || !value.text || str_equal_any_case(value.text, "mod") ||
           import_fail(import, value.line, "bailoutest: \"%.40s\" is not a test", value.text);
}

static bool starts_at_a_point(Value start)
{
    return start.text && !str_equal_any_case(start.text, "pixel");
}

/* The first z, before p1 is added. The caller frees it. */
static char *read_origin(Import *import, const ParKeys *keys, const ParType *type)
{
    if (!keys->start.text || (type->traits & TYPE_NO_INITORBIT))
        return text_copy(type->origin ? type->origin : "c");
    if (!starts_at_a_point(keys->start))
        return text_copy("c");
    double re = 0;
    double im = 0;
    bool read =
        par_read_part(import, keys->start, 0, &re) && par_read_part(import, keys->start, 1, &im);
    return read ? text_format("(%.15g, %.15g)", re, im) : NULL;
}

static bool apply_type(Import *import, const ParType *type, const Orbits *orbits, Scene *scene)
{
    double re = 0;
    double im = 0;
    if (!import_real(import, orbits->re, &re) || !import_real(import, orbits->im, &im))
        return false;
    Recipe recipe = type->recipe;
    char *test = par_type_test(type, re, im);
    recipe.test = test ? test : recipe.test;
    bool read = recipe_apply(import, &recipe, orbits, scene);
    free(test);
    return read;
}

static bool read_built_in(Import *import, const ParKeys *keys, const Request *request,
                          const ParType *type, ParFormula *result, Scene *scene)
{
    Orbits orbits = {.seeding = type->seeding,
                     .re = request->params[0],
                     .im = request->params[1],
                     .limit = type->limit,
                     .line = keys->type.line};
    bool old_lambda =
        request->release < LAMBDA_REVISED && text_is_among(type->name, "mandelfn lambdafn");
    char *origin = read_origin(import, keys, type);
    orbits.origin = origin;
    if ((type->traits & TYPE_BOOK_START) && keys->inside.text &&
        text_is_among(keys->inside.text, "bof60 bof61")) {
        orbits.origin = "0";
        result->extra_steps = 1;
    }
    /* Of its Julia sets, only this one leaves the first step uncounted. */
    if (strcmp(type->name, "julia") == 0)
        result->extra_steps = 1;
    bool read =
        origin && read_limit(import, keys, old_lambda ? OLD_LAMBDA_LIMIT : 0, &orbits.limit) &&
        read_escape(import, keys->test, &orbits.escape) &&
        set_arguments(import, request, 1, scene) && apply_type(import, type, &orbits, scene) &&
        (!(type->traits & TYPE_BASINS) || import_real(import, request->params[0], &result->basins));
    result->limit = orbits.limit;
    free(origin);
    return read;
}

/* Whether the entry is one of the tuned formulas, which is then taken. */
static bool try_tuned(Import *import, const ParKeys *keys, const Request *request,
                      const ParType *type, Scene *scene, bool *tuned)
{
    const char *step = type->recipe.step;
    bool any_power = strcmp(step, "z^p2 + c") == 0;
    bool julia = type->seeding == SEEDING_JULIA;
    if (!any_power && strcmp(step, "z^2 + c") != 0 && strcmp(step, "z^4 + c") != 0)
        return true;
    double numbers[4] = {0, 0, any_power ? 2 : step[2] - '0', 0};
    for (int i = julia ? 2 : 0; i < (any_power ? 4 : 2); i++)
        if (!import_real(import, request->params[i], &numbers[i]))
            return false;
    double limit = 0;
    if (!import_real(import, keys->bailout, &limit))
        return false;
    bool cuts_into_set = limit >= 1 && limit < type->limit;
    double power = numbers[2];
    *tuned = !cuts_into_set && numbers[0] == 0 && numbers[1] == 0 && numbers[3] == 0 &&
             fabs(power) < 100 && power == floor(power) && !keys->invert.text &&
             !starts_at_a_point(keys->start) && !escape_of(keys->test) &&
             import_map(scene, (Map){(int)power, FOLD_KEEP, FOLD_KEEP});
    return !*tuned || !julia || import_julia(import, request->params[0], request->params[1], scene);
}

static bool apply_named(Import *import, FrmEntry *entry, Scene *scene)
{
    if (import->listing && entry->checked)
        return !entry->fault || error_set(import->err, ERROR_INPUT, "%s", entry->fault);
    bool read = frm_apply(import, entry->body, scene) ||
                (entry->file && error_prefix(import->err, "%s", entry->file));
    entry->checked = true;
    entry->fault = read ? NULL : text_copy(import->err->message);
    return read;
}

static bool read_named(Import *import, const ParKeys *keys, const Request *request, Scene *scene)
{
    if (!keys->formula_name.text)
        return import_fail(import, keys->type.line, "type=formula needs a formulaname");
    FrmEntry *entry = frm_library_find(import, keys->formula_name, keys->formula_file.text);
    if (!entry || !set_arguments(import, request, 0, scene) || !apply_named(import, entry, scene))
        return false;
    /* A body that asks which plane it is in is given its Julia set's c as p1. */
    bool julia = !import->listing && keys->is_mandelbrot.text &&
                 strchr("nN", *keys->is_mandelbrot.text) && frm_mentions(entry->body.at, "ismand");
    return !julia || import_julia(import, request->params[0], request->params[1], scene);
}

static bool read_type(Import *import, ParKeys *keys, Request *request, ParFormula *result,
                      Scene *scene)
{
    if (str_equal_any_case(request->type, "formula")) {
        if (request->release < FORMULAS_INVERTED)
            keys->invert.text = NULL;
        split_params(request, keys->params, NULL);
        return read_named(import, keys, request, scene);
    }
    const char *function = request->functions[0] ? request->functions[0] : "sin";
    const ParType *type = par_type_find(request->type, function, request->release);
    if (!type)
        return import_refuse(import, keys->type.line, "the formula type=%.80s", request->type);
    if (type->traits & TYPE_NO_INVERT)
        keys->invert.text = NULL;
    result->corners = type->corners;
    split_params(request, keys->params, type->params);
    return try_tuned(import, keys, request, type, scene, &result->tuned) &&
           (result->tuned || read_built_in(import, keys, request, type, result, scene));
}

bool par_read_formula(Import *import, ParKeys *keys, ParFormula *result, Scene *scene)
{
    *result = (ParFormula){.corners = PAR_FORMULA_CORNERS};
    double radius = 0;
    if (!par_read_part(import, keys->invert, 0, &radius))
        return false;
    if (radius == 0)
        keys->invert.text = NULL;
    Request request = {.type = keys->type.text ? keys->type.text : "mandel",
                       .release = par_release(keys)};
    if (!text_is_among(request.type, "mandel julia mandel4 julia4 manzpower julzpower"))
        split_functions(import, &request, keys->functions);
    bool read = read_type(import, keys, &request, result, scene);
    free(request.params_text);
    return read;
}

/* Fractint's radius is the square of the circle's. */
bool par_read_inversion(Import *import, Value value, Scene *scene)
{
    if (!value.text)
        return true;
    double width = 4 / strtod(scene->zoom, NULL);
    double automatic[] = {width / AUTOMATIC_RADIUS_PARTS, strtod(scene->re, NULL),
                          strtod(scene->im, NULL)};
    double numbers[] = {AUTOMATIC, AUTOMATIC, AUTOMATIC};
    Value parts[PAR_MOST_PARTS];
    par_split(value, parts);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!import_real(import, parts[i], &numbers[i]))
            return false;
        /* A centre that is near an axis is put on it. */
        if (numbers[i] == AUTOMATIC)
            numbers[i] = i > 0 && fabs(automatic[i]) < width / 100 ? 0 : automatic[i];
    }
    char *centre = text_format("(%.16g, %.16g)", numbers[1], numbers[2]);
    value.text = numbers[1] == 0 && numbers[2] == 0
                     ? text_format("%.16g/conj(pixel)", numbers[0])
                     : text_format("%.16g/conj(pixel - %s) + %s", numbers[0], centre, centre);
    bool read = import_setting(import, value, "plane", scene);
    free(value.text);
    free(centre);
    return read;
}
