/* The page of palettes, the gradient editor, and the colour settings. */
#include "viewer/state.h"

#include "viewer/panel/gradient.h"
#include "viewer/panel/widgets.h"

#define CHIP_COLUMNS 5
#define CHIP_HEIGHT 20
#define STRIP_HEIGHT 28
#define HANDLE_RADIUS 6
#define MOST_HANDLES 48 /* an imported palette can have hundreds of stops */

static void palette_chips(Viewer *viewer)
{
    Ui *ui = viewer->panel.ui;
    Palette *own = &viewer->scene.look.palette;
    for (int i = 0; palette_name(i); i++) {
        if (i % CHIP_COLUMNS)
            ui_same_line(GAP);
        Area area =
            ui_area(palette_name(i), widget_share(CONTENT_WIDTH, CHIP_COLUMNS), CHIP_HEIGHT);
        ui_tooltip(palette_name(i));
        Palette palette = palette_built_in(i);
        if (area.clicked)
            *own = palette;
        Box box = area.box;
        widget_gradient(ui, (Box){box.x + 1, box.y + 1, box.width - 2, box.height - 2}, &palette);
        bool chosen = palette_equal(own, &palette);
        ui_outline(ui, box, 3, chosen ? 2 : 1, chosen || area.hovered ? COLOUR_TEXT : COLOUR_EDGE);
    }
}

static void draw_handle(Ui *ui, Box strip, const PaletteStop *stop, bool chosen)
{
    Spot centre = {strip.x + stop->position * strip.width, strip.y + strip.height + 2};
    ui_dot(ui, centre, HANDLE_RADIUS + 1, COLOUR_CARD);
    ui_dot(ui, centre, HANDLE_RADIUS, chosen ? COLOUR_ACCENT : COLOUR_DIM);
    ui_dot(ui, centre, HANDLE_RADIUS - (chosen ? 2 : 1), widget_colour(stop->rgb));
}

static void gradient_strip(Panel *panel, Palette *palette)
{
    Area area = ui_area("gradient", CONTENT_WIDTH, STRIP_HEIGHT + HANDLE_RADIUS + 4);
    ui_tooltip("Click to add a stop; drag one to move it");
    Box strip = {area.box.x + HANDLE_RADIUS, area.box.y, CONTENT_WIDTH - 2 * HANDLE_RADIUS,
                 STRIP_HEIGHT};
    double position = clamp((area.pointer.x - strip.x) / strip.width, 0, 1);
    if (panel->stop >= palette->stop_count)
        panel->stop = 0;
    if (area.pressed) {
        panel->stop = gradient_nearest(palette, position);
        if (fabs(palette->stops[panel->stop].position - position) * strip.width > HANDLE_RADIUS)
            panel->stop = gradient_add(palette, position);
        panel->grip = position;
    } else if (area.held && position != panel->grip) {
        panel->stop = gradient_move(palette, panel->stop, position);
        panel->grip = position;
    }
    widget_gradient(panel->ui, strip, palette);
    for (int i = 0; i < palette->stop_count && palette->stop_count <= MOST_HANDLES; i++)
        draw_handle(panel->ui, strip, &palette->stops[i], false);
    draw_handle(panel->ui, strip, &palette->stops[panel->stop], true);
}

static void gradient_editor(Viewer *viewer)
{
    Panel *panel = &viewer->panel;
    Palette *palette = &viewer->scene.look.palette;
    gradient_strip(panel, palette);
    double width = widget_share(CONTENT_WIDTH, 3);
    widget_swatch(panel->ui, width, palette->stops[panel->stop].rgb);
    ui_tooltip("The colour of the chosen stop");
    ui_same_line(GAP);
    if (widget_button(panel->ui, "Remove", width, BUTTON_PLAIN))
        panel->stop = gradient_remove(palette, panel->stop);
    ui_same_line(GAP);
    if (widget_button(panel->ui, "Import\u2026", width, BUTTON_PLAIN))
        opening_browse(viewer, true);
    ui_tooltip("A .kfp, .map, .ugr, .ggr or .gpl file");
}

void page_colour(Viewer *viewer)
{
    Panel *panel = &viewer->panel;
    widget_heading(panel->ui, "Palette", CONTENT_WIDTH);
    palette_chips(viewer);
    ui_space(1, 0);
    gradient_editor(viewer);
    widget_heading(panel->ui, "Colour", CONTENT_WIDTH);
    field_group(panel->ui, &panel->draft, "Colour", "palette", &viewer->scene);
    widget_label(panel->ui, "Cycle", "keep turning the palette (C)");
    widget_switch(panel->ui, "cycle", &viewer->cycling);
    widget_heading(panel->ui, "Layers", CONTENT_WIDTH);
    field_group(panel->ui, &panel->draft, "Layers", NULL, &viewer->scene);
}
