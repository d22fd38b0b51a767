#include "engine/schedule.h"

#include "scene/scene_formula.h"
#include "scene/settings.h"

/* A hurried picture is given up if it would take this many times longer than planned. */
#define OVERRUN 4
/* But only if most of it is left to do, and another would be so much coarser as to be far quicker.
 */
#define ABANDON_BEFORE 0.5
#define ABANDON_COARSENING 2
/* How many times as large a picture would have to be to fill the screen: not at all, but for
 * rounding, or up to twice, which is still better than none. */
#define FILLS 1.001
#define HALF_FILLS 2
#define LEAST_PROGRESS 0.05 /* less than this says nothing of how long the rest will take */

static double pixel_count(const Engine *engine)
{
    return (double)engine->scene.width * engine->scene.height;
}

static bool needs_probe(const Engine *engine)
{
    return !engine->desc.counts_only || engine->scene.iterations == 0;
}

static bool is_moving(const Engine *engine)
{
    return engine->desc.live && !stillness_has_lasted(engine->view_stillness);
}

static bool probe_is_of_view(const Shot *probe, const Scene *scene)
{
    return probe_suits(probe, scene) && shot_of_view(probe, scene, probe->samples.lattice);
}

static bool has_final_probe(const Engine *engine)
{
    const Shot *probe = engine_latest_probe(engine);
    return !needs_probe(engine) || (probe->exact && probe_is_of_view(probe, &engine->scene));
}

static bool has_final_samples(const Engine *engine)
{
    const Scene *scene = &engine->scene;
    const Shot *shown = &engine->shown;
    return shown->exact && shown->limit == engine_limit(engine, scene) &&
           shot_of_view(shown, scene, engine_lattice(engine, 1)) &&
           shot_has_details(shown, engine_details(engine, &scene->look));
}

/* The spacing at which a shot appears in the scene. Infinity if it cannot stand for the scene, or
 * would have to be more than `slack` times as large to fill it. */
static double spacing_on_screen(const Engine *engine, const Shot *shot, double slack)
{
    const Scene *scene = &engine->scene;
    if (!shot_of_fractal(shot, scene) ||
        !shot_has_details(shot, engine_details(engine, &scene->look)))
        return INFINITY;
    Affine change = view_between(&shot->scene, scene);
    Lattice lattice = shot->samples.lattice;
    double aspect = (double)scene->width / scene->height;
    double size = fmin(lattice.width * lattice.step / 2 / aspect, 1);
    if (change_is_jump(change) || change_reach(change, aspect) > slack * size)
        return INFINITY;
    return affine_scale(change) * lattice.step * scene->height / 2;
}

/* A parameter that follows the cursor counts as motion. Any other change is a jump. */
static bool is_near(const Scene *from, const Scene *to)
{
    return scene_same_text(from, to) && !from->julia_re == !to->julia_re &&
           from->iterations == to->iterations && !change_is_jump(view_between(from, to));
}

static EngineTask next_at_rest(const Engine *engine)
{
    if (!has_final_probe(engine))
        return (EngineTask){.kind = TASK_PROBE};
    if (!has_final_samples(engine)) {
        EngineTask task = {.kind = TASK_PICTURE, .spacing = 1};
        if (engine->desc.live)
            task.spacing =
                pace_resting_spacing(&engine->pace, pixel_count(engine),
                                     spacing_on_screen(engine, &engine->shown, HALF_FILLS));
        return task;
    }
    if (engine->samples >= engine_samples(engine))
        return (EngineTask){.kind = TASK_NONE};
    bool cycling = engine->desc.live && !stillness_has_lasted(engine->look_stillness);
    return (EngineTask){.kind = cycling ? TASK_REST : TASK_ANTIALIAS};
}

static EngineTask next_in_motion(const Engine *engine, bool just_probed)
{
    const Scene *scene = &engine->scene;
    const Pace *pace = &engine->pace;
    EngineTask task = {.kind = TASK_PICTURE, .hurried = true};
    task.spacing = pace_moving_spacing(pace, pixel_count(engine));
    double wait_ms = pace_wait_ms(pace, pixel_count(engine) / (task.spacing * task.spacing));
    task.lead = pace_lead(pace, wait_ms);
    /* Where the picture that is shown will stay the sharper for a while, leave it there. */
    double shown = spacing_on_screen(engine, &engine->shown, FILLS) * exp2(fmax(task.lead, 0));
    bool is_current = isfinite(shown) && scene_same_view(&engine->shown.scene, scene);
    if (task.lead >= 0 && (shown < task.spacing || is_current))
        return (EngineTask){.kind = TASK_REST};
    if (!needs_probe(engine))
        return task;

    const Shot *probe = engine_latest_probe(engine);
    bool near = probe->complete && is_near(&probe->scene, scene);
    bool usable = near && probe_suits(probe, scene);
    /* Glow is painted from the probe, so the two must have one view. */
    task.at_probe = scene->look.glow > 0;
    if (usable && (just_probed || probe_is_of_view(probe, scene)))
        return task;
    if (!usable || task.at_probe ||
        pace_probe_due(view_between(&probe->scene, scene), engine->probe_ms,
                       engine->since_probe_ms))
        return (EngineTask){.kind = TASK_PROBE,
                            .hurried = true,
                            .lead = task.lead,
                            .nearby_limit = near ? probe->limit : 0};
    return task;
}

EngineTask schedule_next(const Engine *engine)
{
    bool just_probed = engine->probe.shot.complete && engine->since_probe_ms == 0;
    return is_moving(engine) ? next_in_motion(engine, just_probed) : next_at_rest(engine);
}

static bool task_is_current(const Engine *engine)
{
    const Scene *scene = &engine->scene;
    const Shot *shot = engine->task.kind == TASK_PROBE ? &engine->probe.shot : &engine->work;
    return scene_same(&shot->scene, scene, AFFECTS_COUNTS) &&
           (engine->task.kind == TASK_PROBE ||
            shot_has_details(shot, engine_details(engine, &scene->look)));
}

Pace schedule_learn(const Engine *engine, double progress)
{
    Pace pace = engine->pace;
    pace_note_work(&pace, engine->task.work_ms / fmax(progress, LEAST_PROGRESS),
                   lattice_samples(engine->work.samples.lattice));
    return pace;
}

bool schedule_abandons(const Engine *engine)
{
    const EngineTask *task = &engine->task;
    if (!task->hurried)
        return !task_is_current(engine);
    const Shot *shot = task->kind == TASK_PROBE ? &engine->probe.shot : &engine->work;
    if (!is_near(&shot->scene, &engine->scene))
        return true;
    if (task->kind == TASK_PROBE)
        return false;
    SamplerStatus status = sampler_status(engine->sampler);
    Pace corrected = schedule_learn(engine, status.progress);
    double allowed_ms = OVERRUN * pace_picture_ms(&engine->pace) * engine->pace.duty;
    return task->work_ms > allowed_ms && status.progress < ABANDON_BEFORE &&
           pace_moving_spacing(&corrected, pixel_count(engine)) >
               ABANDON_COARSENING * task->spacing;
}

bool schedule_accepts(const Engine *engine)
{
    return !engine->task.hurried || engine->task.lead != 0 ||
           spacing_on_screen(engine, &engine->work, HALF_FILLS) <=
               spacing_on_screen(engine, &engine->shown, FILLS);
}
