#include "export/timeline.h"

#include "base/memory.h"
#include "formats/scene_toml.h"
#include "scene/decimal.h"

#include <math.h>
#include <stdlib.h>

/* The scene's centre glides to the middle of the picture during the first few doublings. */
#define AIMING_DOUBLINGS 4.0

/* Starts from the home view's centre and zoom. The scene's rotation and mirror stay. */
static void start_at_home(Timeline *timeline)
{
    const Scene *scene = timeline->job.scene;
    Scene home = scene_copy(scene);
    view_go_home(&home);
    home.rotate = scene->rotate - timeline->job.spin;
    home.mirror = scene->mirror;
    home.stretch = 1;
    timeline->doublings = view_log2_zoom(scene) - view_log2_zoom(&home);

    mpfr_t re;
    mpfr_t im;
    mpfr_inits2(view_precision(&home), re, im, (mpfr_ptr)NULL);
    decimal_to_mpfr(re, scene->re);
    decimal_to_mpfr(im, scene->im);
    Offset aim = view_offset(&home, re, im);
    /* A centre far from the set would make the glide a blur, so then there is none. */
    if (hypot(aim.x, aim.y) <= 2)
        timeline->aim = aim;
    mpfr_clears(re, im, (mpfr_ptr)NULL);
    scene_release(&home);
}

Timeline timeline_make(const VideoJob *job)
{
    Timeline timeline = {.job = *job, .from_home = !job->from_zoom && !job->julia_re};
    timeline.moving_frames = (int)fmax(1, round(job->seconds * job->fps));
    timeline.frames = timeline.moving_frames + (int)round(job->hold * job->fps);
    if (timeline.from_home)
        start_at_home(&timeline);
    else if (job->from_zoom)
        timeline.doublings = view_log2_zoom(job->scene) - decimal_log2(job->from_zoom);
    return timeline;
}

/* The distance covered by `time`, when the speed rises as a half cosine to 1 during `ramp`. */
static double eased_distance(double time, double ramp)
{
    if (time >= ramp)
        return time - ramp / 2;
    return (time - ramp / M_PI * sin(M_PI * time / ramp)) / 2;
}

double timeline_progress(const Timeline *timeline, int frame)
{
    if (frame >= timeline->moving_frames - 1)
        return 1;
    double time = (double)frame / (timeline->moving_frames - 1);
    double ramp = fmin(0.5, timeline->job.ease / timeline->job.seconds);
    if (time <= 0.5)
        return eased_distance(time, ramp) / (1 - ramp);
    return 1 - eased_distance(1 - time, ramp) / (1 - ramp);
}

/* Replaces `*text` by the number that lies `share` of the way from it to `target`. */
static void move_decimal(char **text, const char *target, double share, mpfr_prec_t view_bits)
{
    if (share == 0)
        return;
    mpfr_prec_t bits = view_bits + decimal_precision(*text) + decimal_precision(target);
    mpfr_t from;
    mpfr_t step;
    mpfr_inits2(bits, from, step, (mpfr_ptr)NULL);
    decimal_to_mpfr(from, *text);
    decimal_to_mpfr(step, target);
    mpfr_sub(step, step, from, MPFR_RNDN);
    mpfr_mul_d(step, step, share, MPFR_RNDN);
    mpfr_add(from, from, step, MPFR_RNDN);
    free(*text);
    int digits = (int)fmin((double)bits * M_LN2 / M_LN10, SCENE_MAX_DIGITS / 2.0);
    *text = share == 1 ? text_copy(target) : decimal_from_digits(from, digits);
    mpfr_clears(from, step, (mpfr_ptr)NULL);
}

static void move_view(const Timeline *timeline, double progress, Scene *scene)
{
    double left = 1 - progress;
    if (timeline->doublings != 0)
        view_set_log2_zoom(scene, view_log2_zoom(scene) - timeline->doublings * left);
    scene->rotate = remainder(scene->rotate - timeline->job.spin * left, 360);
    if (!timeline->from_home)
        return;
    scene->stretch = pow(scene->stretch, progress);
    double glide = progress * fmax(1, timeline->doublings / AIMING_DOUBLINGS);
    if (glide < 1) {
        double away = (1 + cos(M_PI * glide)) / 2;
        view_pan(scene, (Offset){-timeline->aim.x * away, -timeline->aim.y * away});
    }
}

Scene timeline_scene(const Timeline *timeline, double progress)
{
    const VideoJob *job = &timeline->job;
    Scene scene = scene_copy(job->scene);
    if (job->julia_re) {
        mpfr_prec_t bits = view_precision(job->scene);
        move_decimal(&scene.julia_re, job->julia_re, progress, bits);
        move_decimal(&scene.julia_im, job->julia_im, progress, bits);
    }
    if (progress < 1) {
        move_view(timeline, progress, &scene);
        double shift = scene.look.shift - job->drift * (1 - progress);
        scene.look.shift = shift - floor(shift);
    }
    return scene;
}

char *timeline_describe(const Timeline *timeline)
{
    const VideoJob *job = &timeline->job;
    char *scene = scene_to_toml(job->scene);
    char *text =
        text_format("%s\n[video]\nseconds = %.15g\nhold = %.15g\nfps = %.15g\n"
                    "ease = %.15g\nspin = %.15g\ndrift = %.15g\nfrom-zoom = \"%s\"\n"
                    "julia-to = \"%s%s%s\"\n",
                    scene, job->seconds, job->hold, job->fps, job->ease, job->spin, job->drift,
                    job->from_zoom ? job->from_zoom : "", job->julia_re ? job->julia_re : "",
                    job->julia_re ? "," : "", job->julia_im ? job->julia_im : "");
    free(scene);
    return text;
}
