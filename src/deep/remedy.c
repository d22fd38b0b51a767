#include "deep/remedy.h"

#include "base/memory.h"
#include "formula/blank.h"
#include "scene/scene_formula.h"

#define USUAL_CONVERGE "1e-3"

static const Formula *compile_from(const Scene *scene, char *start)
{
    Scene borrowed = *scene;
    borrowed.julia_re = borrowed.julia_im = NULL;
    borrowed.typed.start = start;
    return scene_compile(&borrowed, &(Error){0});
}

bool remedy_is_needed(const Scene *scene)
{
    const Formula *formula = compile_from(scene, scene->typed.start);
    bool blank = formula && formula_is_blank(formula);
    formula_release(formula);
    return blank;
}

/* As under Newton's method: it has poles, and does not drive a large z away. */
static bool seldom_escapes(const Formula *formula)
{
    bool divides = false;
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        divides |= node->op == OP_DIV && formula->nodes[node->b].varies == VARIES_BY_STEP;
    }
    return divides && formula->phases[0].degree == 0;
}

Remedy remedy_find(const Scene *scene, const Starts *starts)
{
    Remedy remedy = {0};
    for (int i = 0; i <= starts->count && !remedy.start; i++) {
        char *start = i < starts->count ? starts->texts[i] : "c";
        const Formula *formula = compile_from(scene, start);
        if (formula && !formula_is_blank(formula) && !formula_has_own_test(formula))
            remedy = (Remedy){text_copy(start),
                              seldom_escapes(formula) ? text_copy(USUAL_CONVERGE) : NULL};
        formula_release(formula);
    }
    return remedy;
}

void remedy_release(Remedy *remedy)
{
    text_replace(&remedy->start, NULL);
    text_replace(&remedy->converge, NULL);
}
