/* Makes a frame of a video from scaled and turned pictures, filtered and mixed in linear light. */
#pragma once

#include "kernel/colour.h"

#define RESAMPLE_LAYERS 3
#define RESAMPLE_LEVELS 256

typedef struct {
    const uint32_t *pixels; /* PIXELS_RGBA8 */
    int width, height;
    /* From the frame to this picture, both in pixels from their centres, with y down. */
    float xx, xy, yx, yy, shift_x, shift_y;
    float radius; /* of the filter, in this picture's pixels; more than 0.5 */
    float weight; /* the layers' add up to 1; one of weight 0 is not read */
} ResampleLayer;

typedef struct {
    int width, height;
    void *pixels;           /* receives PIXELS_RGBA8 */
    const float *to_linear; /* from resample_fill_levels */
    ResampleLayer layers[RESAMPLE_LAYERS];
} Resampling;

KERNEL_FN void resample_fill_levels(float *to_linear)
{
    for (int level = 0; level < RESAMPLE_LEVELS; level++)
        to_linear[level] = srgb_decode((float)level / (RESAMPLE_LEVELS - 1));
}

/* The biweight filter. It is never negative, so bright filaments get no dark rims. */
KERNEL_FN float resample_filter(float distance_over_radius)
{
    float root = 1 - distance_over_radius * distance_over_radius;
    return root * root;
}

/* The pixels along one axis that lie under the filter, which is moved inside the picture. */
typedef struct {
    float centre;
    int first, last;
} ResampleSpan;

KERNEL_FN ResampleSpan resample_span(float offset, int size, float radius)
{
    float edge = (float)(size - 1);
    ResampleSpan span;
    span.centre = at_most(at_least(offset + edge / 2, 0), edge);
    span.first = (int)at_least(span.centre - radius + 1, 0);
    span.last = (int)at_most(span.centre + radius, edge);
    return span;
}

/* The weighted light of one layer at (x, y) from the frame's centre. */
KERNEL_FN Rgb resample_layer(const ResampleLayer *layer, const float *to_linear, float x, float y)
{
    ResampleSpan across =
        resample_span(layer->xx * x + layer->xy * y + layer->shift_x, layer->width, layer->radius);
    ResampleSpan down =
        resample_span(layer->yx * x + layer->yy * y + layer->shift_y, layer->height, layer->radius);
    float per_radius = 1 / layer->radius;
    Rgb sum = rgb_of(0, 0, 0);
    float total = 0;
    for (int row = down.first; row <= down.last; row++) {
        const uint32_t *line = layer->pixels + (size_t)row * (size_t)layer->width;
        float row_weight = resample_filter(((float)row - down.centre) * per_radius);
        for (int column = across.first; column <= across.last; column++) {
            float weight =
                row_weight * resample_filter(((float)column - across.centre) * per_radius);
            uint32_t pixel = line[column];
            sum.r += weight * to_linear[pixel & 0xFFU];
            sum.g += weight * to_linear[(pixel >> 8) & 0xFFU];
            sum.b += weight * to_linear[(pixel >> 16) & 0xFFU];
            total += weight;
        }
    }
    return rgb_scale(sum, layer->weight / total);
}

KERNEL_FN void resample_pixel(const Resampling *job, int x, int y)
{
    float from_centre_x = (float)x - (float)(job->width - 1) / 2;
    float from_centre_y = (float)y - (float)(job->height - 1) / 2;
    Rgb sum = rgb_of(0, 0, 0);
    for (int i = 0; i < RESAMPLE_LAYERS; i++) {
        if (job->layers[i].weight <= 0)
            continue;
        Rgb light = resample_layer(&job->layers[i], job->to_linear, from_centre_x, from_centre_y);
        sum = rgb_of(sum.r + light.r, sum.g + light.g, sum.b + light.b);
    }
    pixel_store(job->pixels, PIXELS_RGBA8, (size_t)y * (size_t)job->width + (size_t)x, sum, x, y);
}
