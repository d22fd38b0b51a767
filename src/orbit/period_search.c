/* The cell with the lowest open period is always taken next. If it is clear it goes further. If it
 * is in doubt, either Newton's method finds a nucleus of that period, which is then the lowest, or
 * the cell is halved. Where that takes too long, a second search estimates instead of bounding.
 * If that takes too long as well, it ends as a beam search. */
#include "orbit/period_search.h"

#include "base/memory.h"
#include "base/memory_room.h"
#include "orbit/cell.h"

#include <stdlib.h>

/* Work is counted in steps of one cell, which take about 20 ns. A stage may do a fixed amount, and
 * some more for each step of the period that is in doubt. */
typedef struct {
    double work, orbits;
} Budget;

#define PROVING ((Budget){4e7, 200})
#define ESTIMATING ((Budget){4e7, 512})
#define NARROWING ((Budget){8e7, 128})
/* Any stage may also take this many cells as far as they go. */
#define FREE_ORBITS 16
/* What making a cell counts as. It limits their number, and so the memory. */
#define CELL_WORK 1000
/* With folds a step takes longer, and estimates seldom succeed where bounds have not. */
#define FOLDED_ESTIMATE_WORK 4
/* What a step counts as in all the passes of Newton's method in high precision. */
#define REFINING_WORK 300
/* The beam splits the cells of one size until they have had this much work, and at least this many
 * of them. */
#define LEVEL_WORK 1e6
#define LEAST_SPLITS 2

/* Halvings of both sides together: enough to reach the finest cells. */
#define LEVELS 96
/* The reference is so much finer than the view, which is well below the cells' overlap. */
#define REFERENCE_SPARE_BITS 64
/* Twice what proves escape, so that the reference outlasts the cells beside it. */
#define REFERENCE_ESCAPE_RADIUS 4
/* About a millisecond of one cell, between reports. */
#define MOST_STEPS_AT_ONCE 65536
/* A clear cell goes this share of its count further, and so many steps, before the heap is looked
 * at again. More would waste reference orbit, which is the dearest part. */
#define LOOKAHEAD_SHARE (1.0 / 16)
#define LOOKAHEAD_STEPS 32

/* Where Newton's method in doubles converges at all, it takes fewer. */
#define POLISHING_PASSES 8
/* Times the cell. A pass may overshoot a nucleus near the border; one further off is another
 * cell's. */
#define POLISHING_REACH 1.25
#define POLISHED 0x1p-14 /* of the cell; the error left after such a step is its square */
/* A cell this small stands for a point, whose sides give the derivative. */
#define POINT_SIZE (CELL_FINEST / 16)
/* Of the box, so that rounding loses no nucleus on its very edge. */
#define EDGE_TOLERANCE 0x1p-30

typedef struct {
    ParameterCell cell;
    int level;
    double distance; /* from the middle of the box, which decides between equal periods */
} QueuedCell;

typedef struct {
    const PeriodSearchDesc *desc;
    LowestPeriod *lowest;
    const Monitor *outer;
    Monitor monitor; /* turns the reference orbit's progress into the search's */
    CellSpace space;
    Reference *reference;
    uint32_t limit;
    bool symmetric; /* the lower half of the box mirrors the upper */

    QueuedCell *heap;
    size_t count, capacity;
    uint32_t frontier; /* the highest count that a cell has reached */
    uint32_t reached;  /* no cell in the heap holds a period below this */
    uint32_t doubted;  /* the highest period that has been in doubt */
    double work;
    bool narrow;
    double level_work[LEVELS];
    int level_splits[LEVELS];
    uint64_t abandoned; /* the lowest open period of a cell that was given up, or 0 */
} PeriodSearch;

static uint32_t open_period(const ParameterCell *cell)
{
    return cell->count + (cell->state == CELL_CLEAR);
}

