/* One thread's samples in progress, in a queue for each stage of the program. The interpreter takes
 * a block from the longest, so its lanes are full however the samples' paths differ. */
#pragma once

#include "backend/interpreter/bytecode.h"

/* A column of words for the samples' slots, then one for each input of the stage. */
typedef struct {
    void *words;
    int count, capacity;
} Queue;

typedef struct Crowd {
    const Bytecode *code;
    void *registers; /* NULL until the interpreter has filled in the leaves */
    Queue *queues;
    int queue_count;
} Crowd;

Crowd *crowd_create(const Bytecode *code);
void crowd_destroy(Crowd *crowd);

/* Aligned for any vector, and zeroed. */
void *crowd_allocate(size_t bytes);
/* Makes room for at least `capacity` samples. */
void crowd_grow(Crowd *crowd, int stage, int capacity);
/* The stage at which the most are waiting. */
int crowd_longest(const Crowd *crowd);
