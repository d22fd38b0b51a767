/* The page of palettes, the gradient editor, and the colour settings. */
#pragma once

#include "viewer/panel/shelf_menu.h"

/* Starts zeroed. */
typedef struct {
    int stop;    /* the chosen one */
    double grip; /* where on the gradient the pointer last held it */
} GradientEditor;

void page_colour(const PanelContext *context, GradientEditor *editor, ShelfForm *form);
