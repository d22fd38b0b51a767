#pragma once

#include <math.h>

static inline double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}
