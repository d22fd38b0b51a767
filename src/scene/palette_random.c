/* Random palettes. Unrelated colours make mud, so each rises from dark to light through one family
 * of hues and falls back through another. Hues are OKLab's, in turns. */
#include "base/memory.h"
#include "scene/palette.h"

#include <math.h>

#define YELLOW 0.26
#define VIOLET 0.8

/* From 0 to 1, by SplitMix64 (Steele, Lea and Flood, 2014). */
static double next_share(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

static double between(uint64_t *state, double low, double high)
{
    return low + (high - low) * next_share(state);
}

/* As painters do, lights lean to yellow and shadows to violet. */
static double lean(double hue, double lightness)
{
    const double middle = 0.6;
    double pole = lightness > middle ? YELLOW : VIOLET;
    return hue + remainder(pole - hue, 1) * fabs(lightness - middle);
}

Palette palette_random(uint64_t seed)
{
    static const struct {
        double lightness, chroma;
    } tones[] = {{0.2, 0.06},  {0.42, 0.12}, {0.63, 0.15}, {0.82, 0.12},
                 {0.95, 0.04}, {0.8, 0.12},  {0.6, 0.15},  {0.38, 0.12}};
    const int count = COUNT_OF(tones);
    double rising = next_share(&seed);
    double falling = rising + between(&seed, 0.2, 0.8);
    double vividness = between(&seed, 0.7, 1.2);
    int first = (int)between(&seed, 0, count);
    Palette palette = {.stop_count = count};
    for (int i = 0; i < count; i++) {
        int tone = (first + i) % count;
        double lightness = tones[tone].lightness + between(&seed, -0.04, 0.04);
        double hue = (tone < count / 2 ? rising : falling) + between(&seed, -0.04, 0.04);
        palette.stops[i].position = (float)i / (float)count;
        colour_from_oklch(lightness, vividness * tones[tone].chroma, lean(hue, lightness),
                          palette.stops[i].rgb);
    }
    return palette;
}
