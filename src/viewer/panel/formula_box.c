#include "viewer/panel/formula_box.h"

#include "base/memory.h"
#include "base/str.h"
#include "base/utf8.h"
#include "scene/scene_formula.h"
#include "scene/settings.h"
#include "scene/view.h"
#include "viewer/ui/widgets.h"

#include <stdlib.h>
#include <string.h>

#define MOST_LINES 12
#define TOOL_WIDTH 20
#define EXCERPT_BEFORE 22 /* bytes of the line that are shown before the fault */
#define EXCERPT_AFTER 60
#define EXCERPT_INSET 7

void formula_box_clear(FormulaBox *box)
{
    hybrid_release(&box->hybrid);
    text_replace(&box->source, NULL);
    text_replace(&box->problem, NULL);
}

static void load(FormulaBox *box, const Scene *scene)
{
    formula_box_clear(box);
    box->source = text_copy(scene_formula_text(scene));
    box->hybrid = hybrid_split(box->source);
}

/* A step's own message counts columns as its box shows them. */
static void explain(FormulaBox *box, const Error *whole)
{
    text_replace(&box->problem, text_copy(whole->message));
    box->problem_step = -1;
    for (int i = 0; i < box->hybrid.count && box->problem_step < 0; i++) {
        Error err = {0};
        TextPlace place = {0};
        const Formula *formula =
            formula_compile(&(FormulaDesc){.text = box->hybrid.steps[i]}, &place, &err);
        if (!formula) {
            text_replace(&box->problem, text_copy(err.message));
            box->problem_step = i;
            box->problem_offset = place.offset;
        }
        formula_release(formula);
    }
}

/* The text of a tuned formula goes back to its name, and so to its tuned code. */
static const char *name_or_text(const char *text)
{
    for (int i = 0; i < TUNED_FORMULA_COUNT; i++)
        if (strcmp(text, formulas[i].text) == 0)
            return formulas[i].name;
    return text;
}

/* Text that is typed over a named formula has no use for that one's start, as an edit of it has. */
static bool replaces_named(const Scene *scene, const char *text)
{
    const NamedFormula *named = scene_named_formula(scene);
    return named && scene->formula >= TUNED_FORMULA_COUNT && 2 * strlen(text) < strlen(named->text);
}

static bool refuses_body(FormulaBox *box)
{
    for (int i = 0; i < box->hybrid.count && box->hybrid.count > 1; i++) {
        if (formula_is_body(box->hybrid.steps[i])) {
            text_replace(&box->problem,
                         text_copy("a body cannot be a step of a hybrid; remove the other steps"));
            box->problem_step = -1;
            return true;
        }
    }
    return false;
}

static bool commit(FormulaBox *box, Scene *scene)
{
    if (refuses_body(box))
        return false;
    char *text = hybrid_join(&box->hybrid);
    Scene edited = scene_copy(scene);
    if (replaces_named(scene, text))
        scene_choose_formula(&edited, 0);
    scene_spell_out(&edited);
    Error err = {0};
    bool ok = setting_parse(setting_find("formula"), &edited, name_or_text(text), &err) &&
              scene_check(&edited, &err);
    if (ok && !edited.typed.text && name_or_text(text) == text) {
        scene_choose_formula(&edited, edited.formula);
        view_go_home(&edited);
    }
    if (ok) {
        scene_assign(scene, &edited);
        text_replace(&box->source, text_copy(scene_formula_text(scene)));
        text_replace(&box->problem, NULL);
    } else {
        explain(box, &err);
    }
    scene_release(&edited);
    free(text);
    return ok;
}

static char *printable_part(const char *text, size_t length)
{
    char *part = text_format("%.*s", (int)length, text);
    text_replace(&part, utf8_printable(part));
    return part;
}

