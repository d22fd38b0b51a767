/* The page that says what is drawn, and from where. */
#include "viewer/state.h"

#include "base/memory.h"
#include "scene/formulas.h"
#include "viewer/control/actions.h"
#include "viewer/panel/widgets.h"

static void fractal(Viewer *viewer)
{
    Panel *panel = &viewer->panel;
    Scene *scene = &viewer->scene;
    int formula = scene->formula, power = scene->power;
    bool was_julia = scene->julia_re != NULL;
    widget_heading(panel->ui, "Fractal", CONTENT_WIDTH);
    const char *needless = formulas[formula].max_power == 2 ? "power" : NULL;
    if (!field_group(panel->ui, &panel->draft, "Fractal", needless, scene))
        return;
    glide_end(&viewer->glide);
    /* The old view would most likely show nothing of the new fractal. */
    if (scene->formula != formula || scene->power != power ||
        was_julia != (scene->julia_re != NULL))
        action_reset(viewer);
}

typedef struct {
    const char *text, *help;
    void (*action)(Viewer *viewer);
    bool on;
} Button;

static void button_row(Viewer *viewer, const Button buttons[3])
{
    for (int i = 0; i < 3; i++) {
        if (i)
            ui_same_line(GAP);
        bool clicked =
            widget_button(viewer->panel.ui, buttons[i].text, widget_share(CONTENT_WIDTH, 3),
                          buttons[i].on ? BUTTON_CHOSEN : BUTTON_PLAIN);
        ui_tooltip(buttons[i].help);
        if (clicked)
            buttons[i].action(viewer);
    }
}

static void explore(Viewer *viewer)
{
    bool finding = viewer->search.errand.active || viewer->glide.active;
    const Button rows[][3] = {
        {{"Minibrot", "Find the nearest minibrot and fly there (M)",
          finding ? action_escape : action_find, finding},
         {"Autopilot", "Keep flying towards detail (A)", action_autopilot, viewer->piloting},
         {viewer->scene.julia_re ? "Plane" : "Julia set",
          "Cross between the parameter plane and the Julia set of the centre (J)", action_cross,
          false}},
        {{"Inset", "Show the other plane in the corner (I)", action_inset, viewer->inset.wanted},
         {"Orbit", "Show the orbit of the point under the pointer (O)", action_orbit,
          viewer->panel.orbit_shown},
         {"Unskew", "Set the stretch so that a folded formula looks round (U)", action_unskew,
          false}},
        {{"Undo", "Ctrl+Z", action_undo, false},
         {"Redo", "Ctrl+Y", action_redo, false},
         {"Reset", "Frame the whole set (R)", action_reset, false}},
    };
    widget_heading(viewer->panel.ui, "Explore", CONTENT_WIDTH);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        button_row(viewer, rows[i]);
}

void page_view(Viewer *viewer)
{
    Panel *panel = &viewer->panel;
    fractal(viewer);
    widget_heading(panel->ui, "View", CONTENT_WIDTH);
    if (field_group(panel->ui, &panel->draft, "View", NULL, &viewer->scene))
        glide_end(&viewer->glide);
    explore(viewer);
}
