#include "engine/probe.h"

#include "base/memory.h"
#include "scene/view.h"

#include <stdlib.h>

/* Above this limit a probe could cost far more than a small picture. It then takes one sample for
 * each block of THIN_SIDE squared, unless glow needs them all. */
#define THIN_ABOVE_LIMIT (1 << 22)
#define THIN_SIDE 4

static Lattice look_lattice(const Scene *scene)
{
    return painter_probe_lattice(&scene->look, (double)scene->width / scene->height);
}

static DetailSpec look_probe_details(const Scene *scene)
{
    return scene->look.glow > 0 ? look_details(&scene->look) : (DetailSpec){0};
}

/* That of a look without glow, which owes nothing to the scene. */
static Lattice plain_lattice(bool thin)
{
    Lattice lattice = painter_probe_lattice(&(Look){0}, 1);
    int side = thin ? THIN_SIDE : 1;
    lattice.width = (lattice.width + side - 1) / side;
    lattice.height = lattice.rows = (lattice.height + side - 1) / side;
    lattice.step *= side;
    return lattice;
}

bool probe_suits(const Shot *shot, const Scene *scene)
{
    return shot->complete && lattice_equal(shot->samples.lattice, look_lattice(scene)) &&
           shot_has_details(shot, look_probe_details(scene));
}

/* Asks for every sample, to the shot's limit. */
static bool request_all(Probe *probe, Device *device, const Scene *scene, SampleRequest *request,
                        Error *err)
{
    bool for_glow = !probe->searching && scene->look.glow > 0;
    probe->thin = !for_glow && probe->shot.limit > THIN_ABOVE_LIMIT;
    Lattice lattice = for_glow ? look_lattice(scene) : plain_lattice(probe->thin);
    DetailSpec detail = for_glow ? look_probe_details(scene) : (DetailSpec){0};
    if (!shot_begin(&probe->shot, device, scene, lattice, detail, err))
        return false;
    *request = shot_request(&probe->shot, probe->reuse);
    return true;
}

bool probe_begin(Probe *probe, Device *device, const ProbeDesc *desc, SampleRequest *request,
                 Error *err)
{
    const Scene *scene = desc->scene;
    if (!probe->counts) {
        size_t count = lattice_samples(plain_lattice(false));
        probe->counts = memory_zeroed(count, sizeof *probe->counts);
        probe->marks = memory_zeroed(count, sizeof *probe->marks);
    }
    probe->reuse = desc->reuse;
    probe->nearby_limit = desc->nearby_limit;
    probe->searching = scene->iterations == 0;
    probe->search = desc->nearby_limit ? limit_search_from(desc->nearby_limit)
                                       : limit_search(view_log2_zoom(scene));
    probe->shot.exact = !probe->searching || desc->nearby_limit == 0;
    probe->shot.limit = probe->searching ? probe->search.round : scene->iterations;
    return request_all(probe, device, scene, request, err);
}

static bool request_round(Probe *probe, Device *device, SampleRequest *request, Error *err)
{
    Shot *shot = &probe->shot;
    shot->limit = probe->search.round;
    if (!probe->thin && !probe->search.scouting && shot->limit > THIN_ABOVE_LIMIT) {
        /* The few samples that called for this limit may fall between the thin ones. */
        probe->search.fallback = shot->limit;
        return request_all(probe, device, &shot->scene, request, err);
    }
    if (!buffer_upload(device, &probe->wanted, probe->marks, lattice_samples(shot->samples.lattice),
                       err))
        return false;
    *request = shot_request(shot, probe->reuse);
    request->wanted = probe->wanted.data;
    return true;
}

/* Fills the painter's lattice, with just what the same limit would give if it were fixed. */
static bool complete_from_host(Probe *probe, Device *device, Error *err)
{
    Shot *shot = &probe->shot;
    Lattice full = plain_lattice(false);
    int side = probe->thin ? THIN_SIDE : 1;
    int width = shot->samples.lattice.width;
    /* Backwards, so that no sample is overwritten before it is read. */
    for (int i = full.width * full.rows - 1; i >= 0; i--) {
        Count count = probe->counts[i / full.width / side * width + i % full.width / side];
        bool too_late = count_escaped(count) && count > (Count)shot->limit * COUNT_ONE;
        probe->counts[i] = too_late ? COUNT_UNDECIDED : count;
    }
    shot->complete = shot_begin(shot, device, &shot->scene, full, (DetailSpec){0}, err) &&
                     buffer_upload(device, &shot->counts, probe->counts,
                                   lattice_samples(full) * sizeof(Count), err);
    return shot->complete;
}

bool probe_continue(Probe *probe, Device *device, SampleRequest *request, Error *err)
{
    Shot *shot = &probe->shot;
    if (!probe->searching && !probe->thin) {
        shot->complete = true;
        return true;
    }
    size_t count = lattice_samples(shot->samples.lattice);
    if (!device->backend->download(device, probe->counts, shot->counts.data, count * sizeof(Count),
                                   err))
        return false;
    if (probe->searching) {
        if (limit_next_round(&probe->search, probe->counts, probe->marks, count))
            return request_round(probe, device, request, err);
        probe->searching = false;
        shot->limit = limit_follow(probe->nearby_limit, probe->search.verdict);
        if (shot->scene.look.glow > 0 || probe->thin != (shot->limit > THIN_ABOVE_LIMIT))
            return request_all(probe, device, &shot->scene, request, err);
    }
    return complete_from_host(probe, device, err);
}

void probe_release(Probe *probe, Device *device)
{
    shot_release(&probe->shot, device);
    buffer_release(device, &probe->wanted);
    free(probe->counts);
    free(probe->marks);
}
