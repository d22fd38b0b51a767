#include "support/host_table.h"

#include "support/harness.h"

#include "base/large_memory.h"

static unsigned char *reserve(void *context, size_t bytes, Error *err)
{
    (void)err;
    HostTable *table = context;
    table->memory = memory_large(bytes);
    return table->memory ? memset(table->memory, 0, bytes) : NULL;
}

static bool upload(void *context, void *to, const void *from, size_t bytes, Error *err)
{
    (void)err;
    HostTable *table = context;
    if (bytes > table->largest_upload)
        table->largest_upload = bytes;
    memcpy(to, from, bytes);
    return true;
}

HostTable host_table(ReferenceSet *set, ReferenceGoal goal, int threads, bool uploaded)
{
    HostTable table = {0};
    TableStore store = {reserve, uploaded ? upload : NULL, &table};
    Error err = {0};
    goal.pool = pool_create(threads, &err);
    assert_ok(goal.pool, err);
    assert_ok(reference_set_reach(set, &goal, &store, &table.result, NULL, &err), err);
    pool_destroy(goal.pool);
    return table;
}

void assert_same_table(const HostTable *a, const HostTable *b)
{
    const BlaLayout *layout = &a->result.table.layout;
    assert_memory_equal(layout, &b->result.table.layout, sizeof *layout);
    assert_int_equal(a->result.table.start, b->result.table.start);
    assert_int_equal(memcmp(a->memory, b->memory, layout->size), 0);
}
