/* Plans a video's key frames. Key k has its full weight at progress k / intervals, and fades
 * linearly to nothing at its neighbours'. It covers the whole of every frame that it appears in, so
 * no edge of it is ever seen. */
#pragma once

#include "export/timeline.h"

/* How many intervals there are between keys: at least one for each doubling. 0 if keys cannot serve
 * or would cost more than drawing each frame. */
int keys_intervals(const Timeline *timeline);

/* The scene to draw for a key from 0 to `intervals`. The caller releases it. */
Scene keys_scene(const Timeline *timeline, int intervals, int key);
