#include "viewer/motion/glide.h"

#define CENTRING_SECONDS 0.7
#define LONGEST_SECONDS 9.0
#define FARTHEST_START 16 /* half-heights */

void scene_take_place(Scene *scene, const Scene *place)
{
    Scene merged = *place;
    merged.look = scene->look;
    merged.width = scene->width;
    merged.height = scene->height;
    merged.samples = scene->samples;
    scene_assign(scene, &merged);
}

void glide_begin(Glide *glide, const Scene *from, const Scene *goal)
{
    scene_assign(&glide->goal, goal);
    glide->active = true;
    glide->start_matrix = view_matrix(from);
    glide->start_log2_zoom = view_log2_zoom(from);
    glide->elapsed = 0;

    Scene centred = scene_copy(goal);
    view_set_log2_zoom(&centred, glide->start_log2_zoom);
    glide->start_offset = view_between(&centred, from).shift;
    scene_release(&centred);

    double doublings = fabs(view_log2_zoom(goal) - glide->start_log2_zoom);
    glide->duration = fmin(LONGEST_SECONDS, CENTRING_SECONDS + 0.6 * sqrt(doublings));
    /* The user may have left since asking for it. */
    bool in_view = offset_length(glide->start_offset) < FARTHEST_START;
    if (!in_view)
        glide->duration = 0;
}

void glide_end(Glide *glide)
{
    scene_release(&glide->goal);
    glide->active = false;
}

static double ease(double share)
{
    share = clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

static void blend_skew(const Glide *glide, Scene *scene, double share)
{
    Matrix from = glide->start_matrix, to = view_matrix(&glide->goal);
    Offset top = offset_mix((Offset){from.xx, from.xy}, (Offset){to.xx, to.xy}, share);
    Offset bottom = offset_mix((Offset){from.yx, from.yy}, (Offset){to.yx, to.yy}, share);
    if (from.xx != to.xx || from.xy != to.xy || from.yx != to.yx || from.yy != to.yy)
        view_set_matrix(scene, (Matrix){top.x, top.y, bottom.x, bottom.y});
}

void glide_advance(Glide *glide, Scene *scene, double seconds)
{
    if (!glide->active)
        return;
    glide->elapsed += seconds;
    uint64_t iterations = scene->iterations;
    scene_take_place(scene, &glide->goal);
    if (glide->elapsed >= glide->duration) {
        glide_end(glide);
        return;
    }
    double share = ease(glide->elapsed / glide->duration);
    double start = glide->start_log2_zoom;
    view_set_log2_zoom(scene, start + share * (view_log2_zoom(&glide->goal) - start));
    blend_skew(glide, scene, share);
    double off_centre = 1 - ease(glide->elapsed / CENTRING_SECONDS);
    if (off_centre > 0) {
        view_pan(scene, offset_scale(glide->start_offset, -off_centre));
        scene->iterations = iterations;
    }
}
