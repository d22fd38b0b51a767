#include "orbit/ration.h"

#include "base/memory_room.h"
#include "orbit/tail.h"

#include <inttypes.h>

#define MIB ((uint64_t)1 << 20)
#define MOST_RECORDS (1U << 30)         /* a table's indices have 32 bits */
#define MOST_BOUNDED_BYTES (3072 * MIB) /* the most to take without being asked */
/* Of the assured memory: for libraries, threads' stacks and heaps, and a band of the picture. */
#define PROGRAM_BYTES (384 * MIB)
/* Of the available memory: for the unused ends of arrays, and what the picture has yet to take. */
#define SPARE_BYTES (128 * MIB)

static uint64_t less(uint64_t bytes, uint64_t kept)
{
    return bytes > kept ? bytes - kept : 0;
}

static void tighten(Allowance *allowance, uint64_t most, Cut cut)
{
    if (most < allowance->most)
        *allowance = (Allowance){most, cut};
}

/* What is in one kind of memory. */
typedef struct {
    uint64_t room;
    uint64_t step, waypoint;
    uint64_t bare_step; /* of those that a long orbit keeps in full, beyond its head */
} Costs;

static void fit(Ration *ration, const RationDesc *desc, Costs costs, Cut cut)
{
    uint64_t steps = costs.room / costs.step;
    tighten(&ration->steps, steps > RATION_LEAST_STEPS ? steps : RATION_LEAST_STEPS, cut);
    uint64_t head = desc->head_length * (costs.step + (LONG_ORBIT_HEADS - 1) * costs.bare_step);
    tighten(&ration->weight, less(costs.room, (uint64_t)desc->open_orbits * head) / costs.waypoint,
            cut);
}

static Costs host_costs(const RationDesc *desc, TableSpec spec, uint64_t room)
{
    return (Costs){room, table_bytes_per_step(desc->map, spec, desc->blas).host,
                   table_bytes_per_waypoint(desc->map, spec).host,
                   reference_bytes_per_step(desc->map)};
}

Ration ration_now(const RationDesc *desc)
{
    MemoryRoom room = memory_room();
    Ration ration = {{MOST_RECORDS, CUT_BY_HOST}, {MOST_RECORDS, CUT_BY_HOST}};
    if (desc->bounded) {
        /* The same for a probe as for its picture, whatever the look or the memory now free. */
        TableSpec fullest = desc->table;
        fullest.detail.wanted = true;
        uint64_t bytes = less(room.assured, PROGRAM_BYTES);
        bytes = bytes < MOST_BOUNDED_BYTES ? bytes : MOST_BOUNDED_BYTES;
        fit(&ration, desc, host_costs(desc, fullest, bytes), CUT_BY_BOUND);
    }
    fit(&ration, desc,
        host_costs(desc, desc->table, less(room.available, SPARE_BYTES) + desc->held), CUT_BY_HOST);
    Costs on_device = {less(desc->device_room, SPARE_BYTES),
                       table_bytes_per_step(desc->map, desc->table, desc->blas).device,
                       table_bytes_per_waypoint(desc->map, desc->table).device, 0};
    if (desc->device_room)
        fit(&ration, desc, on_device, CUT_BY_DEVICE);
    return ration;
}

bool ration_refuse(Cut cut, uint64_t length, Error *err)
{
    bool on_device = cut == CUT_BY_DEVICE;
    /* Rounded down, so that it still fits when a little less is free. */
    uint64_t advised = (length - length / 16) / 1000 * 1000;
    /* But an orbit that is too short to be compressed may take more. */
    uint64_t least_long = long_orbit_steps(HEAD_LENGTH);
    if (length >= least_long && advised < least_long)
        advised = least_long - 1;
    return error_set(
        err, on_device ? ERROR_DEVICE : ERROR_FAILED,
        "this view needs a reference orbit of more than %" PRIu64 " steps, and %s holds no "
        "more; give --iterations=%" PRIu64 "%s",
        length, on_device ? "the GPU's free memory" : "the memory that this process may use",
        advised, on_device ? " or --backend=cpu" : "");
}
