/* The frame of the inset, the box to zoom into, and the orbit of the point under the pointer. */
#pragma once

#include "viewer/panel/model.h"

void overlay_inset(const PanelContext *context);
void overlay_box(const PanelContext *context);
void overlay_orbit(const PanelContext *context);
