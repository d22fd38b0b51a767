#include "viewer/screen/pacing.h"

#include <math.h>
#include <string.h>

#define RECENT_FRAMES 8
#define SHORTEST_BUDGET_MS 3.5
#define LONGEST_BUDGET_MS 20

void pacing_record(Pacing *pacing, double frame_ms, double engine_ms)
{
    memmove(pacing->frame_ms, pacing->frame_ms + 1, (PACING_HISTORY - 1) * sizeof(double));
    pacing->frame_ms[PACING_HISTORY - 1] = frame_ms;
    pacing->drawing_ms += 0.1 * (frame_ms - engine_ms - pacing->drawing_ms);
}

double pacing_recent_ms(const Pacing *pacing)
{
    double sum = 0;
    int count = 0;
    for (int i = PACING_HISTORY - RECENT_FRAMES; i < PACING_HISTORY; i++) {
        sum += pacing->frame_ms[i];
        count += pacing->frame_ms[i] > 0;
    }
    return count ? sum / count : 0;
}

double pacing_budget_ms(const Pacing *pacing, double refresh_ms, bool software_drawing)
{
    /* Fit the refresh, with room for a slice that overruns. Software draws too slowly for that, so
     * there it gives up frames rather than starve the engine. */
    double spare = 0.6 * refresh_ms - pacing->drawing_ms;
    double least = software_drawing ? 2.5 * pacing->drawing_ms : 0;
    return fmin(fmax(fmax(spare, least), SHORTEST_BUDGET_MS), LONGEST_BUDGET_MS);
}
