/* How much the reference orbits of a view may take, together. */
#pragma once

#include "orbit/bla_build.h"

/* So many are always allowed. They take some 30 MB, which is not worth the asking. */
#define RATION_LEAST_STEPS (1U << 18)
/* Under the automatic limit: some seconds' worth, which is the most to take without being asked. */
#define MOST_BOUNDED_STEPS (1U << 28)

typedef enum {
    CUT_NONE,
    CUT_BY_BOUND, /* under the automatic limit: samples that outrun the orbit are undecided */
    /* Under a fixed limit the view is refused, if a sample outruns the orbit. */
    CUT_BY_HOST,
    CUT_BY_DEVICE,
} Cut;

typedef struct {
    uint64_t most;
    Cut cut; /* what allows no more */
} Allowance;

/* Either of these. */
typedef struct {
    Allowance steps;  /* of orbits that are kept in full */
    Allowance weight; /* of the tails of long ones; 0 if there is no room for their heads */
} Ration;

typedef struct {
    Map map;
    TableSpec table;
    double blas; /* for each step */
    bool bounded;
    size_t held;        /* the bytes that the orbits have already */
    size_t device_room; /* 0 if the table stays on the host */
    uint32_t head_length;
    int open_orbits; /* that may turn out to be long */
} RationDesc;

Ration ration_now(const RationDesc *desc);

/* Says that a sample has outrun an orbit of `length` steps, which was cut short. Returns false. */
bool ration_refuse(Cut cut, uint64_t length, Error *err);
