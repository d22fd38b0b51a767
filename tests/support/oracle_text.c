#include "support/oracle_text.h"

#include "base/memory.h"
#include "scene/scene_formula.h"
#include "support/oracle_tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Variable {
    const char *name;
    Big value;
    struct Variable *next;
} Variable;

struct TextOrbit {
    const Scene *scene;
    mpfr_prec_t precision;
    bool body;
    Tree *tree;
    const Tree *phase;
    Variable *variables;
    Big last; /* the value of the last statement */
};

/* `name` must outlive the orbit. */
static Big *variable(TextOrbit *orbit, const char *name)
{
    for (Variable *known = orbit->variables; known; known = known->next)
        if (strcmp(known->name, name) == 0)
            return &known->value;
    Variable *made = memory_zeroed(1, sizeof *made);
    *made = (Variable){.name = name, .next = orbit->variables};
    big_init(&made->value, orbit->precision);
    orbit->variables = made;
    return &made->value;
}

static void evaluate(TextOrbit *orbit, const Tree *tree, Big *result);

static void call(TextOrbit *orbit, const char *name, Big *argument)
{
    if (strncmp(name, "fn", 2) == 0)
        name = scene_function(orbit->scene, name[2] - '1');
    if (strcmp(name, "sqr") == 0) {
        big_set(variable(orbit, "lastsqr"), argument);
        big_apply(variable(orbit, "lastsqr"), "|");
    }
    big_apply(argument, name);
}

static void operate(TextOrbit *orbit, const Tree *tree, Big *left)
{
    Big right;
    big_init(&right, orbit->precision);
    evaluate(orbit, tree->second, &right);
    bool stays_zero = orbit->body && *tree->word == '^' && mpfr_zero_p(left->re) &&
                      mpfr_zero_p(left->im) && mpfr_sgn(right.re) < 0;
    if (!stays_zero)
        big_operate(left, tree->word, left, &right);
    big_clear(&right);
}

static void evaluate(TextOrbit *orbit, const Tree *tree, Big *result)
{
    if (!tree)
        return;
    evaluate(orbit, tree->first, result);
    switch (tree->kind) {
    case TREE_NUMBER:
        big_set_text(result, tree->word);
        break;
    case TREE_NAME:
        big_set(result, variable(orbit, tree->word));
        break;
    case TREE_CALL:
        call(orbit, tree->word, result);
        break;
    case TREE_OPERATOR:
        operate(orbit, tree, result);
        break;
    case TREE_ASSIGN:
        big_set(variable(orbit, tree->word), result);
        break;
    case TREE_IF:
        evaluate(orbit, mpfr_zero_p(result->re) ? tree->third : tree->second, result);
        break;
    case TREE_SEQUENCE:
        evaluate(orbit, tree->second, result);
        break;
    }
}

/* The expression's names are all among the variables already. */
static void assign_text(TextOrbit *orbit, const char *name, const char *text)
{
    Tree *tree = tree_read(text, false);
    evaluate(orbit, tree->first, &orbit->last);
    big_set(variable(orbit, name), &orbit->last);
    tree_destroy(tree);
}

static bool mentions(const Tree *tree, const char *word)
{
    return tree && (strcmp(tree->word, word) == 0 || mentions(tree->first, word) ||
                    mentions(tree->second, word) || mentions(tree->third, word));
}

static void set_constants(TextOrbit *orbit)
{
    static const char *const parameters[] = {"p1", "p2", "p3", "p4", "p5"};
    const Scene *scene = orbit->scene;
    for (int i = 0; i < (int)COUNT_OF(parameters); i++)
        big_set_text(variable(orbit, parameters[i]), scene_parameter(scene, i));
    mpfr_const_pi(variable(orbit, "pi")->re, MPFR_RNDN);
    big_set_parts(variable(orbit, "i"), 0, 1);
    big_set_parts(variable(orbit, "power"), scene->power, 0);
    if (scene->typed.power)
        big_set_text(variable(orbit, "power"), scene->typed.power);
    big_set_parts(variable(orbit, "ismand"), !scene->julia_re, 0);
    big_set_parts(variable(orbit, "maxit"), (double)scene->iterations, 0);
    variable(orbit, "lastsqr");
    if (mentions(orbit->tree, "e") || scene->typed.start || scene->typed.plane)
        assign_text(orbit, "e", "exp(1)");
}

