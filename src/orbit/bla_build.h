/* Builds a BlaTable: rounds orbits and their BLAs, once, into a device's memory. */
#pragma once

#include "base/pool.h"
#include "kernel/job.h"
#include "orbit/bla_chunk.h"
#include "orbit/bla_node.h"

typedef struct {
    Map map;
    TableSpec spec;
    /* The orbit of 0 comes first. Pixels start on the last. */
    const Orbit *orbits;
    int orbit_count;
    /* One for each orbit, which is then only its head, unless this has no leaves. */
    const BlaSource *tails;
    PlanePoint c;
    Pool *pool; /* the table is the same however many threads it has */
    const TableStore *store;
} BlaBuildDesc;

bool bla_build(BlaTable *table, const BlaBuildDesc *desc, const Monitor *monitor, Error *err);

/* About how much memory a step of an orbit takes. */
typedef struct {
    size_t host;   /* from its computing to its table */
    size_t device; /* in the table alone */
} StepBytes;

/* The same for a waypoint of a tail. */
StepBytes table_bytes_per_waypoint(Map map, TableSpec spec);
/* `blas_a_step` is from blas_per_step. */
StepBytes table_bytes_per_step(Map map, TableSpec spec, double blas_a_step);
