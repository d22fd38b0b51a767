/* Tells a bulb, or satellite component, from a minibrot, by watching its nucleus's cycle once. */
#pragma once

#include "orbit/tangent_orbit.h"

typedef struct {
    uint64_t period;
    FloatexpMatrix drift; /* its top row is the gradient by c of the sum of ln|z| */
    double half_turn;     /* the sum of arg z over the first half of the cycle */
    double half_gain;     /* log2 of the gain there */
} BulbTest;

BulbTest bulb_test_begin(uint64_t period);
/* Call it before each step of the cycle, with what a TangentOrbit has there. */
void bulb_test_add(BulbTest *test, int power, uint64_t count, FloatexpComplex z,
                   FloatexpMatrix jacobian, double log2_gain);
/* Takes the Jacobian after the whole cycle, and the size of the component. */
bool bulb_test_result(const BulbTest *test, int power, const Jacobian *jacobian, double log2_size);
