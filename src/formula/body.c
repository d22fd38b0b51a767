#include "formula/body.h"

#include "base/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VARIABLES SKETCH_MAX_STATES
/* Guesses that are still wrong after so many readings are given up, which bounds the work. */
#define HOPEFUL_READINGS 8
#define HELD_BACK_NORM "1e30" /* well within a float */

/* The result is the value of the last statement or condition. */
enum { VARIABLE_Z, VARIABLE_RESULT };

/* What the loop does to a variable, from the least to the most. */
typedef enum { LEAVES_ALONE, KEEPS_REAL, CHANGES } Effect;

typedef struct {
    Parser parser; /* first, so that the parser's calls can find the rest */
    const char *names[MAX_VARIABLES];
    int count;
    int values[MAX_VARIABLES];
    int unset; /* a 0 of its own, for the variables that are set somewhere */
    bool has_read_unset;
} Body;

static bool mentions(const Token *token, const char *text)
{
    while (token->kind != TOKEN_END && !token_is(token, text))
        token++;
    return token->kind != TOKEN_END;
}

static int find_variable(const Body *body, const Token *name)
{
    for (int i = 0; i < body->count; i++)
        if (token_is(name, body->names[i]))
            return i;
    return -1;
}

static bool is_keyword(const Token *token)
{
    return token_is(token, "if") || token_is(token, "elseif") || token_is(token, "else") ||
           token_is(token, "endif");
}

/* A variable that has not been set is 0. */
static void declare(Body *body, const Token *name)
{
    Inputs *inputs = body->parser.inputs;
    if (find_variable(body, name) >= 0)
        return;
    if (body->count == MAX_VARIABLES) {
        parser_fail(&body->parser, name, "a body has at most %d variables", MAX_VARIABLES);
        return;
    }
    int node = inputs_body(inputs, name->text);
    body->values[body->count] = node == NO_NODE ? dag_constant(inputs->dag, 0, 0) : node;
    body->names[body->count++] = name->text;
}

static void declare_all(Body *body)
{
    static const Token fixed[] = {{TOKEN_NAME, 0, "z"}, {TOKEN_NAME, 0, "the result"}};
    declare(body, &fixed[VARIABLE_Z]);
    declare(body, &fixed[VARIABLE_RESULT]);
    for (const Token *token = body->parser.next; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_NAME && !token_is(token + 1, "(") && !is_keyword(token))
            declare(body, token);
    int zero = dag_constant(body->parser.inputs->dag, 0, 0);
    for (const Token *token = body->parser.next; token->kind != TOKEN_END; token++) {
        int variable = token_is(token + 1, "=") ? find_variable(body, token) : -1;
        if (variable >= 0 && body->values[variable] == zero)
            body->values[variable] = body->unset;
    }
}

static int read_variable(Parser *parser, const Token *name)
{
    Body *body = (Body *)parser;
    int variable = find_variable(body, name);
    body->has_read_unset |= variable >= 0 && body->values[variable] == body->unset;
    if (token_is(name, "rand"))
        parser_fail(parser, name, "random numbers (rand) are not supported");
    else if (variable < 0)
        parser_fail(parser, name, "expected a value, found \"%.40s\"", name->text);
    return variable < 0 ? NO_NODE : body->values[variable];
}

static void assign_variable(Parser *parser, const Token *name, int node)
{
    Body *body = (Body *)parser;
    int variable = find_variable(body, name);
    if (variable >= 0)
        body->values[variable] = node;
}

static bool is_separator(const Token *token)
{
    return token_is(token, ",") || token_is(token, "\n");
}

static bool ends_part(const Token *token)
{
    return token->kind == TOKEN_END || token_is(token, ":") || token_is(token, "}");
}

static void read_statements(Body *body);

