/* The menu of saved looks, or of saved palettes: it applies, saves, renames and deletes them. */
#pragma once

#include "viewer/panel/model.h"

/* What is half done in the open menu. Starts zeroed, and any of these may be NULL. */
typedef struct {
    char *name; /* to save under */
    char *deleting, *renaming, *new_name;
    bool wants_keys; /* for the field of the new name, or else the other */
} ShelfForm;

void shelf_form_clear(ShelfForm *form);

/* A button, and the menu under it. Choosing from it changes the look of `scene`. */
void shelf_menu(const PanelContext *context, ShelfForm *form, SavedKind kind, double width,
                Scene *scene);
