/* Bare expressions and hybrids of them, and the expressions of the start and the plane. Each
 * function leaves a failure in the parser. */
#pragma once

#include "formula/parser.h"
#include "formula/sketch.h"

/* An expression in `pixel`, which is Inputs.pixel. */
int bare_read_plane(Parser *parser);
/* An expression in c. */
int bare_read_start(Parser *parser);
/* `start` is z's first value in the parameter plane. */
void bare_read(Parser *parser, int start, Sketch *sketch);
