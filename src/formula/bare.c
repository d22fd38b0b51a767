#include "formula/bare.h"

#include "base/memory.h"

enum { STATE_Z, STATE_PREVIOUS, STATE_STEPS, STATE_COUNT };

static int node_of_c(const Inputs *inputs)
{
    return inputs->julia == NO_NODE ? inputs->pixel : inputs->julia;
}

static int read_constant(Parser *parser, const Token *name, const char *variables)
{
    int node =
        token_is(name, "pixel") ? parser->inputs->pixel : inputs_bare(parser->inputs, name->text);
    if (node == NO_NODE)
        parser_fail(parser, name, "expected %s, i, pi, e, p1 to p%d or a function, found \"%.40s\"",
                    variables, FORMULA_PARAMETERS, name->text);
    return node;
}

static int read_in_plane(Parser *parser, const Token *name)
{
    return read_constant(parser, name, "pixel");
}

static int read_in_start(Parser *parser, const Token *name)
{
    return token_is(name, "c") ? node_of_c(parser->inputs) : read_constant(parser, name, "c");
}

static int read_in_step(Parser *parser, const Token *name)
{
    static const char *const states[STATE_COUNT] = {"z", "zprev", "n"};
    for (int state = 0; state < STATE_COUNT; state++)
        if (token_is(name, states[state]))
            return graph_state(parser->inputs->graph, state, state == STATE_STEPS);
    return token_is(name, "c") ? node_of_c(parser->inputs)
                               : read_constant(parser, name, "z, c, zprev");
}

static int read_whole(Parser *parser)
{
    int node = parse_expression(parser);
    if (parser->next->kind != TOKEN_END)
        parser_expected(parser, "an operator");
    return node;
}

int bare_read_plane(Parser *parser)
{
    parser->read = read_in_plane;
    return read_whole(parser);
}

int bare_read_start(Parser *parser)
{
    parser->read = read_in_start;
    return read_whole(parser);
}

void bare_read(Parser *parser, int start, Draft *draft)
{
    Inputs *inputs = parser->inputs;
    Graph *graph = inputs->graph;
    parser->read = read_in_step;
    draft->state_count = STATE_COUNT;
    draft->start[STATE_Z] = inputs->julia == NO_NODE ? start : inputs->pixel;
    draft->start[STATE_PREVIOUS] = draft->start[STATE_STEPS] = graph_constant(graph, 0, 0);
    draft->next = memory_zeroed((size_t)FORMULA_MAX_PHASES * STATE_COUNT, sizeof(int));
    draft->test = NO_NODE;
    draft->c = node_of_c(inputs);
    do {
        if (draft->phase_count == FORMULA_MAX_PHASES) {
            parser_fail(parser, parser->next, "a hybrid has at most %d steps", FORMULA_MAX_PHASES);
            return;
        }
        if (token_is(parser->next, "z") && token_is(parser->next + 1, "="))
            parser->next += 2;
        int *next = draft->next + (ptrdiff_t)draft->phase_count++ * STATE_COUNT;
        next[STATE_Z] = parse_expression(parser);
        next[STATE_PREVIOUS] = graph_state(graph, STATE_Z, false);
        int steps = graph_state(graph, STATE_STEPS, true);
        next[STATE_STEPS] = graph_binary(graph, OP_ADD, steps, graph_constant(graph, 1, 0));
    } while (parser_accept(parser, "then"));
    if (parser->next->kind != TOKEN_END)
        parser_expected(parser, "an operator or \"then\"");
}
