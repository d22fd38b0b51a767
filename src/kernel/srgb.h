/* The sRGB transfer curve, on values from 0 to 1. */
#pragma once

#include "kernel/portable.h"

#define SRGB_KNEE 0.0031308F

KERNEL_FN float srgb_decode(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

KERNEL_FN float srgb_encode(float light)
{
    return light <= SRGB_KNEE ? light * 12.92F : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}
