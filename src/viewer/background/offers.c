#include "viewer/background/offers.h"

#include "base/memory.h"
#include "base/str.h"
#include "scene/scene_formula.h"
#include "viewer/screen/window.h"

static bool find(void *context, const Monitor *monitor, Error *err)
{
    (void)monitor;
    (void)err;
    Offers *offers = context;
    offers->found = starts_find(&offers->scene);
    remedy_release(&offers->remedy);
    offers->remedy = remedy_find(&offers->scene, &offers->found);
    return true;
}

void offers_want(Offers *offers, const Scene *scene)
{
    if (offers->future.active || (offers->scene.re && scene_same_formula(&offers->scene, scene)))
        return;
    scene_assign(&offers->scene, scene);
    offers->future.on_end = window_wake;
    future_start(&offers->future, find, offers);
}

bool offers_collect(Offers *offers)
{
    if (!future_ready(&offers->future, 0))
        return false;
    future_finish(&offers->future, &(Error){0});
    starts_release(&offers->starts);
    offers->starts = offers->found;
    offers->found = (Starts){0};
    return true;
}

static void withdraw(const Remedy *taken, Scene *scene)
{
    if (str_same(scene->typed.start, taken->start))
        text_replace(&scene->typed.start, NULL);
    if (str_same(scene->typed.converge, taken->converge))
        text_replace(&scene->typed.converge, NULL);
}

void offers_note_edit(Offers *offers, const Scene *before, Scene *edited)
{
    if (scene_same_formula(before, edited))
        return;
    bool by_hand = scene_same_text(before, edited) &&
                   (!str_same(before->typed.start, edited->typed.start) ||
                    !str_same(before->typed.converge, edited->typed.converge));
    if (by_hand || !scene_same_formula(before, &offers->edited))
        remedy_release(&offers->taken);
    Scene plain = scene_copy(edited);
    withdraw(&offers->taken, &plain);
    offers->awaited = !by_hand && !plain.typed.start && remedy_is_needed(&plain);
    /* Until the new remedy comes, the old one is better than a blank picture. */
    if (!offers->awaited) {
        scene_assign(edited, &plain);
        remedy_release(&offers->taken);
    }
    scene_assign(&offers->edited, edited);
    scene_release(&plain);
}

bool offers_mend(Offers *offers, Scene *scene)
{
    offers->awaited = offers->awaited && scene_same_formula(scene, &offers->edited);
    if (!offers->awaited || offers->future.active || !scene_same_formula(scene, &offers->scene))
        return false;
    withdraw(&offers->taken, scene);
    const char *converge = scene->typed.converge ? NULL : offers->remedy.converge;
    text_replace(&offers->taken.start, text_copy(offers->remedy.start));
    text_replace(&offers->taken.converge, text_copy(converge));
    text_replace(&scene->typed.start, text_copy(offers->remedy.start));
    if (converge)
        text_replace(&scene->typed.converge, text_copy(converge));
    scene_assign(&offers->edited, scene);
    offers->awaited = false;
    return true;
}

void offers_release(Offers *offers)
{
    future_abandon(&offers->future);
    scene_release(&offers->edited);
    remedy_release(&offers->remedy);
    remedy_release(&offers->taken);
    scene_release(&offers->scene);
    starts_release(&offers->starts);
    starts_release(&offers->found);
}
