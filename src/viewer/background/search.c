#include "viewer/background/search.h"

#include "deep/typed_finder.h"
#include "viewer/screen/window.h"

#define WIDEST_RADIUS 1.0 /* half-heights; after that, the whole picture */

static bool find(void *context, const Monitor *monitor, Error *err)
{
    Search *search = context;
    if (search->kind == SEARCH_SKEW)
        return any_finder_unskew(&search->scene, monitor, err);
    /* A pointer on open ground means the nearest filament, so look further until there is one. */
    FindDesc desc = search->desc;
    while (!any_finder_minibrot(&search->scene, &desc, monitor, &search->found, err)) {
        if (err->kind != ERROR_FAILED || desc.radius == 0)
            return false;
        desc.radius = desc.radius < WIDEST_RADIUS ? 2 * desc.radius : 0;
        *err = (Error){0};
    }
    return true;
}

void search_start(Search *search, SearchKind kind, const Scene *scene, FindDesc desc)
{
    search_release(search);
    search->kind = kind;
    search->desc = desc;
    search->scene = scene_copy(scene);
    search->future.on_end = window_wake;
    future_start(&search->future, find, search);
}

void search_release(Search *search)
{
    future_abandon(&search->future);
    scene_release(&search->scene);
    scene_release(&search->found.scene);
}
