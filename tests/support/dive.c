#include "support/dive.h"

#include "base/memory.h"
#include "scene/view.h"

#include <stdlib.h>

enum { SIDE = 24, LEAST_LIMIT = 200, MOST_LIMIT = 20000 };
#define LEAP 4 /* doublings */
#define RIVALS 3
#define MOST_RETREATS 8

/* Steele, Lea and Flood's SplitMix64. */
double dice_share(Dice *dice)
{
    uint64_t bits = dice->state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

int dice_below(Dice *dice, int count)
{
    return (int)(dice_share(dice) * count);
}

static void fill(Dice *dice, char **text, const char *pattern, int depth)
{
    static const char *const leaves[] = {"z", "z", "z", "z", "c", "zprev", "(z+#)"};
    static const char *const branches[] = {
        "(?+?)",    "(?-#*?)", "?*?",     "?*?",    "?/(?+2+#)", "(?)^@",    "abs(?)",  "conj(?)",
        "absim(?)", "flip(?)", "real(?)", "sin(?)", "cos(?)",    "exp(#*?)", "cosh(?)", "tanh(?)"};
    for (; *pattern; pattern++) {
        double re = 1.4 * dice_share(dice) - 0.7;
        double im = 1.4 * dice_share(dice) - 0.7;
        if (*pattern == '#')
            text_append(text, "(%.2f,%.2f)", re, im);
        else if (*pattern == '@')
            text_append(text, "%d", 2 + dice_below(dice, 4));
        else if (*pattern != '?')
            text_append(text, "%c", *pattern);
        else if (dice_below(dice, 2) + 1 > depth)
            fill(dice, text, branches[dice_below(dice, COUNT_OF(branches))], depth + 1);
        else
            fill(dice, text, leaves[dice_below(dice, COUNT_OF(leaves))], depth + 1);
    }
}

char *dice_fill(Dice *dice, const char *pattern)
{
    char *text = text_copy("");
    fill(dice, &text, pattern, 0);
    return text;
}

/* How far the count is from the mean of its neighbours', if all of them escape. A mere edge between
 * two counts is not rough. */
static double roughness(const Count *counts, int at)
{
    const int cross[] = {at, at - 1, at + 1, at - SIDE, at + SIDE};
    double sum = 0;
    int alike = 0;
    for (size_t i = 0; i < COUNT_OF(cross); i++) {
        sum += count_to_double(counts[cross[i]]) - count_to_double(counts[at]);
        for (size_t k = 0; k < i; k++)
            alike +=
                fabs(count_to_double(counts[cross[i]]) - count_to_double(counts[cross[k]])) < 0.2;
    }
    return isfinite(sum) && alike < 4 ? fabs(sum) / 4 : 0;
}

/* A pixel that is rough beside the roughest; of a few such, the one that escapes first. */
static int choose_pixel(Dice *dice, const Count *counts)
{
    double rough[SIDE * SIDE] = {0};
    double roughest = 0;
    for (int at = SIDE; at < SIDE * (SIDE - 1); at++)
        if (at % SIDE && (at + 1) % SIDE)
            roughest = fmax(roughest, rough[at] = roughness(counts, at));
    int chosen = -1;
    for (int rivals = 0; rivals < RIVALS && roughest > 0.05;) {
        int at = dice_below(dice, SIDE * SIDE);
        if (rough[at] < fmin(roughest / 2, 4))
            continue;
        rivals++;
        chosen = chosen < 0 || counts[at] < counts[chosen] ? at : chosen;
    }
    return chosen;
}

bool dive(Device *device, Dice *dice, Scene *scene, double doublings)
{
    int width = scene->width;
    int height = scene->height;
    scene->width = scene->height = SIDE;
    int retreats = 0;
    while (retreats <= MOST_RETREATS && view_log2_zoom(scene) < doublings) {
        Survey seen = survey(device, PRECISION_DOUBLE, scene, (SurveyDesc){.slice_ms = 100});
        int at = choose_pixel(dice, seen.counts);
        if (at >= 0) {
            int row = at / SIDE;
            view_pan(scene,
                     (Offset){(2.0 * (at % SIDE) + 1) / SIDE - 1, 1 - (2.0 * row + 1) / SIDE});
            view_zoom_about(scene, (Offset){0, 0}, LEAP);
            scene->iterations =
                (uint64_t)fmin(LEAST_LIMIT + 2 * count_to_double(seen.counts[at]), MOST_LIMIT);
        } else {
            view_zoom_about(scene, (Offset){0, 0}, -LEAP / 2.0);
            retreats++;
        }
        survey_release(&seen);
    }
    scene->width = width;
    scene->height = height;
    return retreats <= MOST_RETREATS;
}
