/* A body in Fractint's .frm syntax: statements that start an orbit, a colon, and statements that
 * make a step, the last of which is the test. Each `if` becomes selections. */
#pragma once

#include "formula/parser.h"
#include "formula/sketch.h"

/* Leaves a failure in the parser. */
void body_read(Parser *parser, bool in_braces, Sketch *sketch);
