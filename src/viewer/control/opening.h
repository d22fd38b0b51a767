/* Opens what the user drops, pastes or picks: locations and palettes, as files or as text. */
#pragma once

#include "formats/notes.h"
#include "viewer/viewer.h"

/* A list to pick from: the entries of a file or a text, or the contents of a folder. */
typedef struct {
    char *title; /* NULL while there is no list */
    Notes list;
    char *path, *text; /* whichever the list is of */
    bool folder;
    bool palettes; /* it leads to a palette rather than a scene */
} Chooser;

void chooser_close(Chooser *chooser);
void chooser_pick(Viewer *viewer, int index);

void opening_file(Viewer *viewer, const char *path);
/* The text may also be the path of a file. */
void opening_text(Viewer *viewer, const char *text);
/* Lists the current folder. */
void opening_browse(Viewer *viewer, bool palettes);
