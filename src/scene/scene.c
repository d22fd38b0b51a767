#include "scene/scene.h"

#include "base/memory.h"
#include "scene/formulas.h"
#include "scene/settings.h"
#include "scene/view.h"

#include <stdlib.h>
#include <string.h>

Scene scene_default(void)
{
    Scene scene = {
        .julia_re = text_copy("-0.8"),
        .julia_im = text_copy("0.156"),
        .power = 2,
        .bailout = 256,
        .width = 1920,
        .height = 1080,
        .samples = 1,
        .look = look_default(),
    };
    view_go_home(&scene);
    return scene;
}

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
    const Formula *formula = &formulas[scene->formula];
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
    const Formula *formula = &formulas[scene->formula];
    return (Map){.power = scene->power, .re = formula->re, .im = formula->im};
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool scene_same_fractal(const Scene *a, const Scene *b)
{
    return a->formula == b->formula && a->power == b->power &&
           same_text(a->julia_re, b->julia_re) && same_text(a->julia_im, b->julia_im);
}

bool scene_same_view(const Scene *a, const Scene *b)
{
    return scene_same_fractal(a, b) && a->rotate == b->rotate && a->mirror == b->mirror &&
           a->stretch == b->stretch && a->stretch_angle == b->stretch_angle &&
           same_text(a->zoom, b->zoom) && same_text(a->re, b->re) && same_text(a->im, b->im);
}
