#include "formula/sketch.h"

#include "base/memory.h"
#include "formula/growth.h"

#include <stdlib.h>

/* New indices, or NO_NODE for what is dropped. */
typedef struct {
    int *nodes;
    int states[SKETCH_MAX_STATES];
    int node_count, state_count;
} Renumbering;

typedef struct {
    bool *marks;
    int *stack;
    int height;
} Marking;

static void visit(Marking *marking, int node)
{
    if (node != NO_NODE && !marking->marks[node]) {
        marking->marks[node] = true;
        marking->stack[marking->height++] = node;
    }
}

static void visit_state(Marking *marking, const Sketch *sketch, int state, Renumbering *kept)
{
    kept->states[state] = 0;
    visit(marking, sketch->start[state]);
    for (int phase = 0; phase < sketch->phase_count; phase++)
        visit(marking, sketch->next[phase * sketch->state_count + state]);
}

static Renumbering find_live(const Sketch *sketch, const Dag *dag)
{
    size_t count = (size_t)dag->count;
    Renumbering kept = {.nodes = memory_zeroed(count, sizeof(int))};
    for (int state = 0; state < sketch->state_count; state++)
        kept.states[state] = NO_NODE;
    Marking marking = {memory_zeroed(count, sizeof(bool)), memory_zeroed(count, sizeof(int)), 0};
    visit_state(&marking, sketch, 0, &kept);
    visit(&marking, sketch->test);
    visit(&marking, sketch->c);
    while (marking.height > 0) {
        const Node *node = dag_node(dag, marking.stack[--marking.height]);
        if (node->op == OP_STATE)
            visit_state(&marking, sketch, node->n, &kept);
        visit(&marking, node->a);
        visit(&marking, node->b);
        visit(&marking, node->c);
    }
    for (int i = 0; i < dag->count; i++)
        kept.nodes[i] = marking.marks[i] ? kept.node_count++ : NO_NODE;
    for (int state = 0; state < sketch->state_count; state++)
        if (kept.states[state] != NO_NODE)
            kept.states[state] = kept.state_count++;
    free(marking.marks);
    free(marking.stack);
    return kept;
}

bool *sketch_needs(const Sketch *sketch, const Dag *dag)
{
    Renumbering kept = find_live(sketch, dag);
    bool *needs = memory_zeroed((size_t)dag->count, sizeof *needs);
    for (int i = 0; i < dag->count; i++)
        needs[i] = kept.nodes[i] != NO_NODE;
    free(kept.nodes);
    return needs;
}

static int renumbered(const Renumbering *kept, int node)
{
    return node == NO_NODE ? NO_NODE : kept->nodes[node];
}

static void copy_nodes(Formula *formula, const Dag *dag, const Renumbering *kept)
{
    formula->nodes = memory_zeroed((size_t)kept->node_count, sizeof(Node));
    formula->numbers = memory_zeroed((size_t)kept->node_count, sizeof(Number));
    for (int i = 0; i < dag->count; i++) {
        if (kept->nodes[i] == NO_NODE)
            continue;
        Node node = *dag_node(dag, i);
        node.a = renumbered(kept, node.a);
        node.b = renumbered(kept, node.b);
        node.c = renumbered(kept, node.c);
        if (node.op == OP_STATE)
            node.n = kept->states[node.n];
        if (node.op == OP_NUMBER) {
            const Number *number = &dag->numbers[node.n];
            node.n = formula->number_count++;
            formula->numbers[node.n] = (Number){text_copy(number->re), text_copy(number->im)};
        }
        formula->nodes[formula->node_count++] = node;
    }
}

static int *copy_states(const Sketch *sketch, const int *nodes, const Renumbering *kept)
{
    int *copy = memory_zeroed((size_t)kept->state_count, sizeof(int));
    for (int state = 0; state < sketch->state_count; state++)
        if (kept->states[state] != NO_NODE)
            copy[kept->states[state]] = kept->nodes[nodes[state]];
    return copy;
}

static void order_phase(const Formula *formula, Phase *phase)
{
    /* One more in front, for NO_NODE. */
    bool *room = memory_zeroed((size_t)formula->node_count + 1, sizeof(bool));
    bool *needed = room + 1;
    needed[phase->test] = true;
    for (int state = 0; state < formula->state_count; state++)
        needed[phase->next[state]] = true;
    for (int i = formula->node_count - 1; i >= 0; i--) {
        const Node *node = &formula->nodes[i];
        if (needed[i])
            needed[node->a] = needed[node->b] = needed[node->c] = true;
    }
    phase->order = memory_zeroed((size_t)formula->node_count, sizeof(int));
    for (int i = 0; i < formula->node_count; i++)
        if (needed[i] && formula->nodes[i].varies == VARIES_BY_STEP)
            phase->order[phase->order_count++] = i;
    free(room);
}

/* To be the start of a z that no step reads is not enough. */
static bool is_read(const Formula *formula, int value)
{
    for (int i = 0; i < formula->node_count && value != NO_NODE; i++) {
        const Node *node = &formula->nodes[i];
        if (node->a == value || node->b == value || node->c == value ||
            (node->op == OP_STATE && formula->start[node->n] == value))
            return true;
    }
    return false;
}

static Formula *assemble(const Sketch *sketch, const Inputs *inputs, const Renumbering *kept)
{
    Formula *formula = formula_allocate();
    copy_nodes(formula, inputs->dag, kept);
    formula->state_count = kept->state_count;
    formula->start = copy_states(sketch, sketch->start, kept);
    formula->phase_count = sketch->phase_count;
    formula->phases = memory_zeroed((size_t)sketch->phase_count, sizeof(Phase));
    for (int i = 0; i < sketch->phase_count; i++) {
        Phase *phase = &formula->phases[i];
        phase->next = copy_states(sketch, sketch->next + (ptrdiff_t)i * sketch->state_count, kept);
        phase->test = renumbered(kept, sketch->test);
        order_phase(formula, phase);
        phase->degree = growth_degree(formula, phase);
    }
    formula->c = renumbered(kept, sketch->c);
    formula->carries_over =
        sketch->starts_unset || is_read(formula, renumbered(kept, sketch->unset));
    formula->own_radius = growth_own_radius(formula);
    formula->parameters_used = inputs->parameters_used;
    formula->functions_used = inputs->functions_used;
    formula->uses_power = inputs->uses_power;
    formula->uses_view = inputs->uses_view;
    return formula;
}

const Formula *sketch_finish(const Sketch *sketch, const Inputs *inputs, Error *err)
{
    Renumbering kept = find_live(sketch, inputs->dag);
    const Formula *formula = NULL;
    if (inputs->dag->is_full || kept.node_count > FORMULA_MAX_NODES)
        error_set(err, ERROR_INPUT, "it has more than %d operations", FORMULA_MAX_NODES);
    else if (kept.state_count > FORMULA_MAX_STATES)
        error_set(err, ERROR_INPUT, "it keeps more than %d variables from one step to the next",
                  FORMULA_MAX_STATES);
    else
        formula = assemble(sketch, inputs, &kept);
    free(kept.nodes);
    return formula;
}
