#include "viewer/motion/camera.h"

/* Every motion approaches its goal exponentially, with these time constants in seconds. */
#define FLIGHT_EASE 0.18
#define STEP_EASE 0.07
#define DRAG_MEMORY 0.04

#define SLOWEST_FLIGHT 0.03 /* doublings a second */
#define LAST_STEP 1e-3      /* half-heights or doublings; about half a pixel */
#define COAST_SECONDS 0.1   /* a drag goes on as far as it would have in this time */
#define SLOWEST_COAST 0.5   /* half-heights a second */
#define FASTEST_COAST 6.0
#define WIDEST_LOG2_ZOOM (-4)

void camera_zoom(Camera *camera, Offset about, double doublings)
{
    camera->zoom_aim = about;
    camera->zoom_left += doublings;
}

void camera_pan(Camera *camera, Offset by)
{
    camera->pan_left = offset_add(camera->pan_left, by);
}

void camera_hold(Camera *camera)
{
    camera->held = true;
    camera->pan_left = camera->dragged = camera->velocity = (Offset){0, 0};
}

void camera_drag(Camera *camera, Scene *scene, Offset from, Offset to)
{
    Offset by = offset_subtract(from, to);
    camera->dragged = offset_add(camera->dragged, by);
    view_pan(scene, by);
}

void camera_let_go(Camera *camera)
{
    double speed = offset_length(camera->velocity);
    if (camera->held && speed > SLOWEST_COAST)
        camera_pan(camera,
                   offset_scale(camera->velocity, COAST_SECONDS * fmin(1, FASTEST_COAST / speed)));
    camera->held = false;
    camera->velocity = camera->dragged = (Offset){0, 0};
}

void camera_turn(Scene *scene, Offset from, Offset to)
{
    double degrees =
        atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y) * 180 / M_PI;
    double turned = remainder(scene->rotate + (scene->mirror ? degrees : -degrees), 360);
    scene->rotate = round(turned * 1000) / 1000;
}

bool camera_moving(const Camera *camera)
{
    return camera->throttle != 0 || camera->speed != 0 || camera->zoom_left != 0 ||
           offset_length(camera->pan_left) > 0 || offset_length(camera->velocity) > 0;
}

/* Flying away stops while the set is still easy to see. */
static void zoom_within_limits(Scene *scene, Offset about, double doublings)
{
    if (doublings < 0)
        doublings = fmax(doublings, fmin(0, WIDEST_LOG2_ZOOM - view_log2_zoom(scene)));
    if (fabs(doublings) > 1e-9)
        view_zoom_about(scene, about, doublings);
}

/* Plays out `share` of the steps that are under way, or all that is left if that is little. */
static void take_steps(Camera *camera, Scene *scene, double share)
{
    double doublings = camera->zoom_left * (fabs(camera->zoom_left) < LAST_STEP ? 1 : share);
    camera->zoom_left -= doublings;
    zoom_within_limits(scene, camera->zoom_aim, doublings);

    double distance = offset_length(camera->pan_left);
    Offset by = offset_scale(camera->pan_left, distance < LAST_STEP ? 1 : share);
    camera->pan_left = offset_subtract(camera->pan_left, by);
    if (offset_length(by) > 0)
        view_pan(scene, by);
}

static void fly(Camera *camera, Scene *scene, double seconds)
{
    double excess = camera->speed - camera->throttle;
    double kept = exp(-seconds / FLIGHT_EASE);
    double doublings = camera->throttle * seconds + excess * FLIGHT_EASE * (1 - kept);
    camera->speed = camera->throttle + excess * kept;
    if (camera->throttle == 0 && fabs(camera->speed) < SLOWEST_FLIGHT) {
        doublings += camera->speed * FLIGHT_EASE;
        camera->speed = 0;
    }
    zoom_within_limits(scene, camera->aim, doublings);
}

static void measure_drag(Camera *camera, double seconds)
{
    Offset latest = offset_scale(camera->dragged, 1 / seconds);
    camera->velocity = offset_mix(latest, camera->velocity, exp(-seconds / DRAG_MEMORY));
    if (offset_length(camera->velocity) < 0.1 * SLOWEST_COAST)
        camera->velocity = (Offset){0, 0};
    camera->dragged = (Offset){0, 0};
}

void camera_advance(Camera *camera, Scene *scene, double seconds)
{
    if (seconds <= 0)
        return;
    fly(camera, scene, seconds);
    take_steps(camera, scene, 1 - exp(-seconds / STEP_EASE));
    if (camera->held)
        measure_drag(camera, seconds);
}

void camera_settle(Camera *camera, Scene *scene)
{
    take_steps(camera, scene, 1);
    *camera = (Camera){.aim = camera->aim, .held = camera->held};
}
