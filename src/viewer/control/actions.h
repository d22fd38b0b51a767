/* What the controls do; controls.c describes each. The panel's buttons call them too. */
#pragma once

#include "viewer/viewer.h"

void action_fly(Viewer *viewer);
void action_stop_flying(Viewer *viewer);
void action_wheel(Viewer *viewer);
void action_grab(Viewer *viewer);
void action_let_go(Viewer *viewer);
void action_turn(Viewer *viewer);
void action_left(Viewer *viewer);
void action_right(Viewer *viewer);
void action_up(Viewer *viewer);
void action_down(Viewer *viewer);
void action_zoom_in(Viewer *viewer);
void action_zoom_out(Viewer *viewer);
void action_reset(Viewer *viewer);
void action_undo(Viewer *viewer);
void action_redo(Viewer *viewer);
void action_cross(Viewer *viewer);
void action_find(Viewer *viewer);
void action_find_half(Viewer *viewer);
void action_find_three_quarters(Viewer *viewer);
void action_autopilot(Viewer *viewer);
void action_unskew(Viewer *viewer);
void action_next_formula(Viewer *viewer);
void action_inset(Viewer *viewer);
void action_orbit(Viewer *viewer);
void action_next_palette(Viewer *viewer);
void action_previous_palette(Viewer *viewer);
void action_cycle(Viewer *viewer);
void action_save(Viewer *viewer);
void action_export_page(Viewer *viewer);
void action_bookmark(Viewer *viewer);
void action_places_page(Viewer *viewer);
void action_copy(Viewer *viewer);
void action_paste(Viewer *viewer);
void action_open(Viewer *viewer);
void action_panel(Viewer *viewer);
void action_help(Viewer *viewer);
void action_full_screen(Viewer *viewer);
void action_escape(Viewer *viewer);
void action_quit(Viewer *viewer);

/* Switches to that formula's home view, at a power that it has. */
void action_choose_formula(Viewer *viewer, int formula);
/* An empty name takes the date and time. */
void action_bookmark_as(Viewer *viewer, const char *name);