/* The line round the fault, with a mark on it. */
static void draw_excerpt(Ui *ui, const char *text, int offset)
{
    int first = offset;
    while (first > 0 && text[first - 1] != '\n' && offset - first < EXCERPT_BEFORE)
        first--;
    const char *at = text + offset;
    size_t rest = strcspn(at, "\n");
    size_t word = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
    char *before = printable_part(text + first, (size_t)(offset - first));
    char *fault = rest ? printable_part(at, word ? word : 1) : text_copy("  ");
    char *line = printable_part(text + first, (size_t)(offset - first) +
                                                  (rest < EXCERPT_AFTER ? rest : EXCERPT_AFTER));
    Box box = ui_space(CONTENT_WIDTH, ROW_HEIGHT - GAP);
    box.x += EXCERPT_INSET;
    box.width -= EXCERPT_INSET;
    Box mark = {box.x + ui_measure(ui, FONT_BODY, before, 0).x - 1, box.y,
                ui_measure(ui, FONT_BODY, fault, 0).x + 2, box.height};
    ui_fill(ui, mark, 2, COLOUR_PROBLEM_WELL);
    ui_fill(ui, (Box){mark.x, mark.y + mark.height - 2, mark.width, 2}, 0, COLOUR_PROBLEM);
    widget_text(ui, box, 0, FONT_BODY, COLOUR_TEXT, line);
    free(before);
    free(fault);
    free(line);
}

static int count_lines(const char *text)
{
    int lines = 1;
    for (const char *at = text; lines < MOST_LINES && (at = strchr(at, '\n')); at++)
        lines++;
    return lines;
}

static bool tool(Ui *ui, Icon icon, const char *help)
{
    ui_same_line(icon == ICON_UP ? 2 : 0);
    bool clicked = widget_icon(ui, icon, TOOL_WIDTH).clicked;
    ui_tooltip(help);
    return clicked;
}

/* Returns whether the steps changed. `typing` is set if the cursor is in this one. */
static bool draw_step(Ui *ui, FormulaBox *box, int index, bool *typing)
{
    Hybrid *hybrid = &box->hybrid;
    bool listed = hybrid->count > 1;
    bool wrong = box->problem && (box->problem_step == index || box->problem_step < 0);
    ui_push_id(&hybrid->steps[index]);
    if (box->wants_keys)
        ui_focus_next(ui);
    box->wants_keys = false;
    Entered entered = ui_text_box(ui, hybrid->steps[index], count_lines(hybrid->steps[index]),
                                  !formula_is_body(hybrid->steps[index]),
                                  CONTENT_WIDTH - (listed ? 2 * TOOL_WIDTH + 2 : 0),
                                  wrong ? COLOUR_PROBLEM_WELL : COLOUR_WELL);
    *typing |= entered.active;
    if (entered.edited)
        text_replace(&hybrid->steps[index], entered.edited);
    bool raised = listed && tool(ui, ICON_UP, "Swap this step with the one before it");
    bool removed = listed && tool(ui, ICON_CROSS, "Remove this step");
    ui_pop_id();
    if (raised) {
        char **other = &hybrid->steps[(index + hybrid->count - 1) % hybrid->count];
        char *step = hybrid->steps[index];
        hybrid->steps[index] = *other;
        *other = step;
    }
    if (removed)
        hybrid_remove(hybrid, index);
    return entered.edited || raised || removed;
}

static bool offer_step(Ui *ui, Hybrid *hybrid)
{
    if (hybrid->count == FORMULA_MAX_PHASES || formula_is_body(hybrid->steps[0]))
        return false;
    bool added = widget_button(ui, "Add a step", CONTENT_WIDTH, BUTTON_PLAIN);
    ui_tooltip("A hybrid applies its steps in turn, one in each iteration");
    if (added) {
        bool folds = strstr(hybrid->steps[hybrid->count - 1], "abs") != NULL;
        hybrid_insert(hybrid, hybrid->count, folds ? "z^2 + c" : "abs(z)^2 + c");
    }
    return added;
}

bool formula_box_draw(Ui *ui, FormulaBox *box, Scene *scene)
{
    if (!str_same(box->source, scene_formula_text(scene)))
        load(box, scene);
    bool edited = false;
    bool typing = false;
    for (int i = 0; i < box->hybrid.count; i++)
        edited |= draw_step(ui, box, i, &typing);
    bool changed = edited && commit(box, scene);
    /* The problem takes the button's place, so that the rows below move little. */
    if (box->problem) {
        if (box->problem_step >= 0)
            draw_excerpt(ui, box->hybrid.steps[box->problem_step], box->problem_offset);
        widget_paragraph(ui, COLOUR_PROBLEM, box->problem);
    } else if (offer_step(ui, &box->hybrid)) {
        changed |= commit(box, scene);
    }
    /* A "then" that was typed gets a box of its own, and a name turns into its text. */
    if (!typing && !box->problem)
        load(box, scene);
    return changed;
}
