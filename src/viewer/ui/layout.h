/* Which parts of the interface show, and where. Lengths are in units of the interface. */
#pragma once

#include "viewer/common/geometry.h"
#include "viewer/ui/ui.h"

typedef enum { PAGE_VIEW, PAGE_FORMULA, PAGE_COLOUR, PAGE_PLACES, PAGE_EXPORT, PAGE_COUNT } Page;

/* What the user has asked to see. */
typedef struct {
    bool panel, inset, orbit, help;
    bool hint; /* on how to move, for a newcomer */
    Page page;
} Arrangement;

typedef struct {
    Arrangement wanted;
    int width, height; /* of the window, in pixels */
    double scale;      /* pixels for each unit */
    Box screen;
    Box free_room; /* beside the panel */
    Box inset;
    bool inset_shown; /* it is wanted, the panel shows, and there is room */
} Layout;

Layout layout_make(Arrangement wanted, int width, int height, double desktop_scale);
bool layout_shows_page(const Layout *layout, Page page);
/* Where a screen offset lies in a box that shows a view. */
Spot layout_place(Box box, Offset offset);
