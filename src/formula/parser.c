#include "formula/parser.h"

#include "base/memory.h"
#include "formula/signed_zero.h"

#include <stdlib.h>
#include <string.h>

/* The node that stands in for a value after a failure. */
#define ANY_NODE 0

typedef enum { LEVEL_LOGIC, LEVEL_COMPARISON, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_POWER } Level;

typedef struct {
    const char *sign;
    Level level;
    Op op;
    bool swapped;
} Operator;

/* As in Fractint, && binds no more tightly than ||. */
static const Operator operators[] = {
    {"+", LEVEL_SUM, OP_ADD, false},
    {"-", LEVEL_SUM, OP_SUB, false},
    {"*", LEVEL_PRODUCT, OP_MUL, false},
    {"/", LEVEL_PRODUCT, OP_DIV, false},
    {"^", LEVEL_POWER, OP_POW, false},
    {"<", LEVEL_COMPARISON, OP_LESS, false},
    {">", LEVEL_COMPARISON, OP_LESS, true},
    {"<=", LEVEL_COMPARISON, OP_LESS_EQUAL, false},
    {">=", LEVEL_COMPARISON, OP_LESS_EQUAL, true},
    {"==", LEVEL_COMPARISON, OP_EQUAL, false},
    {"!=", LEVEL_COMPARISON, OP_NOT_EQUAL, false},
    {"&&", LEVEL_LOGIC, OP_AND, false},
    {"||", LEVEL_LOGIC, OP_OR, false},
};

static bool in_body(const Parser *parser)
{
    return parser->assign != NULL;
}

void parser_fail(Parser *parser, const Token *at, const char *format, ...)
{
    if (!parser->complaint) {
        va_list args;
        va_start(args, format);
        parser->complaint = text_vformat(format, args);
        va_end(args);
        parser->culprit = at;
    }
    while (parser->next->kind != TOKEN_END)
        parser->next++;
}

/* What was most likely meant, where a token stands that cannot. */
static const char *advice_for(const Parser *parser, const char *expected)
{
    const Token *found = parser->next;
    if (strstr(expected, "operator") && !token_is(found, "then") &&
        (found->kind == TOKEN_NAME || token_is(found, "(")))
        return "; a product needs \"*\"";
    if (token_is(found, "*") && found != parser->first && token_is(found - 1, "*"))
        return "; a power is written with \"^\"";
    return "";
}

void parser_expected(Parser *parser, const char *what)
{
    const Token *found = parser->next;
    if (found->kind == TOKEN_WRONG)
        parser_fail(parser, found, "%s", found->text);
    else if (found->kind == TOKEN_END)
        parser_fail(parser, found, "expected %s, found the end", what);
    else if (token_is(found, "\n"))
        parser_fail(parser, found, "expected %s, found the end of the line", what);
    else
        parser_fail(parser, found, "expected %s, found \"%.40s\"%s", what, found->text,
                    advice_for(parser, what));
}

bool parser_accept(Parser *parser, const char *text)
{
    bool found = token_is(parser->next, text);
    parser->next += found;
    return found;
}

void parser_descend(Parser *parser)
{
    if (++parser->nesting > FORMULA_MAX_NESTING)
        parser_fail(parser, parser->next, "this is nested more than %d deep", FORMULA_MAX_NESTING);
}

static void require(Parser *parser, const char *sign, const char *what)
{
    if (!parser_accept(parser, sign))
        parser_expected(parser, what);
}

/* The tokens of a number with or without a minus, if one is at `at`; or else 0. */
static int signed_length(const Token *at)
{
    int minus = token_is(at, "-");
    return at[minus].kind == TOKEN_NUMBER ? minus + 1 : 0;
}

static char *signed_text(const Token *at)
{
    return token_is(at, "-") ? text_format("-%s", at[1].text) : text_copy(at->text);
}

/* Two numbers with a comma between them and one of `endings` after, as one literal; or NO_NODE. */
static int parse_literal_pair(Parser *parser, const char *endings)
{
    const Token *re = parser->next;
    if (!signed_length(re) || !token_is(re + signed_length(re), ","))
        return NO_NODE;
    const Token *im = re + signed_length(re) + 1;
    if (!signed_length(im) || !strchr(endings, im[signed_length(im)].text[0]))
        return NO_NODE;
    parser->next = im + signed_length(im);
    char *parts[] = {signed_text(re), signed_text(im)};
    int node = dag_literal(parser->inputs->dag, (NumberText){parts[0], parts[1]});
    free(parts[0]);
    free(parts[1]);
    return node;
}

/* Two numbers are always one complex number. Two expressions are if `pairs`. */
static int parse_brackets(Parser *parser, bool pairs)
{
    require(parser, "(", "\"(\"");
    int node = parse_literal_pair(parser, ")");
    if (node == NO_NODE) {
        node = parse_expression(parser);
        if (!pairs && token_is(parser->next, ","))
            parser_fail(parser, parser->next, "expected \")\": a function takes one argument");
        if (parser_accept(parser, ","))
            node = dag_pair(parser->inputs->dag, node, parse_expression(parser));
    }
    require(parser, ")", "an operator or \")\"");
    return node;
}

int parse_group(Parser *parser)
{
    return parse_brackets(parser, true);
}

static int parse_choice(Parser *parser)
{
    require(parser, "(", "\"(\"");
    int nodes[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = parse_expression(parser);
        require(parser, i < 2 ? "," : ")", i < 2 ? "an operator or \",\"" : "an operator or \")\"");
    }
    return dag_select(parser->inputs->dag, nodes[0], nodes[1], nodes[2]);
}

