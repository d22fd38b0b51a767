/* The inside of an Engine. schedule.c chooses one task at a time, and tasks.c carries it out. */
#pragma once

#include "engine/engine.h"
#include "engine/pace.h"
#include "engine/probe.h"

typedef enum {
    TASK_NONE,    /* nothing is left to do */
    TASK_REST,    /* nothing is worth doing in this frame */
    TASK_PROBE,   /* the limit, and the painter's whole-picture quantities */
    TASK_PICTURE, /* one sample at each point of a lattice */
    TASK_SMOOTH,  /* one more sample, at the pixels that need it */
} TaskKind;

typedef struct {
    TaskKind kind;
    bool hurried;          /* made for a moving view */
    double lead;           /* doublings ahead of the scene */
    bool at_probe;         /* of the probe's view, instead of the scene's */
    double spacing;        /* of a picture, in pixels */
    uint64_t nearby_limit; /* for a probe to start from */
    double work_ms;        /* spent on it so far, apart from waiting for an orbit */
} Task;

struct Engine {
    EngineDesc desc;
    Sampler *sampler;
    Painter *painter;

    Scene scene;
    int top, rows;
    bool finished;

    Task task;
    Shot work;
    Probe probe;

    /* The painter is always prepared for `shown`, from `shown_probe` and its scene's look. */
    Shot shown, shown_probe;
    int samples; /* beyond 1, the picture is the canvas */
    Canvas canvas;
    uint64_t serial;
    Buffer staging; /* for engine_read */

    Pace pace;
    Scene last_frame; /* the scene at the previous step */
    double last_frame_at;
    Calm view_calm, look_calm;
    double probe_ms, since_probe_ms;

    EngineStatus spent; /* by requests that have ended */
};

/* The newer of the two probes. It may be incomplete, if both are. */
const Shot *engine_latest_probe(const Engine *engine);
/* For a picture of the scene; 0 until a probe has found it. */
uint64_t engine_limit(const Engine *engine, const Scene *scene);
DetailSpec engine_details(const Engine *engine, const Look *look);
/* The band and its margins, or at a spacing above 1 a coarser grid that covers the picture. */
Lattice engine_lattice(const Engine *engine, double spacing);
/* Those that a finished picture has. */
int engine_samples(const Engine *engine);

Task schedule_next(const Engine *engine);
/* The pace, corrected by the picture in `work`, of which this share is done. */
Pace schedule_learn(const Engine *engine, double progress);
/* Whether the task in progress is no longer worth finishing. */
bool schedule_abandons(const Engine *engine);
/* Whether the picture in `work` is better to look at than the one shown. */
bool schedule_accepts(const Engine *engine);

bool task_begin(Engine *engine, Task task, Error *err);
/* The task's kind becomes TASK_NONE when it has ended. */
bool task_step(Engine *engine, double budget_ms, Error *err);
void task_abandon(Engine *engine);
/* Brings the picture that is shown up to date with the scene's look, as far as its samples allow.
 */
bool task_recolour(Engine *engine, Error *err);
