#include "engine/audit.h"

#include "backend/cpu.h"
#include "backend/iterate.h"
#include "base/memory.h"
#include "engine/plan.h"
#include "lower/direct.h"
#include "scene/scene_formula.h"

#include <stdlib.h>

/* One sample is taken for so many of the picture's, within these bounds. */
#define SPARSENESS 96
#define LEAST_SAMPLES 256
#define MOST_SAMPLES 2304
#define MOST_STEPS 2048
/* What an exact count may be off by, and how far its point may lie from the sample. */
#define COUNT_TOLERANCE 0.02
#define REACH (1.0 / 32)
/* Counts that differ by more than this within that reach tell little of the others there. Those
 * may lie so many times their spread beyond them, and a share of them still further. */
#define STEADY_SPREAD 0.5
#define WILD_SPREADS 4
#define WILD_SHARE 0.125
#define PARDONED_WILD 3
#define PARDONED_STEADY 1

/* The last four take the samples on which the first two disagree, moved to each side. */
enum { PASS_FLOATS, PASS_DOUBLES, PASS_MOVED, PASSES = PASS_MOVED + 4 };

struct Audit {
    Device *host;
    Iterator *iterator;
    DeepSampler *deep; /* for the passes that are perturbed */
    Scene scene;
    const Formula *formula;
    Job picture;
    Plan floats, doubles;

    AuditVerdict verdict;
    Lattice lattice;
    int pass;
    SamplerStatus status;
    Program *program;
    Count counts[PASSES][MOST_SAMPLES];
    uint8_t disputed[MOST_SAMPLES];
};

Audit *audit_create(void)
{
    return memory_zeroed(1, sizeof(Audit));
}

void audit_destroy(Audit *audit)
{
    if (audit->iterator) {
        deep_sampler_destroy(audit->deep);
        cpu_iterate_ops.destroy(audit->iterator);
    }
    device_close(audit->host);
    program_destroy(audit->program);
    formula_release(audit->formula);
    scene_release(&audit->scene);
    free(audit);
}

static int sample_count(const Audit *audit)
{
    return audit->lattice.width * audit->lattice.height;
}

static Plan plan_of_pass(const Audit *audit)
{
    return audit->pass == PASS_FLOATS ? audit->floats : audit->doubles;
}

/* Its samples are given as lost, which spares them patches and the relay: those would be only as
 * exact as this coarse lattice asks. */
static bool begin_perturbed(Audit *audit, Job job, Offset move, Error *err)
{
    for (int i = 0; i < sample_count(audit); i++)
        job.field.counts[i] = !job.wanted || job.wanted[i] ? COUNT_LOST : 0;
    job.only_lost = true;
    double step = audit->picture.lattice.step;
    TypedTask task = {&audit->scene, job, REUSE_NONE, .fine_step = step,
                      .move = {move.x * step, move.y * step}};
    audit->status = (SamplerStatus){0};
    return deep_sampler_begin(audit->deep, &task,
                              (TypedPlan){plan_of_pass(audit), .leaves_lost = true}, &audit->status,
                              err);
}

static bool begin_pass(Audit *audit, int pass, Error *err)
{
    static const Offset moves[PASSES] = {
        [PASS_MOVED] = {REACH, 0}, {0, REACH}, {-REACH, 0}, {0, -REACH}};
    const Job *picture = &audit->picture;
    Lattice lattice = audit->lattice;
    Job job = {.limit = picture->limit,
               .lattice = lattice,
               .wanted = pass >= PASS_MOVED ? audit->disputed : NULL,
               .field = {lattice.width, lattice.height, .counts = audit->counts[pass]}};
    audit->pass = pass;
    if (plan_of_pass(audit).perturbed)
        return begin_perturbed(audit, job, moves[pass], err);
    plan_place(&job, plan_of_pass(audit), &audit->scene, (Offset){0});
    job.origin.x += moves[pass].x * picture->right.x + moves[pass].y * picture->up.x;
    job.origin.y += moves[pass].x * picture->right.y + moves[pass].y * picture->up.y;
    program_destroy(audit->program);
    job.program = audit->program =
        lower_direct(audit->formula, &job, scene_converge(&audit->scene));
    return cpu_iterate_ops.begin(audit->iterator, &job, err);
}

/* With jitter, so as not to fall in with a pattern of the pixels. */
static Lattice sparse_lattice(Lattice fine)
{
    double area = (double)fine.width * fine.height;
    double samples = fmin(fmax(area / SPARSENESS, LEAST_SAMPLES), MOST_SAMPLES);
    int height = (int)fmin(fmax(round(fine.height * sqrt(samples / area)), 1), samples);
    int width = (int)(samples / height);
    double spacing = fmin((double)fine.width / width, (double)fine.height / height);
    return (Lattice){width, height, .rows = height, .step = fine.step * spacing, .pass = 1};
}

