/* Reads expressions straight into a graph. What a name means is up to the caller. */
#pragma once

#include "formula/inputs.h"
#include "formula/lexer.h"

typedef struct Parser Parser;

/* After a failure the next token is always the end, and nodes are arbitrary but valid. */
struct Parser {
    const Token *first, *next;
    Inputs *inputs;
    /* A name's value, or NO_NODE after a call of parser_fail. */
    int (*read)(Parser *parser, const Token *name);
    /* Only a body has this, and with it Fractint's order of operations. */
    void (*assign)(Parser *parser, const Token *name, int node);
    int nesting;
    char *complaint; /* the first failure, which the caller frees; or NULL */
    const Token *culprit;
};

void parser_fail(Parser *parser, const Token *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Fails with "expected WHAT, found" the next token. */
void parser_expected(Parser *parser, const char *what);
/* Passes the next token if it is this one. */
bool parser_accept(Parser *parser, const char *text);
/* Counts a level of nesting, which the caller takes back. Fails past the limit. */
void parser_descend(Parser *parser);

int parse_expression(Parser *parser);
/* An expression in brackets. */
int parse_group(Parser *parser);
/* The operators and operands that follow a first value. */
int parse_rest(Parser *parser, int first);
