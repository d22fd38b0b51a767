#include "viewer/store/history.h"

#include "formats/scene_toml.h"

#include <stdlib.h>
#include <string.h>

static void keep_first(History *history, int count)
{
    while (history->count > count)
        free(history->steps[--history->count]);
}

void history_release(History *history)
{
    keep_first(history, 0);
    history->current = 0;
}

void history_note(History *history, const Scene *scene)
{
    Scene unsized = *scene;
    unsized.width = unsized.height = 1;
    char *text = scene_to_toml(&unsized);
    if (history->count && strcmp(text, history->steps[history->current]) == 0) {
        free(text);
        return;
    }
    keep_first(history, history->current + 1);
    if (history->count == HISTORY_LENGTH) {
        free(history->steps[0]);
        history->count--;
        memmove((void *)history->steps, (void *)(history->steps + 1),
                sizeof history->steps - sizeof history->steps[0]);
    }
    history->current = history->count++;
    history->steps[history->current] = text;
}

bool history_step(History *history, int direction, Scene *scene)
{
    int next = history->current + direction;
    int width = scene->width, height = scene->height;
    Error err = {0};
    if (next < 0 || next >= history->count ||
        !scene_from_toml(history->steps[next], strlen(history->steps[next]), scene, &err))
        return false;
    history->current = next;
    scene->width = width;
    scene->height = height;
    return true;
}
