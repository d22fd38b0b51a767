#include "viewer/background/search.h"

#include "deep/typed_finder.h"
#include "engine/device_crew.h"
#include "scene/settings.h"
#include "viewer/screen/window.h"

#define WIDEST_RADIUS 1.0 /* half-heights; after that, the whole picture */

/* A pointer on open ground means the nearest filament, so look further until there is one. */
static bool find_minibrot(Search *search, FindDesc desc, const Monitor *monitor, Error *err)
{
    while (!any_finder_minibrot(&search->scene, &desc, monitor, &search->found, err)) {
        if (err->kind != ERROR_FAILED || desc.radius == 0)
            return false;
        desc.radius = desc.radius < WIDEST_RADIUS ? 2 * desc.radius : 0;
        *err = (Error){0};
    }
    return true;
}

static bool find(void *context, const Monitor *monitor, Error *err)
{
    Search *search = context;
    if (search->kind == SEARCH_SKEW)
        return any_finder_unskew(&search->scene, monitor, err);
    /* One thread is left to the drawing. */
    DeviceDesc device = search->device;
    int threads = device.threads ? device.threads : pool_usable_cores();
    device.threads = threads > 1 ? threads - 1 : 1;
    FindDesc desc = search->desc;
    desc.crew = crew_open(device);
    bool ok = find_minibrot(search, desc, monitor, err);
    crew_destroy(desc.crew);
    return ok;
}

void search_start(Search *search, SearchKind kind, const Scene *scene, FindDesc desc,
                  DeviceDesc device)
{
    search_release(search);
    search->kind = kind;
    search->desc = desc;
    search->device = device;
    search->scene = scene_copy(scene);
    search->future.on_end = window_wake;
    future_start(&search->future, find, search);
}

void search_release(Search *search)
{
    future_abandon(&search->future);
    scene_release(&search->scene);
    scene_release(&search->found.scene);
    search->offered = false;
}

bool search_offers(const Search *search, const Scene *scene)
{
    return search->offered && scene_same_fractal(&search->scene, scene);
}

Scene search_goal(const Search *search, double depth)
{
    Scene goal = scene_copy(&search->found.scene);
    finder_stop_short(&goal, &search->scene, search->found.power, depth);
    return goal;
}
