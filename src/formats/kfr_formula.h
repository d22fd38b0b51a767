/* Kalles Fraktaler's formulas: its numbered types, and its hybrids. */
#pragma once

#include "formats/kfr_fields.h"

/* The scene's bailout is already set. */
bool kfr_read_formula(Import *import, const KfrFields *fields, Scene *scene);

/* The bare expression of a type, which the caller frees. Its p1 is FactorA. NULL if there is no
 * such type, or it has no such power. */
char *kfr_type_expression(int64_t type, int power);
bool kfr_type_converges(int64_t type);
