/* Operations for a body. In Fractint a negative real number whose imaginary part is -0 lies below
 * the branch cut, and well-known formulas take their start from that side. Here a constant with
 * such a zero is marked by being the conjugate of itself, and these follow Fractint's signs. */
#pragma once

#include "formula/dag.h"

int signed_unary(Dag *dag, Op op, int a);
int signed_binary(Dag *dag, Op op, int a, int b);
