/* The language's functions, each made of the graph's operations. */
#pragma once

#include "formula/dag.h"

typedef struct {
    const char *name;
    Op op;                         /* unless there is `build` */
    int (*build)(Dag *dag, int a); /* or NULL */
} Function;

/* In any letter case. NULL if there is none. */
const Function *function_find(const char *name);
int function_apply(const Function *function, Dag *dag, int a);
