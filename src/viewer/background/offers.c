#include "viewer/background/offers.h"

#include "scene/scene_formula.h"
#include "viewer/screen/window.h"

static bool find(void *context, const Monitor *monitor, Error *err)
{
    (void)monitor;
    (void)err;
    Offers *offers = context;
    offers->found = starts_find(&offers->scene);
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

void offers_release(Offers *offers)
{
    future_abandon(&offers->future);
    scene_release(&offers->scene);
    starts_release(&offers->starts);
    starts_release(&offers->found);
}
