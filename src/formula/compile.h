/* From text to the intermediate form. docs/formulas.md describes the language. */
#pragma once

#include "base/error.h"
#include "formula/desc.h"

/* NULL on failure, with an ERROR_INPUT such as "column 5: expected a value, found \")\"". `place`
 * may be NULL. The caller releases the result. */
const Formula *formula_compile(const FormulaDesc *desc, TextPlace *place, Error *err);

/* Whether the text has the form of a body, be it right or wrong. */
bool formula_is_body(const char *text);
