/* A graph in the making. It merges equal nodes and simplifies as it goes. Nodes are indices. */
#pragma once

#include "formula/desc.h"
#include "formula/value.h"

/* Dead nodes count too, until graph_finish drops them. */
#define GRAPH_MAX_NODES (4 * FORMULA_MAX_NODES)

typedef struct {
    Node node;
    /* A constant's parts where no rounding has touched them, and NaN where it may have. */
    Value exact;
    bool is_literal; /* a Number that no setting changes */
    int chain;       /* the next node with the same hash */
} Entry;

typedef struct {
    Entry *entries;
    int count, room;
    int *buckets;
    Number *numbers;
    int number_count;
    bool is_full; /* it ran out of room, and is of no use */
} Graph;

Graph graph_create(void);
void graph_release(Graph *graph);

static inline const Node *graph_node(const Graph *graph, int node)
{
    return &graph->entries[node].node;
}

int graph_literal(Graph *graph, NumberText text);
/* The parts are taken as their shortest decimals. */
int graph_constant(Graph *graph, double re, double im);
/* A Number that is never merged or simplified away, so that its value may change. */
int graph_parameter(Graph *graph, NumberText text);
int graph_leaf(Graph *graph, Op op);
int graph_state(Graph *graph, int state, bool is_real);

int graph_unary(Graph *graph, Op op, int a);
int graph_binary(Graph *graph, Op op, int a, int b);
int graph_select(Graph *graph, int condition, int yes, int no);
/* Whether a node is sure to be a whole number within FORMULA_MAX_WHOLE_POWER of 0. */
bool graph_whole(const Graph *graph, int node, int *value);
/* a + ib */
int graph_pair(Graph *graph, int a, int b);
