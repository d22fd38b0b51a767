#include "viewer/jobs/search.h"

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
    job_start(&search->job, find, search);
}

void search_release(Search *search)
{
    job_abandon(&search->job);
    scene_release(&search->scene);
    scene_release(&search->found.scene);
}
