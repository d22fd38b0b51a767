#include "viewer/motion/inset.h"

#include "base/memory.h"
#include "scene/scene_formula.h"
#include "scene/settings.h"
#include "viewer/motion/glide.h"
#include "viewer/motion/planes.h"

void inset_release(Inset *inset)
{
    scene_release(&inset->julia);
    scene_release(&inset->picked_in);
    scene_release(&inset->way_back);
}

static Scene parameter_plane(const Inset *inset, const Scene *view)
{
    if (!inset->way_back.re || !scene_same_fractal(&inset->way_back, view))
        return planes_parameter_of(view);
    Scene plane = scene_copy(view);
    scene_take_place(&plane, &inset->way_back);
    text_replace(&plane.julia_re, NULL);
    text_replace(&plane.julia_im, NULL);
    return plane;
}

static void pick_point(Inset *inset, const Scene *view, Aim aim)
{
    scene_release(&inset->julia);
    inset->julia = planes_julia_of(view, aim.at);
    scene_assign(&inset->picked_in, view);
    inset->of_centre = !aim.pointed;
}

/* A pointer that is busy elsewhere leaves the inset as it is, until the view has changed under it.
 */
static bool keeps_its_point(const Inset *inset, const Scene *view, Aim aim, bool moving)
{
    const Scene *julia = &inset->julia;
    return julia->re && scene_same_formula(julia, view) &&
           (inset->pinned || moving || (!aim.pointed && scene_same_view(&inset->picked_in, view)));
}

Scene inset_update(Inset *inset, const Scene *view, Aim aim, bool moving)
{
    if (view->julia_re)
        return parameter_plane(inset, view);
    if (!keeps_its_point(inset, view, aim, moving))
        pick_point(inset, view, aim);
    inset->julia.bailout = view->bailout;
    /* A Julia set that was swapped out keeps its own limit, until the user sets another. */
    if (view->iterations != inset->picked_in.iterations)
        inset->julia.iterations = inset->picked_in.iterations = view->iterations;
    Scene julia = scene_copy(view);
    scene_take_place(&julia, &inset->julia);
    return julia;
}

void inset_toggle_pin(Inset *inset, const Scene *view, Aim aim)
{
    inset->pinned = !inset->pinned;
    if (inset->pinned)
        pick_point(inset, view, aim);
}

static Scene leave_for(Inset *inset, const Scene *view, Scene julia)
{
    scene_assign(&inset->way_back, view);
    inset->way_back.julia_re = text_copy(julia.julia_re);
    inset->way_back.julia_im = text_copy(julia.julia_im);
    return julia;
}

Scene inset_swap(Inset *inset, const Scene *view)
{
    Scene other = inset_update(inset, view, (Aim){0}, true);
    if (!view->julia_re)
        return leave_for(inset, view, other);
    /* The Julia set that is left becomes the inset, which keeps it while the pointer is there. */
    scene_assign(&inset->julia, view);
    scene_assign(&inset->picked_in, &other);
    inset->of_centre = false;
    return other;
}

Scene inset_cross(Inset *inset, const Scene *view, Offset at)
{
    return view->julia_re ? parameter_plane(inset, view)
                          : leave_for(inset, view, planes_julia_of(view, at));
}
