/* A hybrid is "LOOP/STANZA/STANZA...", where LOOP is the stanza that follows the last. A stanza is
 * "REPEATS|LINE|LINE...": it puts z through each line in turn, and adds c. A line is "TERM;TERM;N",
 * where N picks one of + - * /. A term is "ABS_X,ABS_Y,NEG_X,NEG_Y,POWER,FACTOR_RE,FACTOR_IM". */
#include "formats/kfr_formula.h"

#include "base/memory.h"
#include "base/str.h"
#include "formats/recipe.h"
#include "formula/formula.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_STANZAS 64
#define SHORTEST_STEP "1e-12" /* at which its convergent types stop */

typedef struct {
    char *step;
    int64_t repeats;
} Stanza;

typedef struct {
    Stanza stanzas[MOST_STANZAS];
    int count;
    int64_t loop;
} Hybrid;

static Value cut(Value *rest, const char *separator)
{
    return (Value){rest->name, str_cut_field(&rest->text, separator), rest->line};
}

/* Leaves `*result` NULL for a term that is 0. */
static bool read_term(Import *import, Value term, const char *input, char **result)
{
    int64_t whole[5] = {0};
    double factor[2] = {0};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        if (!import_integer(import, cut(&term, ","), -INT16_MAX, INT16_MAX, &whole[i]))
            return false;
    if (!import_real(import, cut(&term, ","), &factor[0]) ||
        !import_real(import, cut(&term, ","), &factor[1]))
        return false;
    if (factor[0] == 0 && factor[1] == 0)
        return true;
    char *parts[] = {decimal_from_double(factor[0]), decimal_from_double(factor[1])};
    char *number = factor[1] == 0 && factor[0] > 0 ? text_copy(parts[0])
                                                   : text_format("(%s, %s)", parts[0], parts[1]);
    *result = text_copy(whole[4] ? input : number);
    if (whole[4]) {
        expression_fold(result, (PartFold){whole[0], whole[2]}, (PartFold){whole[1], whole[3]});
        expression_raise(result, (int)whole[4]);
        if (whole[4] == 1 && strcmp(number, "1") != 0)
            expression_group(result);
        if (strcmp(number, "1") != 0)
            text_replace(result, text_format("%s*%s", number, *result));
    }
    free(number);
    free(parts[0]);
    free(parts[1]);
    return true;
}

static bool read_line(Import *import, Value line, char **text)
{
    static const char signs[] = "+-*/";
    char *terms[2] = {NULL, NULL};
    int64_t sign = 0;
    bool read = read_term(import, cut(&line, ";"), *text, &terms[0]) &&
                read_term(import, cut(&line, ";"), *text, &terms[1]) &&
                import_integer(import, cut(&line, ";"), 0, 3, &sign);
    bool alone = !terms[1] && sign < 2;
    for (int i = 0; i < 2; i++) {
        if (!terms[i])
            terms[i] = text_copy("0");
        if (!alone)
            expression_group(&terms[i]);
    }
    text_replace(text, alone ? text_copy(terms[0])
                             : text_format("%s %c %s", terms[0], signs[sign], terms[1]));
    free(terms[0]);
    free(terms[1]);
    return read && (strlen(*text) <= FORMULA_MAX_LENGTH ||
                    import_refuse(import, line.line, "a hybrid of over %d characters written out",
                                  FORMULA_MAX_LENGTH));
}

static bool read_stanzas(Import *import, Value value, Hybrid *hybrid)
{
    if (!import_integer(import, cut(&value, "/"), 0, MOST_STANZAS, &hybrid->loop))
        return false;
    while (value.text) {
        if (hybrid->count == MOST_STANZAS)
            return import_refuse(import, value.line, "a hybrid of over %d groups", MOST_STANZAS);
        Stanza *stanza = &hybrid->stanzas[hybrid->count++];
        Value lines = cut(&value, "/");
        stanza->step = text_copy("z");
        if (!import_integer(import, cut(&lines, "|"), 1, INT16_MAX, &stanza->repeats))
            return false;
        while (lines.text)
            if (!read_line(import, cut(&lines, "|"), &stanza->step))
                return false;
        text_append(&stanza->step, " + c");
    }
    return hybrid->loop < hybrid->count ||
           import_fail(import, value.line, "HybridFormula: there is no group for it to repeat");
}

/* The number of steps before a stanza. */
static int64_t steps_before(const Hybrid *hybrid, int64_t index)
{
    int64_t steps = 0;
    for (int i = 0; i < index; i++)
        steps += hybrid->stanzas[i].repeats;
    return steps;
}

