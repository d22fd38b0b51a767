#include "formats/f3_formula.h"

#include "base/memory.h"
#include "formats/recipe.h"
#include "formats/text.h"
#include "formula/formula.h"

#include <stdlib.h>

#define MOST_OPCODES 64

/* A list that may amount to a tuned formula: a fold, a power and a fold. */
typedef struct {
    PartFold before[2], after[2];
    int power;
    int stored; /* the power that "store" kept for "mul", or 0 */
} Steps;

static bool is_plain(const PartFold parts[2])
{
    return !parts[0].absolute && !parts[0].negated && !parts[1].absolute && !parts[1].negated;
}

static bool follow_opcode(Steps *steps, const char *opcode)
{
    bool absolute = strcmp(opcode, "absx") == 0 || strcmp(opcode, "absy") == 0;
    if (absolute || strcmp(opcode, "negx") == 0 || strcmp(opcode, "negy") == 0) {
        PartFold *parts = steps->power == 1 && !steps->stored ? steps->before : steps->after;
        PartFold *part = &parts[opcode[3] == 'y'];
        *part = absolute ? (PartFold){true, false} : (PartFold){part->absolute, !part->negated};
        return true;
    }
    if (!is_plain(steps->after) || steps->power > F3_MOST_POWER)
        return false;
    if (strcmp(opcode, "store") == 0)
        steps->stored = steps->power;
    else if (strcmp(opcode, "sqr") == 0)
        steps->power *= 2;
    else if (strcmp(opcode, "mul") == 0 && steps->stored)
        steps->power += steps->stored;
    else
        return false;
    return true;
}

static bool store_is_used(char *const *after, int count)
{
    for (int i = 0; i < count && strcmp(after[i], "store") != 0; i++)
        if (strcmp(after[i], "mul") == 0)
            return true;
    return false;
}

static bool follow_opcodes(Steps *steps, const char *text)
{
    char *copy = text_copy(text);
    char *opcodes[MOST_OPCODES];
    int count = text_split(copy, opcodes, MOST_OPCODES);
    bool known = count > 0 && count <= MOST_OPCODES && strcmp(opcodes[count - 1], "add") == 0;
    /* A list starts with a store, unwritten. A store that no mul uses does nothing. */
    if (known && store_is_used(opcodes, count))
        follow_opcode(steps, "store");
    for (int i = 0; known && i < count - 1; i++)
        if (strcmp(opcodes[i], "store") != 0 || store_is_used(opcodes + i + 1, count - i - 1))
            known = follow_opcode(steps, opcodes[i]);
    free(copy);
    return known;
}

/* Moves the first fold behind the power. A Burning Ship whose imaginary part is then negated is
 * the usual one `flipped` in the real axis. */
static bool steps_to_map(const Steps *steps, Map *map, bool *flipped)
{
    const PartFold *before = steps->before;
    bool folded = before[0].absolute || before[1].absolute;
    if (folded && !(before[0].absolute && before[1].absolute && steps->power == 2))
        return false;
    bool odd_sign = before[0].negated && steps->power % 2;
    PartFold parts[2] = {{false, odd_sign},
                         {folded, odd_sign != (before[0].negated != before[1].negated)}};
    for (int i = 0; i < 2; i++) {
        PartFold after = steps->after[i];
        parts[i] = after.absolute
                       ? after
                       : (PartFold){parts[i].absolute, parts[i].negated != after.negated};
    }
    *flipped = parts[1].absolute && parts[1].negated;
    map->power = steps->power;
    map->re = parts[0].absolute ? FOLD_ABS : FOLD_KEEP;
    map->im = parts[1].negated ? FOLD_NEGATE : FOLD_KEEP;
    if (parts[1].absolute)
        map->im = FOLD_ABS;
    return !parts[0].negated;
}

/* Whether all the lists amount to one tuned formula, which is then taken. */
static bool take_tuned(const Value *formulas, int count, Scene *scene, bool *flipped)
{
    Map first = {0};
    bool first_flipped = false;
    for (int i = 0; i < count; i++) {
        Steps steps = {.power = 1};
        Map map = {0};
        bool is_flipped = false;
        if (!follow_opcodes(&steps, formulas[i].text) || !steps_to_map(&steps, &map, &is_flipped))
            return false;
        if (i == 0) {
            first = map;
            first_flipped = is_flipped;
        }
        if (map.power != first.power || map.re != first.re || map.im != first.im ||
            is_flipped != first_flipped)
            return false;
    }
    bool taken = import_map(scene, first);
    *flipped = taken && first_flipped;
    return taken;
}

