/* Flies the camera towards detail, which it finds in the counts of a picture. */
#pragma once

#include "kernel/field.h"
#include "viewer/motion/camera.h"

typedef struct {
    const Count *counts; /* top row first */
    int width, height;
    double step; /* between them, in half-heights */
} CountGrid;

/* Starts zeroed. */
typedef struct {
    Offset goal, aim; /* on the screen; the aim follows the goal smoothly */
    bool lost;        /* there is no detail in sight, so it backs away */
} Autopilot;

/* Picks the most promising detail, preferring what is near the goal already. The maps take screen
 * offsets to the grid's and back. */
void autopilot_look(Autopilot *pilot, const CountGrid *grid, Affine to_grid, Affine to_screen);

/* Call it before each camera_advance. It slows down while the screen is blurred. */
void autopilot_steer(Autopilot *pilot, Camera *camera, Scene *scene, double blur, double seconds);
