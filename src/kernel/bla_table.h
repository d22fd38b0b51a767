/* Reference orbits and their bilinear approximations (BLAs), as the pixel loops read them. See
 * docs/deep-zoom.md. A table is one block of device memory, with an array for each kind of record.
 */
#pragma once

#include "kernel/two_float.h"

/* A floatexp is a mantissa and a base-2 exponent. The exponent is itself a float, which holds
 * every whole number down to this one; anything smaller is zero. */
#define FLOATEXP_ZERO_EXPONENT (-8000000)
/* Offsets above 2 to this power are iterated as plain floats, in which their squares still fit. */
#define PLAIN_LEAST_EXPONENT (-56)
/* A BLA shorter than this costs more than the plain steps that it replaces. */
#define BLA_WORTHWHILE_LENGTH 12

/* A pixel is rebased when |Z + d|^2 falls below |Z|^2 times this, so that no more than 4 bits
 * cancel in the power of Z + d. */
static inline double rebase_ratio(int power)
{
    return exp2(-8.0 / power);
}

/* Defines Name32, of four floats, Name48, of four two-floats, and Name64, of four doubles. Their
 * alignment lets a GPU read them 16 bytes at a time. */
#define RECORD_AT_EACH_WIDTH(Name, ...)                                                            \
    typedef struct __attribute__((aligned(16))) {                                                  \
        float __VA_ARGS__;                                                                         \
    } Name##32;                                                                                    \
    typedef struct __attribute__((aligned(32))) {                                                  \
        TwoFloat __VA_ARGS__;                                                                      \
    } Name##48;                                                                                    \
    typedef struct __attribute__((aligned(32))) {                                                  \
        double __VA_ARGS__;                                                                        \
    } Name##64

/* For plain steps: Z, the |z|^2 below which to rebase, and the size of the next d below which to
 * take the step in floatexp instead. */
RECORD_AT_EACH_WIDTH(PlainPoint, x, y, rebase_norm, floatexp_below);

/* For floatexp steps: Z, and how many BLAs begin at it. */
RECORD_AT_EACH_WIDTH(FloatexpPoint, x, y, exponent, bla_count);
/* In place of that count: the orbit's last point, or the last computed so far. */
#define ORBIT_END (-1)
#define ORBIT_FRONTIER (-2)

/* Z^2, whose parts may differ in size by any factor. */
RECORD_AT_EACH_WIDTH(OrbitSquare, x, y, x_exponent, y_exponent);

/* For offsets whose size is in this range, the next SAFE_STEPS plain steps need no test: they stay
 * well below |Z|, and above any size at which a BLA could begin. */
#define SAFE_STEPS 8
typedef struct __attribute__((aligned(8))) {
    float least, most;
} SafeRange;

/* The orbit's own running averages; see Detail. */
typedef struct __attribute__((aligned(8))) {
    float stripe, trap;
} OrbitAverages;
/* They have forgotten, to a float's precision, all but so many steps. */
#define AVERAGE_STEPS 128U

/* A point that the compressed tail of a long orbit keeps. It has the other records of a point too,
 * but for those of plain steps. Its averages are from before it is visited, and the length of a BLA
 * that begins at it counts waypoints. */
typedef struct __attribute__((aligned(16))) {
    int64_t step;
    float x_rest, y_rest; /* what the FloatexpPoint's mantissas leave out, if they are floats */
} TailWaypoint;

/* A BLA takes one exact step, q = f(Z + d) - f(Z), and then all its others at once: A q + B dc. */
typedef struct __attribute__((aligned(16))) {
    float a_exponent, b_exponent;
    float closest; /* log2 of the least |Z| that it passes over */
    uint32_t length;
} Bla;

/* It is valid if the exponents of q and of dc are below these. */
typedef struct __attribute__((aligned(8))) {
    float q, dc;
} BlaRadius;

/* The mantissas of one column of A, and of the same column of B. */
RECORD_AT_EACH_WIDTH(BlaColumn, a_x, a_y, b_x, b_y);

/* Where each array begins, in bytes from the start of the table. */
typedef struct {
    /* A record for each point. The orbit of 0 begins at index 0; a Julia set's second orbit, of the
     * view's centre, follows it. The waypoints of their tails come after both. Where an orbit's
     * head has its frontier, `first_blas` gives its first waypoint, or 0 if it has no tail. */
    size_t points;          /* PlainPoint */
    size_t floatexp_points; /* FloatexpPoint */
    size_t squares;         /* OrbitSquare, if the formula folds */
    size_t safe_ranges;     /* SafeRange */
    size_t first_blas;      /* uint32_t; the BLAs of one point are together, shortest first */
    size_t averages;        /* OrbitAverages, if Details are wanted */
    size_t waypoints;       /* TailWaypoint, from the first of those on */

    /* A record for each BLA. BLA 0 is the single step, A = B = 1. */
    size_t radii;          /* BlaRadius */
    size_t blas;           /* Bla */
    size_t first_columns;  /* BlaColumn: all that a conformal map needs */
    size_t second_columns; /* BlaColumn, if the formula folds */

    size_t size; /* of the whole */
} BlaLayout;

typedef struct {
    const unsigned char *memory;
    BlaLayout layout;
    uint32_t start;    /* the point at which pixels begin */
    uint32_t zero_end; /* the last point of the orbit of 0, or of its head */
    bool zero_ended;   /* that is no frontier */
    bool final;        /* no longer table will come, so a sample at a frontier is undecided */
    uint32_t tail;     /* the index of the first waypoint; 0 if no orbit is compressed */
    double c_x, c_y;   /* the reference's c, rounded */
} BlaTable;