/* A power of an expression, kept apart so that products of one base come out as one power. */
typedef struct {
    char *base;
    int power;
} Term;

static void flatten(Term *term)
{
    expression_raise(&term->base, term->power);
    term->power = 1;
}

static void multiply(Term *term, const Term *by)
{
    if (strcmp(term->base, by->base) == 0) {
        term->power += by->power;
        return;
    }
    Term factor = {text_copy(by->base), by->power};
    flatten(term);
    flatten(&factor);
    text_append(&term->base, "*%s", factor.base);
    free(factor.base);
}

static bool write_rotation(Import *import, Value opcode, Term *z)
{
    double degrees = 0;
    opcode.text += strlen("rot{");
    opcode.text[strlen(opcode.text) - 1] = '\0';
    if (!import_real(import, opcode, &degrees))
        return false;
    flatten(z);
    text_append(&z->base, "*exp(i*pi*(%.15g)/180)", degrees);
    return true;
}

static bool write_opcode(Import *import, Value opcode, Term *z, Term *stored)
{
    const char *name = opcode.text;
    if (strcmp(name, "store") == 0) {
        text_replace(&stored->base, text_copy(z->base));
        stored->power = z->power;
    } else if (strcmp(name, "sqr") == 0 || strcmp(name, "mul") == 0) {
        multiply(z, *name == 's' ? z : stored);
    } else if (text_is_among(name, "absx absy negx negy")) {
        PartFold folds[2] = {{0}};
        folds[name[3] == 'y'] = (PartFold){*name == 'a', *name == 'n'};
        flatten(z);
        /* The two absolute values make one. */
        if (strcmp(name, "absy") == 0 && strcmp(z->base, "absre(z)") == 0)
            text_replace(&z->base, text_copy("abs(z)"));
        else
            expression_fold(&z->base, folds[0], folds[1]);
    } else if (text_starts_with(name, "rot{") && name[strlen(name) - 1] == '}') {
        return write_rotation(import, opcode, z);
    } else {
        return import_refuse(import, opcode.line, "the opcode \"%.40s\"", name);
    }
    return (z->power <= F3_MOST_POWER && strlen(z->base) <= FORMULA_MAX_LENGTH) ||
           import_refuse(import, opcode.line,
                         "a formula of a power above %d, or of over %d characters", F3_MOST_POWER,
                         FORMULA_MAX_LENGTH);
}

static bool write_formula(Import *import, Value formula, char **text)
{
    char *opcodes[MOST_OPCODES];
    int count = text_split(formula.text, opcodes, MOST_OPCODES);
    if (count > MOST_OPCODES)
        return import_refuse(import, formula.line, "a formula of over %d opcodes", MOST_OPCODES);
    if (count == 0 || strcmp(opcodes[count - 1], "add") != 0)
        return import_fail(import, formula.line, "opcodes: the last must be add");
    Term z = {text_copy("z"), 1};
    Term stored = {text_copy("z"), 1};
    bool written = true;
    for (int i = 0; written && i < count - 1; i++)
        written = write_opcode(import, (Value){"opcodes", opcodes[i], formula.line}, &z, &stored);
    flatten(&z);
    text_append(text, "%s%s + c", *text ? " then " : "", z.base);
    free(z.base);
    free(stored.base);
    return written;
}

bool f3_take_formulas(Import *import, const Value *formulas, int count, Scene *scene, bool *flipped)
{
    if (take_tuned(formulas, count, scene, flipped))
        return true;
    if (count > FORMULA_MAX_PHASES)
        return import_refuse(import, formulas[FORMULA_MAX_PHASES].line,
                             "a hybrid of over %d formulas", FORMULA_MAX_PHASES);
    char *text = NULL;
    bool read = true;
    for (int i = 0; read && i < count; i++)
        read = write_formula(import, formulas[i], &text);
    read = read && recipe_expression(import, formulas[0].line, text, scene);
    free(text);
    return read;
}
