/* Ways to find things, by following orbits in long arithmetic. Each call blocks, may run on any
 * thread, and reports to its monitor, which may be NULL, every few milliseconds. */
#pragma once

#include "orbit/crew.h"
#include "orbit/nucleus.h"
#include "scene/view.h"

typedef struct {
    Offset near;   /* where to look, on the screen */
    double radius; /* how far from there, in half-heights; 0 searches the whole picture instead */
    /* How much of the way down to go, counted in doublings of the zoom. 0 or 1 frames the minibrot.
     * At 0.5 the pattern around it has doubled, and at 0.75 it has doubled again. Higher powers
     * repeat a pattern further down, and these values stop there too. */
    double depth;
    Crew *crew; /* may be NULL */
} FindDesc;

typedef struct {
    /* Centred on the nucleus, with 15 digits more than the minibrot's own zoom needs. A fixed
     * iteration limit is raised to suit the period, and the skew of a folded formula is undone. */
    Scene scene;
    uint64_t period;
    int power;          /* of the set of which it is a copy */
    bool bulb;          /* it grows on a larger component, and so is not a true minibrot */
    bool proved_lowest; /* false where the search had to estimate, as deep in a neck */
} Minibrot;

/* The minibrot or bulb of lowest period whose nucleus is near the offset. Fails with ERROR_FAILED
 * if it finds none, as in a Julia set. On success the caller releases `found->scene`. */
bool finder_minibrot(const Scene *scene, const FindDesc *desc, const Monitor *monitor,
                     Minibrot *found, Error *err);

/* Zooms out of a scene that frames a minibrot, to `depth` of the way down to it from `from`. */
void finder_stop_short(Scene *framed, const Scene *from, int power, double depth);

/* Sets the scene's stretch and stretch angle so that the patterns near its centre look round. A
 * formula without folds needs none, and gets a stretch of 1. On failure the scene is unchanged. */
bool finder_unskew(Scene *scene, const Monitor *monitor, Error *err);

/* The last parts of finding and unskewing. Of the map, only its power and whether it folds matter.
 */
Scene finder_frame(const Scene *from, const Nucleus *nucleus, Map map, double depth);
void finder_undo_skew(Scene *scene, const Jacobian *jacobian);

typedef struct {
    double re, im; /* in the plane */
    Offset offset; /* on the screen; huge or infinite far outside a deep view */
} OrbitPoint;

/* The start of the orbit of the point at `at`: first that point itself, and last the one that
 * escapes, unless `capacity` runs out. Returns how many there are, which is fewer if the monitor
 * stops it. A point costs some microseconds, and more past a zoom of 1e1000. */
int finder_orbit(const Scene *scene, Offset at, const Monitor *monitor, OrbitPoint *points,
                 int capacity);
