/* From text to the intermediate form. docs/formulas.md describes the language. */
#pragma once

#include "base/error.h"
#include "formula/formula.h"

/* Two exact decimals. NULL is 0. */
typedef struct {
    const char *re, *im;
} NumberText;

/* What Fractint's variables tell a body about the picture. */
typedef struct {
    NumberText centre;
    const char *zoom;
    double rotate; /* degrees */
    /* The offset in the plane of a step right and a step up by half the picture's height, times
     * zoom / 2. */
    double right[2], up[2];
    int width, height;
    double iterations;
} FormulaView;

/* All but `text` may be left zero. */
typedef struct {
    const char *text;  /* a bare expression, a hybrid, or a body without its braces */
    const char *start; /* an expression in c */
    const char *plane; /* an expression in pixel, which takes the pixel's place */
    const char *power; /* a decimal; 2 if NULL */
    NumberText julia;  /* `re` is NULL in the parameter plane */
    NumberText parameters[FORMULA_PARAMETERS];
    const char *functions[FORMULA_FUNCTIONS]; /* names; Fractint's sin, sqr, sinh, cosh if NULL */
    FormulaView view;
} FormulaDesc;

/* Where a text is wrong. Lines and columns count from 1, and columns count characters. */
typedef struct {
    int offset, line, column;
} TextPlace;

/* NULL on failure, with an ERROR_INPUT such as "column 5: expected a value, found \")\"". `place`
 * may be NULL. The caller releases the result. */
const Formula *formula_compile(const FormulaDesc *desc, TextPlace *place, Error *err);

/* The names that fn1 to fn4 may stand for; NULL past the last. */
const char *formula_function_name(int index);
