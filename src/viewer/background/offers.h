/* Finds the starts that the Formula page offers, in the background, and takes one of them for a
 * formula that is blank from 0. */
#pragma once

#include "base/future.h"
#include "deep/remedy.h"

/* Starts zeroed. */
typedef struct {
    Starts starts; /* of the last formula that was studied */
    bool awaited;  /* the edited formula needs a remedy */

    /* Private. */
    Future future;
    Scene scene; /* that is or was last studied */
    Starts found;
    Remedy remedy; /* the search's own, while it runs */
    Scene edited;
    Remedy taken; /* the settings of `edited` that are not the user's own */
} Offers;

/* Call it in each frame that shows or awaits them. A search ends before the next begins. */
void offers_want(Offers *offers, const Scene *scene);
/* True when there are new ones. */
bool offers_collect(Offers *offers);
/* The user has changed `before` into `edited`. A remedy that it no longer needs is taken out. */
void offers_note_edit(Offers *offers, const Scene *before, Scene *edited);
/* Gives the scene the remedy that it awaits, if that is ready, and returns whether it was. */
bool offers_mend(Offers *offers, Scene *scene);
void offers_release(Offers *offers);
