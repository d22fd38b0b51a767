#include "viewer/errands/search.h"

static bool find(void *context, const Monitor *monitor, Error *err)
{
    Search *search = context;
    if (search->kind == SEARCH_SKEW)
        return finder_unskew(&search->scene, monitor, err);
    return finder_minibrot(&search->scene, &search->desc, monitor, &search->found, err);
}

void search_start(Search *search, SearchKind kind, const Scene *scene, FindDesc desc)
{
    search_release(search);
    search->kind = kind;
    search->desc = desc;
    search->scene = scene_copy(scene);
    errand_start(&search->errand, find, search);
}

void search_release(Search *search)
{
    errand_abandon(&search->errand);
    scene_release(&search->scene);
    scene_release(&search->found.scene);
}
