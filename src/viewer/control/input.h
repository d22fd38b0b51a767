/* Shares the window's events between the panel and the view. */
#pragma once

#include "viewer/geometry.h"
#include "viewer/viewer.h"

#define INPUT_BUTTONS 3

typedef struct Control Control;

/* Starts zeroed. */
typedef struct {
    double x, y; /* of the pointer, in pixels from the top left */
    bool inside; /* the window */
    bool shift[2];
    bool repeated; /* the key being handled is only held down */
    double scroll; /* of the wheel event being handled */

    unsigned buttons_down;  /* a bit for each */
    unsigned panel_buttons; /* those that went down on the panel */
    const Control *button_controls[INPUT_BUTTONS];
    const Control *held_key;

    int flights; /* how many controls that fly are held */
    enum { DRAG_NONE, DRAG_PAN, DRAG_TURN } drag;
    double dragged; /* pixels since the button went down */
} Input;

void input_handle(Viewer *viewer);

/* Whether the pointer is on the picture rather than on the panel or outside the window. */
bool input_over_view(const Viewer *viewer);
/* The point that a control acts on: under the pointer, or else the centre. */
Offset input_aim(const Viewer *viewer);
