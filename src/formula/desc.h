/* All that a formula is compiled from. */
#pragma once

#include "formula/formula.h"

/* Two exact decimals. NULL is 0. */
typedef struct {
    const char *re, *im;
} NumberText;

/* What Fractint's variables tell a body about the picture. */
typedef struct {
    NumberText centre;
    const char *zoom;
    double rotate;          /* degrees */
    double to_screen[2][2]; /* undoes the view's rotation, stretch and mirror */
    int width, height;
    double iterations;
} FormulaView;

/* All but `text` may be left zero. */
typedef struct {
    const char *text;  /* a bare expression, a hybrid or a body */
    const char *start; /* an expression in c */
    const char *plane; /* an expression in pixel, which takes the pixel's place */
    const char *power; /* a decimal; 2 if NULL */
    NumberText julia;  /* `re` is NULL in the parameter plane */
    NumberText parameters[FORMULA_PARAMETERS];
    const char *functions[FORMULA_FUNCTIONS]; /* names; the usual ones if NULL */
    FormulaView view;
} FormulaDesc;

/* Where a text is wrong. Lines and columns count from 1, and columns count characters. */
typedef struct {
    int offset, line, column;
} TextPlace;

/* The names that fn1 to fn4 may stand for; NULL past the last. */
const char *formula_function_name(int index);
/* What they stand for in Fractint, unless it is told otherwise. */
const char *formula_usual_function(int index);
