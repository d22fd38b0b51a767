#include "engine/probe.h"

#include "base/memory.h"
#include "scene/view.h"

#include <stdlib.h>

static Lattice look_lattice(const Scene *scene)
{
    return painter_probe_lattice(&scene->look, (double)scene->width / scene->height);
}

static DetailSpec look_probe_details(const Scene *scene)
{
    return scene->look.glow > 0 ? look_details(&scene->look) : (DetailSpec){0};
}

/* The limit must owe nothing to the size or the look, so it has the lattice of a look without glow.
 */
static Lattice limit_lattice(void)
{
    return painter_probe_lattice(&(Look){0}, 1);
}

bool probe_suits(const Shot *shot, const Scene *scene)
{
    return shot->complete && lattice_equal(shot->samples.lattice, look_lattice(scene)) &&
           shot_has_details(shot, look_probe_details(scene));
}

static bool sample_for_look(Probe *probe, Device *device, const Scene *scene,
                            SampleRequest *request, Error *err)
{
    probe->searching = false;
    if (!shot_begin(&probe->shot, device, scene, look_lattice(scene), look_probe_details(scene),
                    err))
        return false;
    *request = shot_request(&probe->shot, probe->reuse);
    return true;
}

bool probe_begin(Probe *probe, Device *device, const ProbeDesc *desc, SampleRequest *request,
                 Error *err)
{
    const Scene *scene = desc->scene;
    probe->reuse = desc->reuse;
    probe->nearby_limit = desc->nearby_limit;
    probe->shot.exact = desc->nearby_limit == 0 || scene->iterations != 0;
    probe->shot.limit = scene->iterations;
    if (scene->iterations != 0)
        return sample_for_look(probe, device, scene, request, err);

    Lattice lattice = limit_lattice();
    if (!shot_begin(&probe->shot, device, scene, lattice, (DetailSpec){0}, err))
        return false;
    probe->counts = memory_resize(probe->counts, lattice_samples(lattice), sizeof *probe->counts);
    probe->marks = memory_resize(probe->marks, lattice_samples(lattice), 1);
    probe->searching = true;
    probe->search = desc->nearby_limit ? limit_search_from(desc->nearby_limit)
                                       : limit_search(view_log2_zoom(scene));
    probe->shot.limit = probe->search.round;
    *request = shot_request(&probe->shot, probe->reuse);
    return true;
}

/* Makes the probe what a fixed limit of the same value would give, and so the colours too. */
static bool cut_off_at_limit(Probe *probe, Device *device, size_t count, Error *err)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        Count *sample = &probe->counts[i];
        if (count_escaped(*sample) && *sample > (Count)probe->shot.limit * COUNT_ONE) {
            *sample = COUNT_UNDECIDED;
            changed = true;
        }
    }
    return !changed ||
           buffer_upload(device, &probe->shot.counts, probe->counts, count * sizeof(Count), err);
}

static bool end_search(Probe *probe, Device *device, size_t count, SampleRequest *request,
                       Error *err)
{
    Shot *shot = &probe->shot;
    shot->limit = limit_follow(probe->nearby_limit, probe->search.verdict);
    if (shot->scene.look.glow > 0) {
        Scene scene = scene_copy(&shot->scene);
        bool ok = sample_for_look(probe, device, &scene, request, err);
        scene_release(&scene);
        return ok;
    }
    shot->complete = cut_off_at_limit(probe, device, count, err);
    return shot->complete;
}

bool probe_continue(Probe *probe, Device *device, SampleRequest *request, Error *err)
{
    Shot *shot = &probe->shot;
    if (!probe->searching) {
        shot->complete = true;
        return true;
    }
    size_t count = lattice_samples(shot->samples.lattice);
    if (!device->backend->download(device, probe->counts, shot->counts.data, count * sizeof(Count),
                                   err))
        return false;
    if (!limit_next_round(&probe->search, probe->counts, probe->marks, count))
        return end_search(probe, device, count, request, err);
    if (!buffer_upload(device, &probe->wanted, probe->marks, count, err))
        return false;
    shot->limit = probe->search.round;
    *request = shot_request(shot, probe->reuse);
    request->wanted = probe->wanted.data;
    return true;
}

void probe_release(Probe *probe, Device *device)
{
    shot_release(&probe->shot, device);
    buffer_release(device, &probe->wanted);
    free(probe->counts);
    free(probe->marks);
}
