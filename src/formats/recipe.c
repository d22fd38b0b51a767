#include "formats/recipe.h"

#include "base/memory.h"
#include "formats/text.h"
#include "scene/settings.h"

#include <ctype.h>
#include <stdlib.h>

bool recipe_parameter(Import *import, int index, Value re, Value im, Scene *scene)
{
    char key[] = {'p', (char)('1' + index), '\0'};
    Value pair = re;
    pair.text = text_format("%s,%s", re.text ? re.text : "0", im.text ? im.text : "0");
    bool read = import_setting(import, pair, key, scene);
    free(pair.text);
    return read;
}

static bool set_text(Import *import, int line, const char *key, const char *text, Scene *scene)
{
    return import_setting(import, (Value){key, (char *)text, line}, key, scene);
}

bool recipe_try_tuned(const char *text, Scene *scene)
{
    static const struct {
        const char *text;
        Map map;
    } folds[] = {
        {"abs(z)^2 + c", {2, FOLD_KEEP, FOLD_ABS}},
        {"conj(z)^2 + c", {2, FOLD_KEEP, FOLD_NEGATE}},
        {"absre(z^2) + c", {2, FOLD_ABS, FOLD_KEEP}},
    };
    for (size_t i = 0; i < COUNT_OF(folds); i++)
        if (strcmp(text, folds[i].text) == 0)
            return import_map(scene, folds[i].map);
    bool plain_power = text_starts_with(text, "z^") && isdigit((unsigned char)text[2]) &&
                       strcmp(text + 3, " + c") == 0;
    return plain_power && import_map(scene, (Map){text[2] - '0', FOLD_KEEP, FOLD_KEEP});
}

bool recipe_expression(Import *import, int line, const char *text, Scene *scene)
{
    return recipe_try_tuned(text, scene) || set_text(import, line, "formula", text, scene);
}

static bool assigns(const char *step)
{
    return strstr(step, " = ") != NULL;
}

static bool is_bare(const Recipe *recipe, const Orbits *orbits)
{
    const Setting *radii = setting_find("bailout");
    return !assigns(recipe->step) && !recipe->setup && !recipe->test && !orbits->escape &&
           sqrt(orbits->limit) >= radii->min && sqrt(orbits->limit) <= radii->max;
}

static char *loop_of(const Recipe *recipe, const char *escape)
{
    const char *own = recipe->test ? recipe->test : "";
    char *test = *own == '&' ? text_format("%s %s", escape, own) : text_copy(*own ? own : escape);
    /* Only a bare expression has zprev of itself. */
    char *step = assigns(recipe->step) ? text_copy(recipe->step)
                 : strstr(recipe->step, "zprev")
                     ? text_format("next = %s\nzprev = z\nz = next", recipe->step)
                     : text_format("z = %s", recipe->step);
    char *loop = recipe->tests_first
                     ? text_format("going = %s\nif (going)\n%s\nendif\ngoing", test, step)
                     : text_format("%s\n%s", step, test);
    free(test);
    free(step);
    return loop;
}

static char *body_of(const Recipe *recipe, const Orbits *orbits, const char *start)
{
    char *loop = loop_of(recipe, orbits->escape ? orbits->escape : "|z| < limit");
    char *body = orbits->seeding == SEEDING_PARAMETER ? text_format("c = pixel, z = %s", start)
                 : orbits->seeding == SEEDING_JULIA   ? text_copy("c = p1, z = pixel")
                                                      : text_copy("z = pixel");
    if (strstr(loop, "limit"))
        text_append(&body, ", limit = %.15g", orbits->limit);
    if (recipe->setup)
        text_append(&body, "\n%s", recipe->setup);
    text_append(&body, ":\n%s", loop);
    free(loop);
    return body;
}

static bool apply_bare(Import *import, const Recipe *recipe, const Orbits *orbits,
                       const char *start, Scene *scene)
{
    Value none = {.name = "julia", .line = orbits->line};
    scene->bailout = sqrt(orbits->limit);
    if (!recipe_expression(import, orbits->line, recipe->step, scene))
        return false;
    if (orbits->seeding == SEEDING_JULIA)
        return import_julia(import, orbits->re, orbits->im, scene);
    if (orbits->seeding == SEEDING_FREE)
        return import_julia(import, none, none, scene);
    return strcmp(start, "0") == 0 || set_text(import, orbits->line, "start", start, scene);
}

bool recipe_apply(Import *import, const Recipe *recipe, const Orbits *orbits, Scene *scene)
{
    double re = 0;
    double im = 0;
    if (!import_real(import, orbits->re, &re) || !import_real(import, orbits->im, &im))
        return false;
    const char *origin = orbits->origin ? orbits->origin : "0";
    bool moved = re != 0 || im != 0;
    char *start = !moved                     ? text_copy(origin)
                  : strcmp(origin, "0") == 0 ? text_copy("p1")
                                             : text_format("%s + p1", origin);
    bool bare = is_bare(recipe, orbits);
    char *body = bare ? NULL : body_of(recipe, orbits, start);
    bool read = !moved || (bare && orbits->seeding == SEEDING_JULIA) ||
                recipe_parameter(import, 0, orbits->re, orbits->im, scene);
    read = read && (bare ? apply_bare(import, recipe, orbits, start, scene)
                         : set_text(import, orbits->line, "formula", body, scene));
    free(body);
    free(start);
    return read;
}

void expression_group(char **text)
{
    const char *at = *text + strspn(*text, "abcdefghijklmnopqrstuvwxyz0123456789.");
    if (*at == '(') {
        int depth = 0;
        do
            depth += (*at == '(') - (*at == ')');
        while (*++at && depth > 0);
    }
    if (*at)
        text_replace(text, text_format("(%s)", *text));
}

void expression_fold(char **text, PartFold re, PartFold im)
{
    if (re.absolute || im.absolute) {
        const char *part = !im.absolute ? "re" : !re.absolute ? "im" : "";
        text_replace(text, text_format("abs%s(%s)", part, *text));
    }
    if (re.negated != im.negated)
        text_replace(text, text_format("conj(%s)", *text));
    if (re.negated) {
        expression_group(text);
        text_replace(text, text_format("(-%s)", *text));
    }
}

void expression_raise(char **text, int power)
{
    if (power == 1)
        return;
    expression_group(text);
    text_append(text, power < 0 ? "^(%d)" : "^%d", power);
}