static int parse_call(Parser *parser, const Function *function)
{
    static const Token last_square = {TOKEN_NAME, 0, "lastsqr"};
    Dag *dag = parser->inputs->dag;
    int argument = parse_brackets(parser, in_body(parser));
    if (in_body(parser) && !function->build && function->op == OP_SQR)
        parser->assign(parser, &last_square, dag_unary(dag, OP_NORM, argument));
    return in_body(parser) && !function->build ? signed_unary(dag, function->op, argument)
                                               : function_apply(function, dag, argument);
}

static void refuse_call(Parser *parser, const Token *name)
{
    static const char *const spellings[][2] = {
        {"ln", "log"},      {"re", "real"},        {"im", "imag"},     {"cot", "cotan"},
        {"coth", "cotanh"}, {"arcsin", "asin"},    {"arccos", "acos"}, {"arctan", "atan"},
        {"mod", "cabs"},    {"conjugate", "conj"}, {"pow", "^"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (token_is(name, spellings[i][0]))
            parser_fail(parser, name, "there is no function called \"%s\"; write \"%s\"",
                        name->text, spellings[i][1]);
    parser_fail(parser, name, "there is no function called \"%.40s\"; a product needs \"*\"",
                name->text);
}

static int parse_name(Parser *parser)
{
    const Token *name = parser->next++;
    bool is_called = token_is(parser->next, "(");
    if (is_called && token_is(name, "if"))
        return parse_choice(parser);
    const Function *function =
        is_called || !in_body(parser) ? inputs_function(parser->inputs, name->text) : NULL;
    if (function)
        return parse_call(parser, function);
    if (is_called && token_is(name, "srand"))
        parser_fail(parser, name, "random numbers (srand) are not supported");
    else if (is_called)
        refuse_call(parser, name);
    int node = parser->complaint ? NO_NODE : parser->read(parser, name);
    return node == NO_NODE ? ANY_NODE : node;
}

static int parse_number(Parser *parser)
{
    const char *digits = parser->next++->text;
    bool imaginary = !in_body(parser) && parser_accept(parser, "i");
    return dag_literal(parser->inputs->dag,
                       imaginary ? (NumberText){NULL, digits} : (NumberText){digits, NULL});
}

static int parse_from(Parser *parser, int left, Level least);
static int parse_value(Parser *parser);

/* Fractint reads -z^2 as (-z)^2, and takes a minus before a number as a part of it. */
static int parse_negated(Parser *parser)
{
    Dag *dag = parser->inputs->dag;
    bool is_number = parser->next->kind == TOKEN_NUMBER;
    int node = parse_value(parser);
    if (!in_body(parser))
        return dag_unary(dag, OP_NEG, parse_from(parser, node, LEVEL_POWER));
    return is_number ? dag_unary(dag, OP_NEG, node) : signed_unary(dag, OP_NEG, node);
}

static int parse_value(Parser *parser)
{
    Dag *dag = parser->inputs->dag;
    parser_descend(parser);
    int node = ANY_NODE;
    if (parser->next->kind == TOKEN_NUMBER) {
        node = parse_number(parser);
    } else if (parser->next->kind == TOKEN_NAME) {
        node = parse_name(parser);
    } else if (token_is(parser->next, "(")) {
        node = parse_group(parser);
    } else if (parser_accept(parser, "|")) {
        node = dag_unary(dag, OP_NORM, parse_expression(parser));
        require(parser, "|", "an operator or \"|\"");
    } else if (parser_accept(parser, "-")) {
        node = parse_negated(parser);
    } else if (parser_accept(parser, "+")) {
        node = parse_value(parser);
    } else {
        parser_expected(parser, "a number, a name or \"(\"");
    }
    parser->nesting--;
    return node;
}

static int combine(Parser *parser, const Operator *operation, int left, int right)
{
    Dag *dag = parser->inputs->dag;
    int node = (in_body(parser) ? signed_binary : dag_binary)(
        dag, operation->op, operation->swapped ? right : left, operation->swapped ? left : right);
    int exponent = 0;
    if (!in_body(parser) || operation->op != OP_POW || !dag_whole(dag, right, &exponent) ||
        exponent >= 0)
        return node;
    /* In Fractint every power of 0 is 0, and formulas that start there rely on it. */
    int not_zero = dag_binary(dag, OP_OR, left, dag_unary(dag, OP_IMAG, left));
    return dag_select(dag, not_zero, node, dag_constant(dag, 0, 0));
}

static const Operator *next_operator(const Parser *parser, Level least)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].level >= least && token_is(parser->next, operators[i].sign))
            return &operators[i];
    return NULL;
}

static int parse_from(Parser *parser, int left, Level least)
{
    for (const Operator *found; (found = next_operator(parser, least));) {
        parser->next++;
        int right = parse_value(parser);
        /* Fractint reads a^b^c as (a^b)^c. */
        if (found->level < LEVEL_POWER) {
            right = parse_from(parser, right, found->level + 1);
        } else if (!in_body(parser)) {
            parser_descend(parser);
            right = parse_from(parser, right, LEVEL_POWER);
            parser->nesting--;
        }
        left = combine(parser, found, left, right);
    }
    return left;
}

int parse_rest(Parser *parser, int first)
{
    return parse_from(parser, first, LEVEL_LOGIC);
}

int parse_expression(Parser *parser)
{
    const Token *name = parser->next;
    if (!in_body(parser) || name->kind != TOKEN_NAME || !token_is(name + 1, "="))
        return parse_rest(parser, parse_value(parser));
    parser->next += 2;
    parser_descend(parser);
    /* Fractint reads "u = 1,0" as one complex number. */
    int node = parse_literal_pair(parser, ",\n:}");
    if (node == NO_NODE)
        node = parse_expression(parser);
    parser->nesting--;
    parser->assign(parser, name, node);
    return node;
}