static char *steps_in_turn(const Hybrid *hybrid)
{
    char *text = NULL;
    for (const Stanza *stanza = hybrid->stanzas; stanza < hybrid->stanzas + hybrid->count; stanza++)
        for (int i = 0; i < (hybrid->count == 1 ? 1 : stanza->repeats); i++)
            text_append(&text, "%s%s", text ? " then " : "", stanza->step);
    return text;
}

/* For what "then" cannot say: steps that are taken only at the start, or very many. */
static char *steps_by_counter(const Hybrid *hybrid)
{
    char *text =
        text_format("n = n + 1\nif (n > %" PRId64 ")\nn = %" PRId64 "\nendif",
                    steps_before(hybrid, hybrid->count), steps_before(hybrid, hybrid->loop) + 1);
    for (int i = 0; i < hybrid->count; i++)
        text_append(&text, "\n%s (n <= %" PRId64 ")\nz = %s", i ? "elseif" : "if",
                    steps_before(hybrid, i + 1), hybrid->stanzas[i].step);
    text_append(&text, "\nendif");
    return text;
}

/* The caller frees the text. NULL on failure. */
static char *read_hybrid(Import *import, Value value, Recipe *recipe)
{
    if (!value.text) {
        import_fail(import, value.line, "UseHybridFormula is set, but there is no HybridFormula");
        return NULL;
    }
    Hybrid hybrid = {0};
    char *text = NULL;
    if (read_stanzas(import, value, &hybrid)) {
        bool in_turn =
            hybrid.count == 1 ||
            (hybrid.loop == 0 && steps_before(&hybrid, hybrid.count) <= FORMULA_MAX_PHASES);
        text = in_turn ? steps_in_turn(&hybrid) : steps_by_counter(&hybrid);
        recipe->setup = in_turn ? NULL : "n = 0";
    }
    for (int i = 0; i < hybrid.count; i++)
        free(hybrid.stanzas[i].step);
    return text;
}

static char *read_type(Import *import, const KfrFields *fields, Scene *scene)
{
    Value number = kfr_field(fields, "FractalType");
    Value exponent = kfr_field(fields, "Power");
    int64_t type = 0;
    int64_t power = 2;
    if (!import_integer(import, number, INT32_MIN, INT32_MAX, &type) ||
        !import_integer(import, exponent, INT32_MIN, INT32_MAX, &power))
        return NULL;
    char *text = kfr_type_expression(type, (int)power);
    if (!text) {
        import_refuse(import, number.text ? number.line : exponent.line,
                      "the formula of FractalType %" PRId64 " and Power %" PRId64, type, power);
        return NULL;
    }
    Value factor = kfr_field(fields, "FactorAR");
    factor.text = factor.text ? factor.text : "1";
    Value step = {"FractalType", kfr_type_converges(type) ? SHORTEST_STEP : NULL, number.line};
    if (!import_setting(import, step, "converge", scene) ||
        (strstr(text, "p1") &&
         !recipe_parameter(import, 0, factor, kfr_field(fields, "FactorAI"), scene)))
        text_replace(&text, NULL);
    return text;
}

bool kfr_read_formula(Import *import, const KfrFields *fields, Scene *scene)
{
    Value flag = kfr_field(fields, "UseHybridFormula");
    int64_t is_hybrid = 0;
    double seed[2] = {0};
    if (!import_integer(import, flag, INT32_MIN, INT32_MAX, &is_hybrid) ||
        !import_real(import, kfr_field(fields, "SeedR"), &seed[0]) ||
        !import_real(import, kfr_field(fields, "SeedI"), &seed[1]))
        return false;
    Recipe recipe = {0};
    char *text = is_hybrid ? read_hybrid(import, kfr_field(fields, "HybridFormula"), &recipe)
                           : read_type(import, fields, scene);
    recipe.step = text;
    char *origin =
        seed[0] != 0 || seed[1] != 0 ? text_format("(%.17g, %.17g)", seed[0], seed[1]) : NULL;
    double radius = scene->bailout;
    Orbits orbits = {.seeding = SEEDING_PARAMETER,
                     .origin = origin,
                     .limit = radius * radius,
                     .line = is_hybrid ? flag.line : kfr_field(fields, "FractalType").line};
    bool read = text && recipe_apply(import, &recipe, &orbits, scene);
    scene->bailout = radius;
    free(origin);
    free(text);
    return read;
}
