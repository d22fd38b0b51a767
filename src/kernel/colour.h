/* Linear light, and how it becomes the pixels of each format. */
#pragma once

#include "kernel/pixels.h"
#include "kernel/srgb.h"

typedef struct {
    float r, g, b;
} Rgb;

/* Unlike fminf and fmaxf, these two vectorise. */
KERNEL_FN float at_least(float value, float least)
{
    return value > least ? value : least;
}

KERNEL_FN float at_most(float value, float most)
{
    return value < most ? value : most;
}

KERNEL_FN float clamp_unit(float value)
{
    return at_most(at_least(value, 0), 1);
}

KERNEL_FN Rgb rgb_of(float r, float g, float b)
{
    Rgb colour = {r, g, b};
    return colour;
}

KERNEL_FN Rgb rgb_scale(Rgb colour, float factor)
{
    return rgb_of(colour.r * factor, colour.g * factor, colour.b * factor);
}

KERNEL_FN Rgb rgb_clamp(Rgb colour)
{
    return rgb_of(clamp_unit(colour.r), clamp_unit(colour.g), clamp_unit(colour.b));
}

KERNEL_FN Rgb rgb_mix(Rgb from, Rgb to, float t)
{
    return rgb_of(from.r + (to.r - from.r) * t, from.g + (to.g - from.g) * t,
                  from.b + (to.b - from.b) * t);
}

/* Adds light without ever passing white. */
KERNEL_FN Rgb rgb_screen(Rgb colour, Rgb light)
{
    return rgb_of(colour.r + (1 - colour.r) * light.r, colour.g + (1 - colour.g) * light.g,
                  colour.b + (1 - colour.b) * light.b);
}

KERNEL_FN float rgb_luminance(Rgb colour)
{
    return 0.2126F * colour.r + 0.7152F * colour.g + 0.0722F * colour.b;
}

/* 255 * srgb_encode(light), within 0.01, from a polynomial in the fourth root. */
KERNEL_FN float srgb_level(float light)
{
    float root = sqrtf(sqrtf(light));
    float curve = -16.00354F;
    curve = curve * root + 69.55182F;
    curve = curve * root - 142.1767F;
    curve = curve * root + 317.2746F;
    curve = curve * root + 42.06837F;
    curve = curve * root - 15.71557F;
    return light <= SRGB_KNEE ? light * (12.92F * 255) : curve;
}

/* An evenly spread threshold with little low-frequency content. It stops short of 0 and 1, so a
 * colour that is exactly an 8-bit level stays that level. */
KERNEL_FN float dither_threshold(int x, int y)
{
    uint32_t phase = (uint32_t)x * 3242174889U + (uint32_t)y * 2447445414U;
    return 0.02F + (float)(int32_t)(phase >> 8) * (0.96F * 0x1p-24F);
}

KERNEL_FN uint32_t dithered_byte(float light, float threshold)
{
    return (uint32_t)(int32_t)(srgb_level(clamp_unit(light)) + threshold);
}

/* `x` and `y` are in the whole picture, so that bands dither alike. */
KERNEL_FN void pixel_store(void *pixels, PixelFormat format, size_t index, Rgb colour, int x, int y)
{
    if (format == PIXELS_RGBA8) {
        float threshold = dither_threshold(x, y);
        ((uint32_t *)pixels)[index] = dithered_byte(colour.r, threshold) |
                                      dithered_byte(colour.g, threshold) << 8 |
                                      dithered_byte(colour.b, threshold) << 16 | 0xFF000000U;
    } else if (format == PIXELS_RGB16) {
        uint16_t *pixel = (uint16_t *)pixels + 3 * index;
        pixel[0] = (uint16_t)rintf(65535 * srgb_encode(clamp_unit(colour.r)));
        pixel[1] = (uint16_t)rintf(65535 * srgb_encode(clamp_unit(colour.g)));
        pixel[2] = (uint16_t)rintf(65535 * srgb_encode(clamp_unit(colour.b)));
    } else {
        ((Rgb *)pixels)[index] = colour;
    }
}
