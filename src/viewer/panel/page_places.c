#include "viewer/panel/page_places.h"

#include "base/memory.h"
#include "viewer/panel/status.h"
#include "viewer/ui/widgets.h"

#include <stdlib.h>

#define CAPTION_HEIGHT 20
#define CORNER_SIDE 20
#define RENAME_WIDTH 240
#define BUTTON_WIDTH 72

static void describe(const Place *place)
{
    char *text = text_copy(place->title);
    if (place->note)
        text_append(&text, ": %s", place->note);
    if (place->scene.re) {
        char *zoom = status_zoom_text(&place->scene);
        text_append(&text, "\nZoom %s", zoom);
        free(zoom);
    }
    ui_tooltip(text);
    free(text);
}

/* Draws the disc of a button in a bookmark's corner, `order` places from the right. Returns whether
 * the pointer is on it. */
static bool corner_button(Ui *ui, const Area *area, int order, Spot *centre)
{
    *centre =
        (Spot){area->box.x + area->box.width + CORNER_SIDE / 2.0 - (order + 1) * (CORNER_SIDE + 3),
               area->box.y + CORNER_SIDE / 2.0 + 3};
    ui_dot(ui, *centre, CORNER_SIDE / 2.0, COLOUR_CARD);
    return hypot(area->pointer.x - centre->x, area->pointer.y - centre->y) < CORNER_SIDE / 2.0;
}

static bool renaming_pencil(Ui *ui, const Area *area)
{
    Spot centre;
    bool on = corner_button(ui, area, 1, &centre);
    uint32_t colour = on ? COLOUR_ACCENT : COLOUR_DIM;
    ui_line(ui, (Spot){centre.x - 2.5, centre.y + 1.5}, (Spot){centre.x + 4, centre.y - 5}, 3.5,
            colour);
    ui_line(ui, (Spot){centre.x - 5.5, centre.y + 4.5}, (Spot){centre.x - 3, centre.y + 2}, 1.5,
            colour);
    if (on)
        ui_tooltip("Rename");
    return on;
}

static bool removal_cross(Ui *ui, const Area *area)
{
    Spot centre;
    bool on = corner_button(ui, area, 0, &centre);
    for (int side = -4; side <= 4; side += 8)
        ui_line(ui, (Spot){centre.x - 4, centre.y - side}, (Spot){centre.x + 4, centre.y + side},
                1.5, on ? COLOUR_PROBLEM : COLOUR_DIM);
    return on;
}

static void confirm_removal(const PanelContext *context, int index, bool asked, double width)
{
    Ui *ui = context->ui;
    if (!ui_menu_begin(ui, "remove", asked, width))
        return;
    bool sure = widget_item(ui, "Delete bookmark", width - 2 * GAP, COLOUR_PROBLEM).clicked;
    if (sure)
        actions_push(context->actions, (Action){ACTION_REMOVE_PLACE, .number = index});
    ui_menu_end(sure);
}

static void ask_name(const PanelContext *context, int index, bool asked, char **name)
{
    Ui *ui = context->ui;
    if (!ui_menu_begin(ui, "rename", asked, RENAME_WIDTH))
        return;
    if (asked) {
        text_replace(name, text_copy(context->model->places->items[index].title));
        ui_focus_next(ui);
    }
    bool named = field_text(ui, "New name", RENAME_WIDTH - BUTTON_WIDTH - 3 * GAP, name);
    ui_same_line(GAP);
    named |= widget_button(ui, "Rename", BUTTON_WIDTH, BUTTON_MAIN);
    if (named)
        actions_push(context->actions,
                     (Action){ACTION_RENAME_PLACE, .number = index, .text = *name});
    ui_menu_end(named);
}

static bool tile(const PanelContext *context, PlacesForm *form, int index)
{
    const Place *place = &context->model->places->items[index];
    Ui *ui = context->ui;
    double width = widget_share(CONTENT_WIDTH, 2);
    double height = floor(width * THUMBNAIL_HEIGHT / THUMBNAIL_WIDTH);
    ui_push_id(place->title);
    Area area = ui_area("place", width, height + CAPTION_HEIGHT);
    Box picture = {area.box.x, area.box.y, width, height};
    if (area.visible && !place->texture)
        actions_push(context->actions, (Action){ACTION_WANT_THUMBNAIL, .number = index});
    if (place->texture)
        ui_image(ui, picture, WELL_RADIUS, place->texture);
    else
        ui_fill(ui, picture, WELL_RADIUS, place->scene.re ? COLOUR_WELL : COLOUR_PROBLEM_WELL);
    if (!place->scene.re)
        widget_text(ui, picture, 0.5, FONT_BODY, COLOUR_PROBLEM, "Damaged");
    ui_outline(ui, picture, WELL_RADIUS, 1, area.hovered ? COLOUR_ACCENT : COLOUR_EDGE);
    widget_text(ui, (Box){picture.x + 1, picture.y + height, width - 2, CAPTION_HEIGHT}, 0,
                FONT_SMALL, area.hovered ? COLOUR_TEXT : COLOUR_DIM, place->title);

    bool crossed = place->path && area.hovered && removal_cross(ui, &area);
    bool pencilled = place->path && area.hovered && renaming_pencil(ui, &area);
    if (area.hovered && !crossed && !pencilled)
        describe(place);
    if (place->path) {
        confirm_removal(context, index, crossed && area.clicked, width);
        ask_name(context, index, pencilled && area.clicked, &form->new_name);
    }
    ui_pop_id();
    return area.clicked && !crossed && !pencilled && place->scene.re;
}

int place_tiles(const PanelContext *context, PlacesForm *form, int first, int end)
{
    int clicked = -1;
    for (int i = first; i < end; i++) {
        if ((i - first) % 2)
            ui_same_line(GAP);
        if (tile(context, form, i))
            clicked = i;
    }
    return clicked;
}

static void tiles(const PanelContext *context, PlacesForm *form, int first, int end)
{
    int clicked = place_tiles(context, form, first, end);
    if (clicked >= 0)
        actions_push(context->actions,
                     (Action){ACTION_GO, .scene = &context->model->places->items[clicked].scene});
}

void page_places(const PanelContext *context, PlacesForm *form)
{
    char **name = &form->name;
    const Places *places = context->model->places;
    widget_heading(context->ui, "Bookmarks", CONTENT_WIDTH);
    bool named =
        field_text(context->ui, "Name this view", CONTENT_WIDTH - BUTTON_WIDTH - GAP, name);
    ui_same_line(GAP);
    if (widget_button(context->ui, "Add", BUTTON_WIDTH, BUTTON_MAIN) || named) {
        actions_push(context->actions, (Action){ACTION_BOOKMARK, .text = *name});
        text_replace(name, NULL);
    }
    tiles(context, form, 0, places->bookmark_count);
    if (widget_button(context->ui, "Open a file\u2026", CONTENT_WIDTH, BUTTON_PLAIN))
        actions_push(context->actions, (Action){.kind = ACTION_BROWSE});
    widget_heading(context->ui, "Gallery", CONTENT_WIDTH);
    tiles(context, form, places->bookmark_count, places->first_formula);
}
