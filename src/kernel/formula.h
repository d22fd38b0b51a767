/* Every formula is z <- fold(z^power) + c, where the fold treats each part of z^power alone. */
#pragma once

typedef enum { FOLD_KEEP, FOLD_NEGATE, FOLD_ABS } Fold;

typedef struct {
    int power;
    Fold re, im;
} Map;
