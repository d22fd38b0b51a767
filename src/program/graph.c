#include "program/graph.h"

#include "base/memory.h"

#include <stdlib.h>

#define FIRST_NODE_ROOM 256

static uint64_t constant_bits(const Instruction *what)
{
    uint64_t bits = 0;
    if (what->op == INS_CONSTANT)
        memcpy(&bits, &what->number, sizeof bits);
    return bits;
}

static uint64_t pair_of_words(int32_t high, int32_t low)
{
    return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

uint64_t hash_instruction(uint64_t hash, const Instruction *what)
{
    hash = hash_word(hash, pair_of_words((int)what->op << 8 | (int)what->type, what->operands[0]));
    hash = hash_word(hash, pair_of_words(what->operands[1], what->operands[2]));
    hash = hash_word(hash, pair_of_words(what->index, what->field));
    return hash_word(hash, constant_bits(what));
}

static bool same_instruction(const Instruction *a, const Instruction *b)
{
    return a->op == b->op && a->type == b->type && a->index == b->index && a->field == b->field &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
           constant_bits(a) == constant_bits(b);
}

static Value *bucket_of(Builder *b, const Instruction *what)
{
    size_t mask = 2 * (size_t)b->node_room - 1;
    size_t at = hash_instruction(1, what) & mask;
    while (b->buckets[at] != NO_VALUE && !same_instruction(&b->nodes[b->buckets[at]].what, what))
        at = (at + 1) & mask;
    return &b->buckets[at];
}

static void grow(Builder *b)
{
    b->node_room = b->node_room ? 2 * b->node_room : FIRST_NODE_ROOM;
    b->nodes = memory_resize(b->nodes, (size_t)b->node_room, sizeof *b->nodes);
    b->buckets = memory_resize(b->buckets, 2 * (size_t)b->node_room, sizeof *b->buckets);
    for (int i = 0; i < 2 * b->node_room; i++)
        b->buckets[i] = NO_VALUE;
    for (Value node = 0; node < b->node_count; node++)
        *bucket_of(b, &b->nodes[node].what) = node;
}

Value graph_node(Builder *b, Instruction what, bool shared)
{
    if (b->node_count == b->node_room)
        grow(b);
    Value *bucket = bucket_of(b, &what);
    if (*bucket == NO_VALUE) {
        *bucket = b->node_count++;
        b->nodes[*bucket] = (GraphNode){what, shared};
    }
    return *bucket;
}

Value graph_constant(Builder *b, ValueType type, double number)
{
    /* Adding 0 leaves only one zero. */
    Instruction what = {INS_CONSTANT, type, {NO_VALUE, NO_VALUE, NO_VALUE}, .number = number + 0.0};
    return graph_node(b, what, true);
}

Value graph_read(Builder *b, int stage, Variable variable)
{
    ValueType type = b->variables[variable].type;
    if (stage == STAGE_START)
        return graph_constant(b, type, 0);
    Instruction what = {INS_READ, type, {NO_VALUE, NO_VALUE, NO_VALUE}, variable, stage, 0};
    return graph_node(b, what, false);
}

void graph_destroy(Builder *b)
{
    for (int i = 0; i < b->exit_count; i++)
        free(b->exits[i].values);
    free(b->exits);
    free(b->variables);
    free(b->buckets);
    free(b->nodes);
    free(b);
}