static bool precedes(const QueuedCell *a, const QueuedCell *b)
{
    uint32_t first = open_period(&a->cell);
    uint32_t second = open_period(&b->cell);
    return first != second ? first < second : a->distance < b->distance;
}

static void push(PeriodSearch *search, const QueuedCell *entry)
{
    if (search->count == search->capacity) {
        search->capacity = 2 * search->capacity + 64;
        search->heap = memory_resize(search->heap, search->capacity, sizeof(QueuedCell));
    }
    size_t at = search->count++;
    for (; at > 0 && precedes(entry, &search->heap[(at - 1) / 2]); at = (at - 1) / 2)
        search->heap[at] = search->heap[(at - 1) / 2];
    search->heap[at] = *entry;
}

static QueuedCell pop(PeriodSearch *search)
{
    QueuedCell *heap = search->heap;
    QueuedCell first = heap[0];
    const QueuedCell *last = &heap[--search->count];
    size_t at = 0;
    for (size_t child = 1; child < search->count; child = 2 * at + 1) {
        child += child + 1 < search->count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = *last;
    return first;
}

/* The end of an orbit cannot be foreseen, so its progress goes by the logarithm. */
static bool report(void *context, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    const PeriodSearch *search = context;
    return !search->outer || search->outer->report(search->outer->context, "Looking for a period",
                                                   log1p(search->frontier) / log1p(search->limit));
}

static bool box_holds(const PeriodSearchDesc *desc, Offset offset)
{
    double x = fabs(offset.x - desc->middle.x) / desc->half_size.x;
    double y = fabs(offset.y - desc->middle.y) / desc->half_size.y;
    double edge = 1 + EDGE_TOLERANCE;
    return desc->round ? hypot(x, y) <= edge : x <= edge && y <= edge;
}

static void add_cell(PeriodSearch *search, Parallelogram shape, int level)
{
    const PeriodSearchDesc *desc = search->desc;
    Offset extent = parallelogram_extent(&shape);
    Offset gap = {fmax(fabs(shape.middle.x - desc->middle.x) - extent.x, 0),
                  fmax(fabs(shape.middle.y - desc->middle.y) - extent.y, 0)};
    bool repeats = search->symmetric && shape.middle.y + extent.y <= 0;
    search->work += CELL_WORK;
    if (!repeats && box_holds(desc, (Offset){desc->middle.x + gap.x, desc->middle.y + gap.y}))
        push(search, &(QueuedCell){cell_begin(&search->space, shape), level, hypot(gap.x, gap.y)});
}

static Parallelogram upright(Offset middle, Offset half_size)
{
    return (Parallelogram){middle, {{half_size.x, 0}, {0, half_size.y}}};
}

static double radius(const Parallelogram *shape)
{
    Offset extent = parallelogram_extent(shape);
    return hypot(extent.x, extent.y);
}

static void abandon(PeriodSearch *search, uint32_t period)
{
    if (!search->abandoned || period < search->abandoned)
        search->abandoned = period;
}

static bool advance(PeriodSearch *search, ParameterCell *cell, uint32_t goal, Error *err)
{
    while (cell->state == CELL_CLEAR && cell->count < goal) {
        uint32_t before = cell->count;
        uint32_t stop = goal - before > MOST_STEPS_AT_ONCE ? before + MOST_STEPS_AT_ONCE : goal;
        if (!monitor_report(&search->monitor, "", 0, err) ||
            !reference_extend(search->reference, stop, -INFINITY, &search->monitor, err))
            return false;
        Orbit orbit = reference_orbit(search->reference);
        cell_advance(cell, &search->space, &orbit, stop);
        bool dear = search->space.estimates && orbit.squares;
        search->work += (double)(cell->count - before) * (dear ? FOLDED_ESTIMATE_WORK : 1);
        if (cell->count > search->frontier)
            search->frontier = cell->count;
    }
    return true;
}

static bool take_further(PeriodSearch *search, QueuedCell *entry, Error *err)
{
    ParameterCell *cell = &entry->cell;
    double ahead =
        cell->count + fmin(cell->count * LOOKAHEAD_SHARE + LOOKAHEAD_STEPS, MOST_STEPS_AT_ONCE);
    if (!advance(search, cell, (uint32_t)fmin(fmax(ahead, search->frontier), search->limit), err))
        return false;
    if (cell->state == CELL_LINGERING || open_period(cell) > search->limit)
        abandon(search, open_period(cell));
    else if (cell->state != CELL_EMPTY)
        push(search, entry);
    return true;
}

/* Newton's method in doubles, which spares most false starts and early passes in high precision. */
static NucleusResult polish(PeriodSearch *search, const ParameterCell *cell, Offset *at, Error *err)
{
    Orbit orbit = reference_orbit(search->reference);
    *at = cell_zero(cell, &orbit);
    for (int pass = 0;
         pass < POLISHING_PASSES && parallelogram_holds(&cell->shape, POLISHING_REACH, *at);
         pass++) {
        ParameterCell point =
            cell_begin(&search->space, upright(*at, (Offset){POINT_SIZE, POINT_SIZE}));
        if (!advance(search, &point, cell->count, err))
            return NUCLEUS_STOPPED;
        if (point.count < cell->count || point.state == CELL_EMPTY)
            break;
        orbit = reference_orbit(search->reference);
        *at = cell_zero(&point, &orbit);
        double step = hypot(at->x - point.shape.middle.x, at->y - point.shape.middle.y);
        if (step <= POLISHED * radius(&cell->shape) + CELL_FINEST)
            return box_holds(search->desc, *at) ? NUCLEUS_FOUND : NUCLEUS_LOST;
    }
    return NUCLEUS_LOST;
}

static NucleusResult refine(PeriodSearch *search, const ParameterCell *cell, Offset at, Error *err)
{
    const Scene *scene = search->desc->scene;
    Nucleus nucleus = {.period = cell->count};
    mp_complex_init(&nucleus.c, view_precision(scene));
    view_point(scene, at, nucleus.c.re, nucleus.c.im);
    double log2_reach =
        1 - view_log2_zoom(scene) + log2(radius(&cell->shape)) + fabs(log2(scene->stretch));
    NucleusResult result = nucleus_find(&nucleus, search->space.map, log2_reach, search->desc->crew,
                                        search->outer, err);
    search->work += (double)cell->count * REFINING_WORK;
    if (result == NUCLEUS_FOUND &&
        !box_holds(search->desc, view_offset(scene, nucleus.c.re, nucleus.c.im)))
        result = NUCLEUS_LOST;
    if (result == NUCLEUS_FOUND) {
        Nucleus none = search->lowest->nucleus;
        search->lowest->nucleus = nucleus;
        nucleus = none;
    }
    mp_complex_clear(&nucleus.c);
    return result;
}

static bool may_split(PeriodSearch *search, const QueuedCell *entry)
{
    int level = entry->level;
    if (level >= LEVELS)
        return false;
    if (!search->narrow)
        return true;
    search->level_work[level] += 2.0 * (entry->cell.count + CELL_WORK);
    return ++search->level_splits[level] <= LEAST_SPLITS || search->level_work[level] <= LEVEL_WORK;
}

static bool resolve_doubt(PeriodSearch *search, const QueuedCell *entry, Error *err)
{
    /* The beam's periods rise even where it gets nowhere, so they earn it no more work. */
    if (entry->cell.count > search->doubted && !search->narrow)
        search->doubted = entry->cell.count;
    Parallelogram halves[2];
    if (!may_split(search, entry) || !cell_split(&entry->cell, halves)) {
        abandon(search, entry->cell.count);
        return true;
    }
    Offset at;
    NucleusResult result = polish(search, &entry->cell, &at, err);
    if (result == NUCLEUS_FOUND)
        result = refine(search, &entry->cell, at, err);
    for (int i = 0; i < 2 && result == NUCLEUS_LOST; i++)
        add_cell(search, halves[i], entry->level + 1);
    return result != NUCLEUS_STOPPED;
}

static void restart(PeriodSearch *search)
{
    search->count = search->frontier = search->doubted = 0;
    add_cell(search, upright(search->desc->middle, search->desc->half_size), 0);
}

static bool unfinished(const PeriodSearch *search)
{
    return search->count > 0 && !search->lowest->nucleus.period;
}

static bool run_stage(PeriodSearch *search, Budget budget, Error *err)
{
    search->work = 0;
    while (unfinished(search) && search->work < budget.work + budget.orbits * search->doubted +
                                                    (double)FREE_ORBITS * search->frontier) {
        QueuedCell entry = pop(search);
        if (open_period(&entry.cell) > search->reached)
            search->reached = open_period(&entry.cell);
        if (entry.cell.state == CELL_CLEAR ? !take_further(search, &entry, err)
                                           : !resolve_doubt(search, &entry, err))
            return false;
    }
    return true;
}

static bool run_stages(PeriodSearch *search, Error *err)
{
    restart(search);
    if (!run_stage(search, PROVING, err))
        return false;
    if (unfinished(search))
        abandon(search, search->reached);
    LowestPeriod *lowest = search->lowest;
    uint64_t period = lowest->nucleus.period;
    lowest->least_period = search->abandoned;
    lowest->proved = !search->abandoned || (period && period <= search->abandoned);
    if (!unfinished(search))
        return true;

    search->space.estimates = true;
    restart(search);
    if (!run_stage(search, ESTIMATING, err))
        return false;
    search->narrow = true;
    if (!run_stage(search, NARROWING, err))
        return false;
    lowest->proved = lowest->nucleus.period && lowest->nucleus.period <= lowest->least_period;
    return true;
}

/* There is room for the search's orbit, and for that of a guess at the nucleus, and as much over.
 */
static uint32_t highest_period(const PeriodSearchDesc *desc)
{
    uint64_t fits =
        memory_room().available / (3 * reference_bytes_per_step(scene_map(desc->scene)));
    return (uint32_t)fmin((double)desc->limit, fmax((double)fits, MOST_STEPS_AT_ONCE));
}

bool period_search(const PeriodSearchDesc *desc, const Monitor *monitor, LowestPeriod *lowest,
                   Error *err)
{
    *lowest = (LowestPeriod){0};
    mp_complex_init(&lowest->nucleus.c, MPFR_PREC_MIN);
    PeriodSearch search = {.desc = desc,
                           .lowest = lowest,
                           .outer = monitor,
                           .monitor = {report, &search},
                           .space = cell_space(desc->scene, desc->middle),
                           .limit = highest_period(desc)};
    MpComplex anchor;
    mp_complex_init(&anchor, view_precision(desc->scene));
    view_point(desc->scene, desc->middle, anchor.re, anchor.im);
    Matrix turn = search.space.to_plane;
    search.symmetric = mpfr_zero_p(anchor.im) && desc->middle.y == 0 && turn.xy == 0 &&
                       turn.yx == 0 && search.space.map.im != FOLD_ABS;
    search.reference = reference_create(&(ReferenceDesc){
        .kind = ORBIT_OF_PARAMETER,
        .map = search.space.map,
        .c_re = anchor.re,
        .c_im = anchor.im,
        .escape_radius = REFERENCE_ESCAPE_RADIUS,
        .tolerance = 1 - view_log2_zoom(desc->scene) - fabs(log2(desc->scene->stretch)) -
                     REFERENCE_SPARE_BITS,
        .looks_ahead = true,
    });
    reference_use_crew(search.reference, desc->crew);
    bool ok = run_stages(&search, err);
    reference_destroy(search.reference);
    mp_complex_clear(&anchor);
    free(search.heap);
    return ok;
}