static void set_julia(TextOrbit *orbit, const char *name)
{
    mpfr_set_str(variable(orbit, name)->re, orbit->scene->julia_re, 10, MPFR_RNDN);
    mpfr_set_str(variable(orbit, name)->im, orbit->scene->julia_im, 10, MPFR_RNDN);
}

static void start_body(TextOrbit *orbit)
{
    big_set_parts(variable(orbit, "i"), 0, 0);
    big_set_parts(variable(orbit, "power"), 0, 0);
    big_set(variable(orbit, "the sample"), variable(orbit, "pixel"));
    bool knows_planes = mentions(orbit->tree, "ismand");
    if (orbit->scene->julia_re)
        set_julia(orbit, knows_planes ? "p1" : "pixel");
    evaluate(orbit, orbit->tree->first, &orbit->last);
    if (orbit->scene->julia_re && !knows_planes)
        big_set(variable(orbit, "z"), variable(orbit, "the sample"));
}

static void start_bare(TextOrbit *orbit)
{
    const Scene *scene = orbit->scene;
    const NamedFormula *named = scene_named_formula(scene);
    const char *start = scene->typed.start ? scene->typed.start : named ? named->start : NULL;
    if (scene->julia_re)
        set_julia(orbit, "c");
    assign_text(orbit, scene->julia_re ? "z" : "c", "pixel");
    if (start && !scene->julia_re)
        assign_text(orbit, "z", start);
}

TextOrbit *text_orbit_start(const Scene *scene, const mpfr_t re, const mpfr_t im)
{
    const char *text = scene_formula_text(scene);
    TextOrbit *orbit = memory_zeroed(1, sizeof *orbit);
    *orbit = (TextOrbit){scene, mpfr_get_prec(re), .body = strpbrk(text, ":{") != NULL};
    orbit->tree = tree_read(text, orbit->body);
    big_init(&orbit->last, orbit->precision);
    set_constants(orbit);
    mpfr_set(variable(orbit, "pixel")->re, re, MPFR_RNDN);
    mpfr_set(variable(orbit, "pixel")->im, im, MPFR_RNDN);
    if (scene->typed.plane)
        assign_text(orbit, "pixel", scene->typed.plane);
    big_set_parts(&orbit->last, 0, 0);
    (orbit->body ? start_body : start_bare)(orbit);
    return orbit;
}

static int compare_modulus(TextOrbit *orbit, const Big *z, double length)
{
    double rounded = big_modulus(z);
    if (fabs(rounded - length) > 1e-9 * length)
        return rounded < length ? -1 : 1;
    mpfr_hypot(orbit->last.re, z->re, z->im, MPFR_RNDN);
    return mpfr_cmp_d(orbit->last.re, length);
}

bool text_orbit_step(TextOrbit *orbit)
{
    Big *z = variable(orbit, "z");
    if (orbit->body) {
        evaluate(orbit, orbit->tree->second, &orbit->last);
        return !mpfr_zero_p(orbit->last.re) && isfinite(big_modulus(z));
    }
    Big *before = variable(orbit, "the z before");
    big_set(before, z);
    orbit->phase = orbit->phase && orbit->phase->second ? orbit->phase->second : orbit->tree;
    evaluate(orbit, orbit->phase->first, &orbit->last);
    big_set(z, &orbit->last);
    big_set(variable(orbit, "zprev"), before);
    big_apply(variable(orbit, "n"), "1+");
    big_operate(before, "-", z, before);
    return isfinite(big_modulus(z)) && compare_modulus(orbit, z, orbit->scene->bailout) <= 0 &&
           compare_modulus(orbit, before, scene_converge(orbit->scene)) >= 0;
}

const Big *text_orbit_z(TextOrbit *orbit)
{
    return variable(orbit, "z");
}

void text_orbit_end(TextOrbit *orbit)
{
    while (orbit->variables) {
        Variable *first = orbit->variables;
        orbit->variables = first->next;
        big_clear(&first->value);
        free(first);
    }
    big_clear(&orbit->last);
    tree_destroy(orbit->tree);
    free(orbit);
}
