#include "formula/inputs.h"

#include <string.h>

Inputs inputs_create(const FormulaDesc *desc, Dag *dag)
{
    Inputs inputs = {.desc = desc, .dag = dag, .pixel = dag_leaf(dag, OP_PIXEL)};
    inputs.julia = desc->julia.re ? dag_parameter(dag, desc->julia) : NO_NODE;
    for (int i = 0; i < FORMULA_PARAMETERS; i++)
        inputs.parameters[i] = dag_parameter(dag, desc->parameters[i]);
    inputs.power = dag_parameter(dag, (NumberText){desc->power ? desc->power : "2", NULL});
    return inputs;
}

/* k - 1 for the name `stem`k, with k from 1 to `count`; or else -1. */
static int numbered(const char *name, const char *stem, int count)
{
    size_t length = strlen(stem);
    if (strncmp(name, stem, length) != 0 || name[length] < '1' || name[length] > '0' + count)
        return -1;
    return name[length + 1] ? -1 : name[length] - '1';
}

int inputs_common(Inputs *inputs, const char *name)
{
    Dag *dag = inputs->dag;
    if (strcmp(name, "pi") == 0)
        return dag_leaf(dag, OP_PI);
    if (strcmp(name, "e") == 0)
        return dag_unary(dag, OP_EXP, dag_constant(dag, 1, 0));
    int parameter = numbered(name, "p", FORMULA_PARAMETERS);
    if (parameter < 0)
        return NO_NODE;
    inputs->parameters_used |= 1U << parameter;
    return inputs->parameters[parameter];
}

int inputs_bare(Inputs *inputs, const char *name)
{
    if (strcmp(name, "i") == 0)
        return dag_constant(inputs->dag, 0, 1);
    if (strcmp(name, "power") != 0)
        return inputs_common(inputs, name);
    inputs->uses_power = true;
    return inputs->power;
}

static int magnification(const Inputs *inputs)
{
    int zoom = dag_parameter(inputs->dag, (NumberText){inputs->desc->view.zoom, NULL});
    return dag_binary(inputs->dag, OP_MUL, zoom, dag_constant(inputs->dag, 0.5, 0));
}

/* The column and the row, from the top left, of the picture's pixel that holds the sample. */
static int screen_pixel(const Inputs *inputs)
{
    Dag *dag = inputs->dag;
    const FormulaView *view = &inputs->desc->view;
    int offset = dag_binary(dag, OP_SUB, dag_leaf(dag, OP_PIXEL), dag_parameter(dag, view->centre));
    offset = dag_binary(dag, OP_MUL, offset, magnification(inputs));
    double half = view->height / 2.0;
    int place = dag_constant(dag, view->width / 2.0, half);
    for (int part = 0; part < 2; part++) {
        int along = dag_unary(dag, part ? OP_IMAG : OP_REAL, offset);
        int step =
            dag_constant(dag, half * view->to_screen[0][part], -half * view->to_screen[1][part]);
        place = dag_binary(dag, OP_ADD, place, dag_binary(dag, OP_MUL, along, step));
    }
    return dag_unary(dag, OP_FLOOR, place);
}

/* 1 where the column and the row add up to an odd number, and 0 elsewhere. */
static int white_square(const Inputs *inputs)
{
    Dag *dag = inputs->dag;
    int place = screen_pixel(inputs);
    int sum =
        dag_binary(dag, OP_ADD, dag_unary(dag, OP_REAL, place), dag_unary(dag, OP_IMAG, place));
    int half = dag_binary(dag, OP_MUL, sum, dag_constant(dag, 0.5, 0));
    return dag_binary(dag, OP_NOT_EQUAL, half, dag_unary(dag, OP_FLOOR, half));
}

static int view_variable(const Inputs *inputs, const char *name)
{
    Dag *dag = inputs->dag;
    const FormulaView *view = &inputs->desc->view;
    if (strcmp(name, "scrnpix") == 0)
        return screen_pixel(inputs);
    if (strcmp(name, "whitesq") == 0)
        return white_square(inputs);
    if (strcmp(name, "scrnmax") == 0)
        return dag_constant(dag, view->width, view->height);
    if (strcmp(name, "maxit") == 0)
        return dag_constant(dag, view->iterations, 0);
    if (strcmp(name, "center") == 0)
        return dag_parameter(dag, view->centre);
    if (strcmp(name, "magxmag") == 0)
        return dag_pair(dag, magnification(inputs), dag_constant(dag, 1, 0));
    if (strcmp(name, "rotskew") == 0)
        return dag_constant(dag, -view->rotate, 0);
    return NO_NODE;
}

int inputs_body(Inputs *inputs, const char *name)
{
    if (strcmp(name, "pixel") == 0)
        return inputs->pixel;
    if (strcmp(name, "ismand") == 0)
        return dag_constant(inputs->dag, inputs->julia == NO_NODE, 0);
    int node = view_variable(inputs, name);
    inputs->uses_view |= node != NO_NODE;
    return node != NO_NODE ? node : inputs_common(inputs, name);
}

const char *formula_usual_function(int index)
{
    static const char *const usual[FORMULA_FUNCTIONS] = {"sin", "sqr", "sinh", "cosh"};
    return usual[index];
}

const Function *inputs_function(Inputs *inputs, const char *name)
{
    int slot = numbered(name, "fn", FORMULA_FUNCTIONS);
    if (slot < 0)
        return function_find(name);
    inputs->functions_used |= 1U << slot;
    const char *chosen = inputs->desc->functions[slot];
    return function_find(chosen ? chosen : formula_usual_function(slot));
}