/* After `if` or `elseif`, up to and with the `endif`. */
static void read_branches(Body *body)
{
    Parser *parser = &body->parser;
    int condition = parse_group(parser);
    body->values[VARIABLE_RESULT] = condition;
    size_t bytes = (size_t)body->count * sizeof(int);
    int *other = memcpy(memory_zeroed(bytes, 1), body->values, bytes);
    /* Fractint jumps on the first brackets alone: in "if (a) && (b)", b decides nothing. */
    body->values[VARIABLE_RESULT] = parse_rest(parser, condition);
    parser_descend(parser);
    read_statements(body);
    parser->nesting--;
    for (int i = 0; i < body->count; i++) {
        int taken = body->values[i];
        body->values[i] = other[i];
        other[i] = taken;
    }
    if (parser_accept(parser, "elseif")) {
        read_branches(body);
    } else {
        parser_descend(parser);
        if (parser_accept(parser, "else"))
            read_statements(body);
        parser->nesting--;
        if (!parser_accept(parser, "endif"))
            parser_expected(parser, "\"endif\"");
    }
    for (int i = 0; i < body->count; i++)
        body->values[i] = dag_select(parser->inputs->dag, condition, other[i], body->values[i]);
    free(other);
}

static void read_statements(Body *body)
{
    Parser *parser = &body->parser;
    for (;;) {
        while (is_separator(parser->next))
            parser->next++;
        if (parser_accept(parser, "if"))
            read_branches(body);
        else if (ends_part(parser->next) || is_keyword(parser->next))
            return;
        else
            body->values[VARIABLE_RESULT] = parse_expression(parser);
        if (!is_separator(parser->next) && !ends_part(parser->next))
            parser_expected(parser, "an operator, \",\" or a new line");
    }
}

static void read_part(Body *body)
{
    read_statements(body);
    if (is_keyword(body->parser.next))
        parser_fail(&body->parser, body->parser.next, "this \"%s\" has no \"if\"",
                    body->parser.next->text);
}

static Effect effect_on(const Body *body, int variable, int start, Effect assumed)
{
    const Dag *dag = body->parser.inputs->dag;
    int next = body->values[variable];
    if (assumed == LEAVES_ALONE && next == start)
        return LEAVES_ALONE;
    bool real = dag_node(dag, start)->is_real && dag_node(dag, next)->is_real;
    return assumed != CHANGES && real ? KEEPS_REAL : CHANGES;
}

/* Hopes that the loop changes only z, and reads it again until it changes nothing unforeseen. So
 * a variable that only a dead branch sets stays a constant, and a counter stays real. */
static void read_loop(Body *body, const int *start)
{
    Parser *parser = &body->parser;
    const Token *first = parser->next;
    Effect effects[MAX_VARIABLES] = {[VARIABLE_Z] = CHANGES};
    for (int reading = 1;; reading++) {
        for (int i = 0; i < body->count; i++)
            body->values[i] = effects[i] == LEAVES_ALONE
                                  ? start[i]
                                  : dag_state(parser->inputs->dag, i, effects[i] == KEEPS_REAL);
        read_part(body);
        bool settled = true;
        for (int i = 0; i < body->count; i++) {
            Effect effect = effect_on(body, i, start[i], effects[i]);
            settled &= effect == effects[i];
            effects[i] = reading < HOPEFUL_READINGS ? effect : CHANGES;
        }
        if (settled || parser->complaint)
            return;
        parser->next = first;
    }
}

/* Without a comparison, Fractint goes on to the limit even when z overflows, so such a body's z
 * stops short of that. Returns whether this is one. */
static bool hold_back(Body *body)
{
    Dag *dag = body->parser.inputs->dag;
    Node test = *dag_node(dag, body->values[VARIABLE_RESULT]);
    if (test.varies != VARIES_BY_STEP || test.op == OP_SELECT || test.op == OP_STATE ||
        (test.is_real && test.op != OP_NORM && test.op != OP_CABS))
        return false;
    int *z = &body->values[VARIABLE_Z];
    int small = dag_binary(dag, OP_LESS, dag_unary(dag, OP_NORM, *z),
                           dag_literal(dag, (NumberText){HELD_BACK_NORM, NULL}));
    *z = dag_select(dag, small, *z, dag_state(dag, VARIABLE_Z, false));
    return true;
}

