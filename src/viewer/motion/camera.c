#include "viewer/motion/camera.h"

/* Every motion approaches its goal exponentially, with these time constants in seconds. */
#define FLIGHT_EASE 0.18 /* gives flight some weight */
#define STEP_EASE 0.07   /* shows which way a step went, without seeming to lag */
#define DRAG_MEMORY 0.04 /* a few frames, so that a pause before letting go stops it */
#define STILL_DRAG (0.1 * SLOWEST_COAST) /* a held pointer this slow lets the view rest */
#define LEAST_DOUBLINGS 1e-9             /* less is rounding, and would only restart the picture */
#define TURN_STEPS 1000                  /* in a degree: smooth, and short to write in a scene */

#define SLOWEST_FLIGHT 0.03   /* doublings a second; slower looks still, so the view may rest */
#define LAST_STEP 1e-3        /* half-heights or doublings; about half a pixel */
#define COAST_SECONDS 0.1     /* a drag goes on as far as it would have in this time */
#define SLOWEST_COAST 0.5     /* half-heights a second; a slower drag is placing, not throwing */
#define FASTEST_COAST 6.0     /* so that a flick does not lose the place */
#define LEAST_FIT 0.1         /* doublings, for a box as large as the picture */
#define WIDEST_LOG2_ZOOM (-4) /* the set is then still easy to see */

void camera_zoom(Camera *camera, Offset about, double doublings)
{
    camera->zoom_aim = about;
    camera->zoom_left += doublings;
}

void camera_pan(Camera *camera, Offset by)
{
    camera->pan_left = offset_add(camera->pan_left, by);
}

void camera_close_in(Camera *camera, Offset point, double doublings)
{
    /* Together, the pan and the zoom are a zoom about the one point that they leave in place. */
    camera->zoom_aim = offset_scale(point, 1 / (1 - exp2(-doublings)));
    camera->zoom_left = doublings;
    camera->pan_left = (Offset){0, 0};
}

void camera_fit(Camera *camera, Offset corner, Offset opposite, double aspect)
{
    Offset size = offset_subtract(opposite, corner);
    double share = fmax(fabs(size.x) / aspect, fabs(size.y)) / 2;
    camera_close_in(camera, offset_mix(corner, opposite, 0.5), fmax(LEAST_FIT, -log2(share)));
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
    scene->rotate = round(turned * TURN_STEPS) / TURN_STEPS;
}

bool camera_moving(const Camera *camera)
{
    return camera->throttle != 0 || camera->speed != 0 || camera->zoom_left != 0 ||
           offset_length(camera->pan_left) > 0 || offset_length(camera->velocity) > 0;
}

static void zoom_within_limits(Scene *scene, Offset about, double doublings)
{
    if (doublings < 0)
        doublings = fmax(doublings, fmin(0, WIDEST_LOG2_ZOOM - view_log2_zoom(scene)));
    if (fabs(doublings) > LEAST_DOUBLINGS)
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
    if (offset_length(camera->velocity) < STILL_DRAG)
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
