/* A graph in the making. It merges equal nodes and simplifies as it goes. Nodes are indices. */
#pragma once

#include "formula/desc.h"
#include "formula/numeric.h"

/* Dead nodes count too, until sketch_finish drops them. */
#define DAG_MAX_NODES (4 * FORMULA_MAX_NODES)

typedef struct {
    Node node;
    /* A constant's parts where no rounding has touched them, and NaN where it may have. */
    Numeric exact;
    bool is_literal; /* a Number that no setting changes */
    int chain;       /* the next node with the same hash */
} DagEntry;

typedef struct {
    DagEntry *entries;
    int count, room;
    int *buckets;
    Number *numbers;
    int number_count;
    bool is_full; /* it ran out of room, and is of no use */
} Dag;

Dag dag_create(void);
void dag_release(Dag *dag);

static inline const Node *dag_node(const Dag *dag, int node)
{
    return &dag->entries[node].node;
}

int dag_literal(Dag *dag, NumberText text);
/* The parts are taken as their shortest decimals. */
int dag_constant(Dag *dag, double re, double im);
/* A Number that is never merged or simplified away, so that its value may change. */
int dag_parameter(Dag *dag, NumberText text);
int dag_leaf(Dag *dag, Op op);
int dag_state(Dag *dag, int state, bool is_real);

int dag_unary(Dag *dag, Op op, int a);
int dag_binary(Dag *dag, Op op, int a, int b);
int dag_select(Dag *dag, int condition, int yes, int no);
/* Whether a node is sure to be a whole number within FORMULA_MAX_WHOLE_POWER of 0. */
bool dag_whole(const Dag *dag, int node, int *value);
/* a + ib */
int dag_pair(Dag *dag, int a, int b);
