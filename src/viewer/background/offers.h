/* Finds the starts that the Formula page offers, in the background. */
#pragma once

#include "base/future.h"
#include "deep/starts.h"

/* Starts zeroed. */
typedef struct {
    Starts starts; /* of the last formula that was studied */

    /* Private. */
    Future future;
    Scene scene;
    Starts found;
} Offers;

/* Call it in each frame that shows them. A search runs to its end before the next begins. */
void offers_want(Offers *offers, const Scene *scene);
/* True when there are new ones. */
bool offers_collect(Offers *offers);
void offers_release(Offers *offers);
