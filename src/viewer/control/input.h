/* Shares the window's events between the panel and the view, and turns the view's into actions. */
#pragma once

#include "viewer/control/controls.h"
#include "viewer/screen/window.h"
#include "viewer/ui/layout.h"

#define INPUT_BUTTONS 3

/* Starts zeroed, apart from `ui`. */
typedef struct {
    Ui *ui;      /* gets the events that are the panel's */
    double x, y; /* of the pointer, in pixels from the top left */
    bool inside; /* the window */
    bool shift[2];

    unsigned buttons_down;  /* a bit for each */
    unsigned panel_buttons; /* those that went down on the panel */
    const Control *button_controls[INPUT_BUTTONS];
    const Control *held_key;

    int flights;     /* how many controls that fly are held */
    ActionKind drag; /* what a move of the pointer gives */
    double dragged;  /* pixels since the button went down */

    bool boxing;      /* a box is being dragged out, */
    Offset box_start; /* from this corner to the pointer */
    Event click;      /* the end of a click that a second may follow; zeroed if there is none */
} Input;

/* Takes a frame's share of the events, and returns whether there were any. */
bool input_gather(Input *input, Window *window, const Layout *layout, Actions *actions);

Aim input_aim(const Input *input, const Layout *layout);
/* The pointer as the panel should see it. */
UiFrame input_for_panel(const Input *input, const Layout *layout);
