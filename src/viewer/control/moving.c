/* The actions that move the view or lead somewhere new. */
#include "viewer/control/actions.h"

#include "scene/formulas.h"
#include "viewer/state.h"

#define WHEEL_DOUBLINGS 0.5
#define KEY_DOUBLINGS 0.5
#define KEY_DISTANCE 0.25 /* half-heights */
#define REPEAT_SHARE 0.25 /* of a key's step, for each repeat */
#define CLICK_PIXELS 4
#define SEARCH_RADIUS 0.1 /* half-heights */
/* A fixed limit above this was meant for a deep place, and would make the home view crawl. */
#define MOST_HOME_ITERATIONS 10000

void action_fly(Viewer *viewer)
{
    viewer->input.flights++;
}

void action_stop_flying(Viewer *viewer)
{
    viewer->input.flights--;
}

void action_wheel(Viewer *viewer)
{
    camera_zoom(&viewer->camera, input_aim(viewer), WHEEL_DOUBLINGS * viewer->input.scroll);
}

void action_grab(Viewer *viewer)
{
    viewer->input.drag = DRAG_PAN;
    viewer->input.dragged = 0;
    camera_hold(&viewer->camera);
}

void action_turn(Viewer *viewer)
{
    action_grab(viewer);
    viewer->input.drag = DRAG_TURN;
}

void action_let_go(Viewer *viewer)
{
    Inset *inset = &viewer->inset;
    if (viewer->input.drag == DRAG_PAN && viewer->input.dragged < CLICK_PIXELS && inset->shown &&
        !viewer->scene.julia_re)
        inset_pin(viewer, !inset->pinned);
    viewer->input.drag = DRAG_NONE;
    camera_let_go(&viewer->camera);
}

static double key_share(const Viewer *viewer)
{
    return viewer->input.repeated ? REPEAT_SHARE : 1;
}

static void nudge(Viewer *viewer, Offset direction)
{
    camera_pan(&viewer->camera, offset_scale(direction, KEY_DISTANCE * key_share(viewer)));
}

void action_left(Viewer *viewer)
{
    nudge(viewer, (Offset){-1, 0});
}

void action_right(Viewer *viewer)
{
    nudge(viewer, (Offset){1, 0});
}

void action_up(Viewer *viewer)
{
    nudge(viewer, (Offset){0, 1});
}

void action_down(Viewer *viewer)
{
    nudge(viewer, (Offset){0, -1});
}

void action_zoom_in(Viewer *viewer)
{
    camera_zoom(&viewer->camera, (Offset){0, 0}, KEY_DOUBLINGS * key_share(viewer));
}

void action_zoom_out(Viewer *viewer)
{
    camera_zoom(&viewer->camera, (Offset){0, 0}, -KEY_DOUBLINGS * key_share(viewer));
}

void action_choose_formula(Viewer *viewer, int formula)
{
    Scene home = scene_copy(&viewer->scene);
    home.formula = formula;
    if (home.power > formulas[formula].max_power)
        home.power = 2;
    view_go_home(&home);
    if (home.iterations > MOST_HOME_ITERATIONS) {
        home.iterations = 0;
        messages_add(&viewer->messages, MESSAGE_NEWS, "The iteration limit is automatic again");
    }
    viewer_go(viewer, &home);
    scene_release(&home);
}

void action_reset(Viewer *viewer)
{
    action_choose_formula(viewer, viewer->scene.formula);
}

void action_next_formula(Viewer *viewer)
{
    action_choose_formula(viewer, (viewer->scene.formula + 1) % formula_count);
    messages_add(&viewer->messages, MESSAGE_HINT, "Formula: %s",
                 formulas[viewer->scene.formula].name);
}

static void step_history(Viewer *viewer, int direction)
{
    viewer->cycling = false;
    search_release(&viewer->search);
    viewer_halt(viewer);
    if (!history_step(&viewer->history, direction, &viewer->scene))
        messages_add(&viewer->messages, MESSAGE_HINT, "Nothing to %s",
                     direction < 0 ? "undo" : "redo");
}

void action_undo(Viewer *viewer)
{
    step_history(viewer, -1);
}

void action_redo(Viewer *viewer)
{
    step_history(viewer, 1);
}

void action_cross(Viewer *viewer)
{
    inset_cross(viewer, input_aim(viewer));
}

static void find(Viewer *viewer, double depth)
{
    if (viewer->glide.active) {
        glide_advance(&viewer->glide, &viewer->scene, INFINITY);
        return;
    }
    if (viewer->scene.julia_re) {
        messages_add(&viewer->messages, MESSAGE_HINT,
                     "A Julia set has no minibrots; J leads to the parameter plane");
        return;
    }
    viewer_halt(viewer);
    FindDesc desc = {.near = input_aim(viewer),
                     .radius = input_over_view(viewer) ? SEARCH_RADIUS : 0,
                     .depth = depth};
    search_start(&viewer->search, SEARCH_MINIBROT, &viewer->scene, desc);
}

void action_find(Viewer *viewer)
{
    find(viewer, 1);
}

void action_find_half(Viewer *viewer)
{
    find(viewer, 0.5);
}

void action_find_three_quarters(Viewer *viewer)
{
    find(viewer, 0.75);
}

void action_unskew(Viewer *viewer)
{
    viewer_halt(viewer);
    search_start(&viewer->search, SEARCH_SKEW, &viewer->scene, (FindDesc){0});
}

void action_autopilot(Viewer *viewer)
{
    if (viewer->piloting) {
        viewer->piloting = false;
        return;
    }
    viewer_halt(viewer);
    viewer->piloting = true;
    viewer->next_look_ms = 0;
    viewer->autopilot = (Autopilot){.goal = input_aim(viewer), .aim = input_aim(viewer)};
}

void action_escape(Viewer *viewer)
{
    if (viewer->chooser.title) {
        chooser_close(&viewer->chooser);
    } else if (viewer->panel.help_shown) {
        viewer->panel.help_shown = false;
    } else {
        ui_blur(viewer->panel.ui);
        draft_clear(&viewer->panel.draft);
        errand_cancel(&viewer->search.errand);
        viewer_halt(viewer);
        viewer->inset.pinned = viewer->quit_after_exports = false;
    }
}
