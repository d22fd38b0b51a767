/* The minibrot that the finder offers: a mark where it lies, and a card with the depths to go to.
 */
#pragma once

#include "viewer/panel/model.h"

void target_draw(const PanelContext *context);