/* Fractint ends an orbit at any division by 0, and some formulas draw with nothing else. One that z
 * or the test depends on shows there, unless z is held back. This tests the others that are not in
 * a branch. */
static void test_hidden_divisions(Sketch *sketch, Dag *dag, bool held_back)
{
    int count = dag->count;
    bool *needed = sketch_needs(sketch, dag);
    bool *reached = memory_zeroed((size_t)count, sizeof *reached);
    for (int state = 0; state < sketch->state_count; state++)
        reached[sketch->next[state]] = true;
    for (int i = count - 1; i >= 0; i--) {
        Node node = *dag_node(dag, i);
        if (!reached[i] || (needed[i] && !held_back) || op_arity(node.op) == 0)
            continue;
        reached[node.a] = true;
        if (op_arity(node.op) == 2)
            reached[node.b] = true;
        if (node.op != OP_DIV || dag_node(dag, node.b)->varies != VARIES_BY_STEP)
            continue;
        /* A divisor that is not a number passes. */
        int vanishes = dag_binary(dag, OP_LESS_EQUAL, dag_unary(dag, OP_NORM, node.b),
                                  dag_constant(dag, DBL_MIN, 0));
        int passes = dag_binary(dag, OP_EQUAL, vanishes, dag_constant(dag, 0, 0));
        sketch->test = dag_binary(dag, OP_AND, sketch->test, passes);
    }
    free(needed);
    free(reached);
}

static void read_ending(Parser *parser, bool in_braces)
{
    if (token_is(parser->next, ":"))
        parser_fail(parser, parser->next, "a body has only one \":\"");
    if (in_braces && !parser_accept(parser, "}"))
        parser_expected(parser, "\"}\"");
    while (in_braces && is_separator(parser->next))
        parser->next++;
    if (parser->next->kind != TOKEN_END)
        parser_expected(parser, "the end");
}

void body_read(Parser *parser, bool in_braces, Sketch *sketch)
{
    Inputs *inputs = parser->inputs;
    /* Fractint's way to a Julia set is ismand and p1. A body without it gets the usual way. */
    int sample = inputs->pixel;
    bool knows_planes = mentions(parser->next, "ismand");
    if (inputs->julia != NO_NODE)
        *(knows_planes ? &inputs->parameters[0] : &inputs->pixel) = inputs->julia;

    Body *body = memory_zeroed(1, sizeof *body);
    body->parser = *parser;
    body->parser.read = read_variable;
    body->parser.assign = assign_variable;
    sketch->unset = body->unset = dag_parameter(inputs->dag, (NumberText){0});
    declare_all(body);
    if (mentions(body->parser.next, ":")) {
        read_part(body);
        while (parser_accept(&body->parser, ":") || parser_accept(&body->parser, "\n"))
            continue;
    }
    sketch->starts_unset = body->has_read_unset;
    if (inputs->julia != NO_NODE && !knows_planes)
        body->values[VARIABLE_Z] = sample;
    size_t bytes = (size_t)body->count * sizeof(int);
    memcpy(sketch->start, body->values, bytes);
    read_loop(body, sketch->start);
    read_ending(&body->parser, in_braces);
    bool held_back = hold_back(body);

    sketch->state_count = body->count;
    sketch->phase_count = 1;
    sketch->next = memcpy(memory_zeroed(bytes, 1), body->values, bytes);
    sketch->test = body->values[VARIABLE_RESULT];
    sketch->c = NO_NODE;
    test_hidden_divisions(sketch, inputs->dag, held_back);
    *parser = body->parser;
    free(body);
}
