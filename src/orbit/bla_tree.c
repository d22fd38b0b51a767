/* Each share merges what it can by itself. That leaves a few roots, which one thread then merges.
 */
#include "orbit/bla_tree.h"

#include "base/large_memory.h"
#include "base/memory.h"

#include <stdlib.h>

/* A BLA that may yet be merged. */
typedef struct BlaRoot {
    BlaNode *node;
    uint32_t first_leaf;
} BlaRoot;

/* Of consecutive BLAs. */
typedef struct {
    BlaRoot *roots;
    uint32_t count;
} RootStack;

/* The step at which the share's last leaf ends. */
static uint32_t share_end(const BlaTree *tree, int share)
{
    uint32_t end = ((uint32_t)share + 1) * SHARE_POINTS;
    return end < tree->source.orbit.length ? end : tree->source.orbit.length;
}

/* Leaves their number in the next share's first_leaf. */
static void count_leaves(void *context, int share)
{
    const BlaTree *tree = context;
    uint32_t count = 0;
    uint32_t end = share_end(tree, share);
    for (uint32_t start = (uint32_t)share * SHARE_POINTS; start < end; count++)
        start += leaf_length(tree->source.orbit.points, start, end);
    tree->shares[share + 1].first_leaf = count;
}

static void find_given_leaves(BlaTree *tree)
{
    uint32_t count = 0;
    uint32_t start = 0;
    for (int share = 0; share < tree->share_count; share++) {
        while (start < share_end(tree, share))
            start += tree->source.leaves[count++].length;
        tree->shares[share + 1].first_leaf = count;
    }
}

static void plan_leaves(BlaTree *tree, Pool *pool)
{
    pool_run(pool, tree->share_count, count_leaves, tree);
    for (int i = 0; i < tree->share_count; i++)
        tree->shares[i + 1].first_leaf += tree->shares[i].first_leaf;
}

static int32_t depth_at(const BlaTree *tree, uint32_t index)
{
    const BlaSource *source = &tree->source;
    if (index == 0 || index == source->orbit.length ||
        ends_a_stage(source->steps ? source->steps[index] : index))
        return UNCROSSABLE;
    return dip_depth(source->orbit.points[index]);
}

static BlaSpan span_of(const BlaNode *node)
{
    return (BlaSpan){node->depth, node->length};
}

static void push_root(const BlaTree *tree, RootStack *stack, BlaRoot root)
{
    int32_t end_depth = depth_at(tree, root.node->start + root.node->length);
    for (; stack->count > 0; stack->count--) {
        BlaRoot first = stack->roots[stack->count - 1];
        if (!bla_merge_is_due(span_of(first.node), span_of(root.node), end_depth))
            break;
        BlaNode *merged = &tree->merges[root.first_leaf];
        bla_merge(merged, &tree->source, first.node, root.node);
        first.node->longer = merged;
        root = (BlaRoot){merged, first.first_leaf};
    }
    stack->roots[stack->count++] = root;
}

static void grow_share(void *context, int index)
{
    const BlaTree *tree = context;
    BlaShare *share = &tree->shares[index];
    RootStack stack = {tree->roots + share->first_leaf, 0};
    uint32_t start = (uint32_t)index * SHARE_POINTS;
    uint32_t end = share_end(tree, index);
    uint32_t single_steps = 0;
    for (uint32_t i = share->first_leaf; i < share[1].first_leaf; i++) {
        BlaNode *leaf = &tree->leaves[i];
        if (!tree->source.leaves)
            bla_make_leaf(leaf, &tree->source, start,
                          leaf_length(tree->source.orbit.points, start, end));
        leaf->depth = depth_at(tree, leaf->start);
        leaf->longer = NULL;
        start += leaf->length;
        single_steps += bla_is_single_step(leaf);
        push_root(tree, &stack, (BlaRoot){leaf, i});
    }
    share->root_count = stack.count;
    share->bla_count = 2 * (share[1].first_leaf - share->first_leaf) - stack.count - single_steps;
}

/* The stack grows no faster than the shares' own are used up, so it can take their place. */
static void join_shares(BlaTree *tree)
{
    RootStack stack = {tree->roots, 0};
    for (int index = 0; index < tree->share_count; index++) {
        const BlaShare *share = &tree->shares[index];
        for (uint32_t i = 0; i < share->root_count; i++) {
            uint32_t before = stack.count;
            BlaRoot root = tree->roots[share->first_leaf + i];
            push_root(tree, &stack, root);
            /* A BLA was added at the start of each root that has been used up. */
            for (uint32_t k = stack.count - 1; k < before; k++)
                tree->shares[stack.roots[k].node->start / SHARE_POINTS].bla_count++;
        }
    }
}

bool bla_tree_build(BlaTree *tree, const BlaSource *source, Pool *pool, Error *err)
{
    int share_count = (int)(source->orbit.length / SHARE_POINTS + 1);
    *tree = (BlaTree){.source = *source,
                      .shares = memory_zeroed((size_t)share_count + 1, sizeof(BlaShare)),
                      .share_count = share_count};
    if (source->leaves)
        find_given_leaves(tree);
    else
        plan_leaves(tree, pool);

    size_t leaves = tree->shares[share_count].first_leaf;
    size_t nodes = source->leaves ? leaves : 2 * leaves;
    size_t bytes = nodes * sizeof(BlaNode) + (leaves + 1) * sizeof(BlaRoot);
    tree->memory = memory_large(bytes);
    if (!tree->memory)
        return error_set(err, ERROR_FAILED, "no memory for a table of %zu BLAs; lower --iterations",
                         2 * leaves);
    memory_prefer_huge_pages(tree->memory, bytes);
    tree->merges = tree->memory;
    tree->leaves = source->leaves ? source->leaves : tree->merges + leaves;
    tree->roots = (BlaRoot *)(tree->merges + nodes);
    pool_run(pool, share_count, grow_share, tree);
    join_shares(tree);
    return true;
}

void bla_tree_release(BlaTree *tree)
{
    free(tree->shares);
    free(tree->memory);
}

double blas_per_step(Orbit orbit)
{
    uint32_t dips = 0;
    for (uint32_t i = 1; i < orbit.length; i++)
        dips += orbit.points[i].exponent < DIP_EXPONENT;
    /* A tree has twice as many BLAs as leaves, and each dip may begin a leaf of its own. */
    return 2 * (1.0 / LEAF_LENGTH + dips / larger(orbit.length, 1));
}
