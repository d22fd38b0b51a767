/* Everything that is drawn over the picture. */
#pragma once

#include "viewer/geometry.h"
#include "viewer/panel/fields.h"
#include "viewer/viewer.h"

typedef enum { PAGE_VIEW, PAGE_COLOUR, PAGE_PLACES, PAGE_EXPORT, PAGE_COUNT } Page;

typedef struct {
    Scene shape; /* only its size and samples count */
    double crop; /* the share of the largest frame of that shape that fits the window */
    int format;
    char *name;
} ExportForm;

typedef struct {
    Ui *ui;
    bool hidden, help_shown, orbit_shown;
    Page page;
    double page_heights[PAGE_COUNT], help_height; /* of their contents, when last drawn */
    Draft draft;
    int stop;    /* the one chosen in the gradient editor */
    double grip; /* where on the gradient the pointer last held it */
    char *bookmark_name;
    ExportForm export;
} Panel;

void panel_create(Panel *panel, struct GLFWwindow *window);
/* Accepts a zeroed Panel. */
void panel_destroy(Panel *panel);

void panel_draw(Viewer *viewer);
/* Shows the panel, at that page. */
void panel_turn_to(Viewer *viewer, Page page);

/* Pixels for each unit of the interface. */
double panel_scale(const Viewer *viewer);
/* The whole window, and the part of it beside the panel, in those units. */
Box panel_screen(const Viewer *viewer);
Box panel_free_room(const Viewer *viewer);
/* Where a screen offset lies in a box that shows a view. */
Spot panel_place(Box box, Offset offset);

/* Its parts, each in a file of its own. */
void page_view(Viewer *viewer);
void page_colour(Viewer *viewer);
void page_places(Viewer *viewer);
void page_export(Viewer *viewer);
void overlay_crop_guide(Viewer *viewer);
void overlay_orbit(Viewer *viewer);
void overlay_inset(Viewer *viewer);
void dialog_help(Viewer *viewer);
void dialog_chooser(Viewer *viewer);
