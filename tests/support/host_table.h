/* A BlaTable in the host's memory, where a test can read it. */
#pragma once

#include "orbit/reference_set.h"

typedef struct {
    ReferenceResult result;
    unsigned char *memory; /* zero between the arrays; the caller frees it */
    size_t largest_upload; /* in bytes */
} HostTable;

/* `uploaded` has it built as for a GPU, a chunk at a time, and otherwise in place. */
HostTable host_table(ReferenceSet *set, ReferenceGoal goal, int threads, bool uploaded);

void assert_same_table(const HostTable *a, const HostTable *b);
