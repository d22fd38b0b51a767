#include "fuzz.h"

#include "scene/scene_formula.h"
#include "scene/settings.h"

#include <stdlib.h>

static void check_graph(const Formula *formula)
{
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        const int operands[] = {node->a, node->b, node->c};
        for (int k = 0; k < 3; k++)
            if (k < op_arity(node->op) ? operands[k] < 0 || operands[k] >= i ||
                                             formula->nodes[operands[k]].varies > node->varies
                                       : operands[k] != NO_NODE)
                abort();
        if (node->op == OP_STATE && node->n >= formula->state_count)
            abort();
    }
    for (int state = 0; state < formula->state_count; state++)
        if (formula->nodes[formula->start[state]].varies == VARIES_BY_STEP)
            abort();
}

static bool read_formula(Import *import, char *text, Scene *scene)
{
    if (!setting_parse(setting_find("formula"), scene, text, import->err))
        return false;
    const Formula *formula = scene_compile(scene, import->err);
    if (formula)
        check_graph(formula);
    formula_release(formula);
    return formula != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_scene(data, size, read_formula);
    return 0;
}
