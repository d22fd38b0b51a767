/* A formula as it was read: a graph with dead nodes, and states that may be needless. */
#pragma once

#include "base/error.h"
#include "formula/inputs.h"

#define SKETCH_MAX_STATES 1024

typedef struct {
    int state_count, phase_count;
    int start[SKETCH_MAX_STATES];
    int *next;         /* phase_count rows of state_count */
    int test;          /* or NO_NODE */
    int unset;         /* the value of a variable that is yet to be set, or NO_NODE */
    int c;             /* or NO_NODE */
    bool starts_unset; /* the start reads `unset`, if only to decide a constant comparison */
} Sketch;

/* By node, whether z or the test depends on it. The caller frees it. */
bool *sketch_needs(const Sketch *sketch, const Dag *dag);

/* Keeps what z and the test depend on. NULL if that is past a limit. */
const Formula *sketch_finish(const Sketch *sketch, const Inputs *inputs, Error *err);
