/* Beside a parabolic point an orbit creeps: its steps shrink, and with them the gaps between its
 * neighbours. A sample that has parted from the reference keeps a large offset as it creeps, so
 * rounding that offset does more harm by the same factor. The orbit of 0 shows how large that
 * factor is at any depth, since its derivative by z falls as far and no further. See
 * docs/deep-zoom.md.
 *
 * Lengths and factors here are log2 of them. A radius reaches from the reference to a corner. */
#pragma once

#include "orbit/bla_node.h"

#define CREEP_LEVELS 64
#define CREEP_LEVEL_BITS 0.5
/* The most that floats allow in a Julia set, whose samples creep again and again. */
#define MOST_JULIA_CREEP_BITS 10

typedef struct {
    float bits; /* by which the derivative by z has fallen */
    /* The least derivative by its place that a sample has there, beside |z|. */
    float gain;
    /* The radius of the largest view whose samples all get this far with the reference. */
    float radius;
} CreepLevel;

/* All zeros if the orbit does not creep. */
typedef struct {
    CreepLevel levels[CREEP_LEVELS]; /* the deepest point of each, or zeros */
    /* In a smaller view the samples never part, or are all drawn to one cycle. */
    float least_radius;
} Creep;

/* The tail has no leaves unless the orbit is the head of a long one. `peak_gain` is the most that
 * its derivative by c comes to, or infinity if samples part from it in any view. */
Creep creep_of_parameter(Orbit orbit, const BlaSource *tail, Map map, double peak_gain);
Creep creep_of_julia_set(Orbit of_zero, const BlaSource *tail, Map map);

/* How far the samples of a view creep. All zeros if they do not. */
CreepLevel creep_in_view(const Creep *creep, double radius);
/* By how many bits the BLAs of a view have to be finer for that. */
int creep_finer_bits(const Creep *creep, double radius);
/* The same for orbits that creep by so many bits. */
int creep_bla_bits(double bits);
