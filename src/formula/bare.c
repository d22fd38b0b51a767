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
            return dag_state(parser->inputs->dag, state, state == STATE_STEPS);
    return token_is(name, "c") ? node_of_c(parser->inputs)
                               : read_constant(parser, name, "z, c, zprev");
}

static int read_whole(Parser *parser)
{
    int node = parse_expression(parser);
    if (token_is(parser->next, ","))
        parser_fail(parser, parser->next, "expected an operator; a point is written as 0.3+0.2i");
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

void bare_read(Parser *parser, int start, Sketch *sketch)
{
    Inputs *inputs = parser->inputs;
    Dag *dag = inputs->dag;
    parser->read = read_in_step;
    sketch->state_count = STATE_COUNT;
    sketch->start[STATE_Z] = inputs->julia == NO_NODE ? start : inputs->pixel;
    sketch->start[STATE_PREVIOUS] = sketch->start[STATE_STEPS] = dag_constant(dag, 0, 0);
    sketch->next = memory_zeroed((size_t)FORMULA_MAX_PHASES * STATE_COUNT, sizeof(int));
    sketch->test = sketch->unset = NO_NODE;
    sketch->c = node_of_c(inputs);
    do {
        if (sketch->phase_count == FORMULA_MAX_PHASES) {
            parser_fail(parser, parser->next, "a hybrid has at most %d steps", FORMULA_MAX_PHASES);
            return;
        }
        if (token_is(parser->next, "z") && token_is(parser->next + 1, "="))
            parser->next += 2;
        int *next = sketch->next + (ptrdiff_t)sketch->phase_count++ * STATE_COUNT;
        next[STATE_Z] = parse_expression(parser);
        next[STATE_PREVIOUS] = dag_state(dag, STATE_Z, false);
        int steps = dag_state(dag, STATE_STEPS, true);
        next[STATE_STEPS] = dag_binary(dag, OP_ADD, steps, dag_constant(dag, 1, 0));
    } while (parser_accept(parser, "then"));
    if (parser->next->kind != TOKEN_END)
        parser_expected(parser, "an operator or \"then\"");
}
