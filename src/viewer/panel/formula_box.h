/* The formula's text, as a box for each step of a hybrid. Whatever is typed counts at once if it is
 * right, and otherwise stays here with the reason, while the scene keeps the last right text. */
#pragma once

#include "formula/hybrid.h"
#include "scene/scene.h"
#include "viewer/ui/ui.h"

/* Starts zeroed. */
typedef struct {
    Hybrid hybrid;
    char *source; /* the scene's text when the boxes last agreed with it */
    char *problem;
    int problem_step, problem_offset; /* the step is -1 if the problem has no one place */
    bool wants_keys;                  /* set it to put the cursor in the first box */
} FormulaBox;

/* Forgets what was typed. */
void formula_box_clear(FormulaBox *box);
/* Returns whether the user changed the scene. */
bool formula_box_draw(Ui *ui, FormulaBox *box, Scene *scene);
