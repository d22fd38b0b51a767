#include "backend/interpreter/crowd.h"

#include "base/memory.h"

#include <stdlib.h>

#define CACHE_LINE 64

Crowd *crowd_create(const Bytecode *code)
{
    Crowd *crowd = memory_zeroed(1, sizeof *crowd);
    crowd->code = code;
    crowd->queue_count = code->program->stage_count;
    crowd->queues = memory_zeroed((size_t)crowd->queue_count, sizeof *crowd->queues);
    return crowd;
}

void crowd_destroy(Crowd *crowd)
{
    if (!crowd)
        return;
    for (int i = 0; i < crowd->queue_count; i++)
        free(crowd->queues[i].words);
    free(crowd->queues);
    free(crowd->registers);
    free(crowd);
}

void *crowd_allocate(size_t bytes)
{
    bytes = (bytes / CACHE_LINE + 1) * CACHE_LINE;
    void *block = aligned_alloc(CACHE_LINE, bytes);
    if (!block)
        abort(); /* as the other small allocations do */
    return memset(block, 0, bytes);
}

void crowd_grow(Crowd *crowd, int stage, int capacity)
{
    Queue *queue = &crowd->queues[stage];
    size_t word = (size_t)crowd->code->program->float_bits / 8;
    size_t columns = (size_t)crowd->code->stages[stage].input_count + 1;
    /* An odd number of lines, or the columns would all compete for the same few sets of the cache.
     */
    size_t column = (2 * (size_t)capacity * word / CACHE_LINE | 1) * CACHE_LINE;
    char *words = crowd_allocate(columns * column);
    for (size_t i = 0; i < columns && queue->count; i++)
        memcpy(words + i * column, (char *)queue->words + i * (size_t)queue->capacity * word,
               (size_t)queue->count * word);
    free(queue->words);
    queue->words = words;
    queue->capacity = (int)(column / word);
}

int crowd_longest(const Crowd *crowd)
{
    int longest = 0;
    for (int i = 1; i < crowd->queue_count; i++)
        if (crowd->queues[i].count > crowd->queues[longest].count)
            longest = i;
    return longest;
}
