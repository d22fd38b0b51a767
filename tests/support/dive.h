/* Random formulas and places, the same for each seed. */
#pragma once

#include "support/survey.h"

typedef struct {
    uint64_t state;
} Dice;

/* From 0 up to 1. */
double dice_share(Dice *dice);
int dice_below(Dice *dice, int count);
/* The pattern with each # made a complex number within 1 of 0, each @ a power from 2 to 5, and each
 * ? an expression. The caller frees it. */
char *dice_fill(Dice *dice, const char *pattern);

/* Zooms towards the boundary until the zoom is 2^doublings, and raises the limit to suit. It is
 * steered by the device's own pictures. Returns false where those have nothing to steer by. */
bool dive(Device *device, Dice *dice, Scene *scene, double doublings);
