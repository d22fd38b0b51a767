/* The part of a back end that fills a Field. A device keeps a fixed number of walks going, each of
 * which takes the next block of samples when it ends. When time is up they are put aside as they
 * stand, so a slice is short whatever the limit, and needs no memory for each sample. */
#pragma once

#include "backend/backend.h"
#include "kernel/job.h"

typedef struct Iterator Iterator;

typedef struct {
    bool finished;
    bool starved;   /* a sample reached a frontier of the table, so the job cannot finish */
    bool lost;      /* a sample has been left as COUNT_LOST, in this slice or an earlier one */
    bool compiling; /* the job's program; nothing else was done */
    double progress;
} Slice;

struct IterateOps {
    Iterator *(*create)(Device *device, Error *err);
    void (*destroy)(Iterator *iterator);
    /* Abandons any earlier job. The job is copied; the memory that it points to is not. */
    bool (*begin)(Iterator *iterator, const Job *job, Error *err);
    /* Makes some progress even with no budget, and may return before the budget is spent. */
    bool (*step)(Iterator *iterator, double budget_ms, Slice *slice, Error *err);
};
