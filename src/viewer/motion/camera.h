/* Turns the user's wishes into smooth motion of a scene. It has no window and no clock: time comes
 * in as an argument, and the path is the same however that time is divided into frames. */
#pragma once

#include "viewer/common/geometry.h"

#define CAMERA_FLIGHT_SPEED 3.0 /* doublings a second: fast, but can still be steered */

/* Starts zeroed, at rest. */
typedef struct {
    Offset aim;      /* the point that flight holds still */
    double throttle; /* the speed wanted, in doublings a second; negative flies away */
    double speed;

    Offset zoom_aim;
    double zoom_left; /* doublings still to come from steps */
    Offset pan_left;  /* how far the centre has still to move, from steps and from inertia */

    bool held;
    Offset dragged;  /* since the last advance */
    Offset velocity; /* of the drag, in half-heights a second */
} Camera;

/* These two start a short animation, and add up. */
void camera_zoom(Camera *camera, Offset about, double doublings);
void camera_pan(Camera *camera, Offset by);
/* Brings `point` to the centre while it zooms in, in place of any steps under way. */
void camera_close_in(Camera *camera, Offset point, double doublings);
/* The same, so that the box with these corners just fits a picture `aspect` times as wide as high.
 */
void camera_fit(Camera *camera, Offset corner, Offset opposite, double aspect);

/* While held, the picture follows the pointer exactly. Let go, it coasts a little. */
void camera_hold(Camera *camera);
void camera_drag(Camera *camera, Scene *scene, Offset from, Offset to);
void camera_let_go(Camera *camera);
/* Turns the picture about its centre, by the angle through which the pointer went round it. */
void camera_turn(Scene *scene, Offset from, Offset to);

bool camera_moving(const Camera *camera);
void camera_advance(Camera *camera, Scene *scene, double seconds);
/* Ends all motion: steps under way are completed at once, and flight stops where it is. */
void camera_settle(Camera *camera, Scene *scene);
