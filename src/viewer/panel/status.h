/* What the window says about its state: the title, the status line, progress and messages. */
#pragma once

#include "viewer/panel/model.h"

/* The caller frees these. */
char *status_zoom_text(const Scene *scene);
char *status_title(const PanelModel *model);

void status_draw_line(const PanelContext *context);
/* The progress of background work, the messages, and the hint on how to move. */
void status_draw_news(const PanelContext *context);