static bool open_host(Audit *audit, Error *err)
{
    if (!audit->host)
        audit->host = cpu_backend.open(&(DeviceDesc){.threads = 1}, err);
    audit->iterator = audit->host ? cpu_iterate_ops.create(audit->host, err) : NULL;
    if (audit->iterator)
        audit->deep = deep_sampler_create(audit->host, audit->iterator);
    return audit->iterator != NULL;
}

bool audit_begin(Audit *audit, const Scene *scene, const Formula *formula, const Job *job,
                 Plan floats, Plan doubles, Error *err)
{
    Job picture = {.limit = job->limit < MOST_STEPS ? job->limit : MOST_STEPS,
                   .lattice = job->lattice};
    plan_place(&picture, (Plan){.float_bits = 64}, scene, (Offset){0});
    if (audit->formula && formula_same(audit->formula, formula) &&
        scene_converge(&audit->scene) == scene_converge(scene) &&
        audit->scene.bailout == scene->bailout && audit->floats.perturbed == floats.perturbed &&
        plan_same_samples(&audit->picture, &picture))
        return true;
    if (!audit->iterator && !open_host(audit, err))
        return false;
    formula_release(audit->formula);
    audit->formula = formula_share(formula);
    scene_release(&audit->scene);
    audit->scene = scene_copy(scene);
    audit->picture = picture;
    audit->floats = floats;
    audit->doubles = doubles;
    audit->verdict = AUDIT_GOES_ON;
    audit->lattice = sparse_lattice(job->lattice);
    if (floats.perturbed)
        deep_sampler_adopt(audit->deep, scene, formula);
    return begin_pass(audit, PASS_FLOATS, err);
}

/* One that doubles have lost is unlike any count. */
static double count_of(const Audit *audit, int pass, int sample)
{
    Count count = audit->counts[pass][sample];
    return count == COUNT_LOST ? -1
                               : fmin(count_to_double(count), (double)audit->picture.limit + 1);
}

/* Returns how many there are. Samples that floats know to be beyond them are taken in doubles. */
static int find_disputes(Audit *audit)
{
    int disputes = 0;
    for (int i = 0; i < sample_count(audit); i++) {
        double gap = fabs(count_of(audit, PASS_FLOATS, i) - count_of(audit, PASS_DOUBLES, i));
        audit->disputed[i] = audit->counts[PASS_FLOATS][i] != COUNT_LOST && gap > COUNT_TOLERANCE;
        disputes += audit->disputed[i];
    }
    return disputes;
}

static AuditVerdict judge(const Audit *audit)
{
    int steady_faults = 0;
    int wild_faults = 0;
    int wild = 0;
    for (int i = 0; i < sample_count(audit); i++) {
        if (!audit->disputed[i])
            continue;
        double least = INFINITY;
        double most = 0;
        for (int pass = PASS_DOUBLES; pass < PASSES; pass++) {
            least = fmin(least, count_of(audit, pass, i));
            most = fmax(most, count_of(audit, pass, i));
        }
        double spread = most - least;
        double count = count_of(audit, PASS_FLOATS, i);
        double beyond = fmax(least - count, count - most) - COUNT_TOLERANCE;
        if (spread > STEADY_SPREAD) {
            wild++;
            wild_faults += beyond > WILD_SPREADS * spread;
        } else {
            steady_faults += beyond > spread;
        }
    }
    bool fails = steady_faults > PARDONED_STEADY || wild_faults > PARDONED_WILD + WILD_SHARE * wild;
    return fails ? AUDIT_FAILED : AUDIT_PASSED;
}

bool audit_step(Audit *audit, double budget_ms, Error *err)
{
    Slice slice = {0};
    bool perturbed = plan_of_pass(audit).perturbed;
    if (perturbed ? !deep_sampler_step(audit->deep, budget_ms, &audit->status, err)
                  : !cpu_iterate_ops.step(audit->iterator, budget_ms, &slice, err))
        return false;
    if (!(perturbed ? audit->status.finished : slice.finished))
        return true;
    if (audit->pass == PASS_DOUBLES && find_disputes(audit) <= PARDONED_STEADY)
        audit->verdict = AUDIT_PASSED;
    else if (audit->pass == PASSES - 1)
        audit->verdict = judge(audit);
    return audit->verdict != AUDIT_GOES_ON || begin_pass(audit, audit->pass + 1, err);
}

AuditVerdict audit_verdict(const Audit *audit)
{
    return audit->verdict;
}
