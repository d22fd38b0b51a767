#include "scene/scene.h"

#include "base/memory.h"
#include "scene/formulas.h"

#include <stdlib.h>

Scene scene_copy(const Scene *scene)
{
    Scene copy = *scene;
    copy.re = text_copy(scene->re);
    copy.im = text_copy(scene->im);
    copy.zoom = text_copy(scene->zoom);
    copy.julia_re = text_copy(scene->julia_re);
    copy.julia_im = text_copy(scene->julia_im);
    return copy;
}

void scene_assign(Scene *target, const Scene *source)
{
    Scene copy = scene_copy(source);
    scene_release(target);
    *target = copy;
}

void scene_release(Scene *scene)
{
    free(scene->re);
    free(scene->im);
    free(scene->zoom);
    free(scene->julia_re);
    free(scene->julia_im);
    *scene = (Scene){0};
}

bool scene_check(const Scene *scene, Error *err)
{
    const NamedFormula *formula = &formulas[scene->formula];
    if (scene->power >= 2 && scene->power <= formula->max_power)
        return true;
    if (formula->max_power == 2)
        return error_set(err, ERROR_INPUT, "%s has no power %d; its only power is 2", formula->name,
                         scene->power);
    return error_set(err, ERROR_INPUT, "%s has no power %d; its powers are 2 to %d", formula->name,
                     scene->power, formula->max_power);
}

Map scene_map(const Scene *scene)
{
    const NamedFormula *formula = &formulas[scene->formula];
    return (Map){.power = scene->power, .re = formula->re, .im = formula->im};
}
