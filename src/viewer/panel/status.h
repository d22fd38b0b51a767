/* What the window says about its state: the title, the status line, progress and messages. */
#pragma once

#include "viewer/viewer.h"

/* The caller frees these. */
char *status_zoom_text(const Scene *scene);
char *status_title(const Viewer *viewer);

void status_draw_line(Viewer *viewer);
/* The progress of background work, and the messages. */
void status_draw_news(Viewer *viewer);
