/* A formula's text as a tree, for the oracle. */
#pragma once

#include <stdbool.h>

typedef enum {
    TREE_NUMBER,   /* `word` is its digits */
    TREE_NAME,     /* of a variable */
    TREE_CALL,     /* word(first) */
    TREE_OPERATOR, /* first word second */
    TREE_ASSIGN,   /* word = first */
    TREE_IF,       /* first ? second : third; either may be NULL */
    TREE_SEQUENCE, /* first, then second; `word` is ",", ":" or "then", and either may be NULL */
} TreeKind;

typedef struct Tree {
    TreeKind kind;
    char *word;
    struct Tree *first, *second, *third;
} Tree;

/* A body gives a sequence with ":", and a bare formula a chain of sequences with "then". */
Tree *tree_read(const char *text, bool body);
void tree_destroy(Tree *tree);
