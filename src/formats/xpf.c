/* Commands in parentheses, which run in order. Its imaginary axis points down. */
#include "base/memory.h"
#include "formats/foreign.h"
#include "formats/gradient.h"
#include "formats/text.h"
#include "formats/xaos_palette.h"
#include "formats/xpf_formulas.h"
#include "scene/decimal.h"

#include <ctype.h>
#include <stdlib.h>

#define PALETTE_COLOURS 31
#define COUNTS_A_COLOUR 8
#define USUAL_LIMIT 170 /* XaoS's default, like the next */
#define USUAL_RADIUS 2
#define MOST_ARGUMENTS PALETTE_COLOURS
#define SIZE_BITS 128 /* a view's size needs only a double's digits, but MPFR's range */

typedef struct {
    const char *name;
    int line;
    int count;
    char *arguments[MOST_ARGUMENTS];
} Call;

/* The last call of each command that shapes the picture. One that was never made has no name. */
typedef struct {
    Call formula, view, angle, julia, seed, perturbation, plane, limit, bailout;
    Call user_step, user_start, palette, outside, inside;
    int64_t shift; /* of the palette since it was made, in counts */
} State;

static const struct {
    const char *name;
    int arguments;
    size_t offset; /* in State */
} commands[] = {
    {"formula", 1, offsetof(State, formula)},
    {"usrform", 1, offsetof(State, user_step)},
    {"usrforminit", 1, offsetof(State, user_start)},
    {"view", 4, offsetof(State, view)},
    {"animateview", 4, offsetof(State, view)},
    {"morphview", 4, offsetof(State, view)},
    {"angle", 1, offsetof(State, angle)},
    {"morphangle", 1, offsetof(State, angle)},
    {"julia", 1, offsetof(State, julia)},
    {"juliaseed", 2, offsetof(State, seed)},
    {"morphjulia", 2, offsetof(State, seed)},
    {"perturbation", 2, offsetof(State, perturbation)},
    {"plane", 1, offsetof(State, plane)},
    {"maxiter", 1, offsetof(State, limit)},
    {"bailout", 1, offsetof(State, bailout)},
    {"palette", 3, offsetof(State, palette)},
    {"defaultpalette", 1, offsetof(State, palette)},
    {"palettecolors", PALETTE_COLOURS, offsetof(State, palette)},
    {"outcoloring", 1, offsetof(State, outside)},
    {"incoloring", 1, offsetof(State, inside)},
};

/* Commands of speed, timing and the display, and those that matter only beside one that is itself
 * reported. Any other that we do not know is named in the warning. */
static const char harmless_commands[] =
    "initstate periodicity range fastmode fastrotate speedup maxstep rotationspeed cyclingspeed "
    "letterspersec usleep textsleep wait display zoomcenter stop smoothmorph color textposition "
    "xtextpos ytextpos linekey clearline clearlines intcoloring outtcoloring";

/* These do nothing when they are switched off. */
static const char switches[] = "cycling autorotate fastjulia";

/* Moves past a string, whose opening quote has been passed, and ends it. */
static void cut_string(Cursor *cursor)
{
    for (; *cursor->at && *cursor->at != '"'; cursor->at++) {
        if (*cursor->at == '\\' && cursor->at[1])
            cursor->at++;
        cursor->line += *cursor->at == '\n';
    }
    if (*cursor->at)
        *cursor->at++ = '\0';
}

static bool read_call(Import *import, Cursor *cursor, Call *call)
{
    *call = (Call){.name = "", .line = cursor->line};
    if (*cursor->at++ != '(')
        return import_fail(import, call->line, "expected a command in parentheses");
    /* A word is ended only once the character after it has been read. */
    for (char *end = NULL;;) {
        cursor_skip_blanks(cursor);
        char *word = cursor->at;
        char first = *word;
        if (!first || first == '(')
            return import_fail(import, call->line, "the command has no closing parenthesis");
        cursor->at++;
        if (end)
            *end = '\0';
        if (first == ')')
            return true;
        if (first == '"')
            cut_string(cursor);
        else
            cursor->at += strcspn(cursor->at, " \t\n\v\f();\"");
        end = first == '"' ? NULL : cursor->at;
        for (char *at = word; end && at < end; at++)
            *at = (char)tolower((unsigned char)*at);
        word += first == '"' || first == '\'';
        if (!*call->name)
            call->name = word;
        else if (call->count++ < MOST_ARGUMENTS)
            call->arguments[call->count - 1] = word;
    }
}

static Value argument(const Call *call, int index)
{
    return (Value){call->name, call->arguments[index], call->line};
}

static void report_unfollowed(Import *import, const Call *call)
{
    const char *last = call->count == 1 || call->count == 2 ? call->arguments[call->count - 1] : "";
    bool off = strcmp(last, "#f") == 0;
    if (strcmp(call->name, "filter") == 0 && call->count == 2) {
        if (!off && strcmp(call->arguments[0], "anti") != 0)
            import_leave_out(import, "the %.40s filter", call->arguments[0]);
    } else if (!text_is_among(call->name, harmless_commands) &&
               !(off && text_is_among(call->name, switches))) {
        import_leave_out(import, "the command %.40s", call->name);
    }
}

static bool run(Import *import, const Call *call, State *state)
{
    if (strcmp(call->name, "initstate") == 0)
        *state = (State){0};
    if (strcmp(call->name, "formula") == 0)
        state->view = state->angle = state->julia = state->seed = state->perturbation = (Call){0};
    if (strcmp(call->name, "shiftpalette") == 0) {
        int64_t counts = 0;
        bool read = import_integer(import, argument(call, 0), INT32_MIN, INT32_MAX, &counts);
        state->shift += counts;
        return read;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(call->name, commands[i].name) != 0)
            continue;
        if (call->count != commands[i].arguments)
            return import_fail(import, call->line, "%s has %d values instead of %d", call->name,
                               call->count, commands[i].arguments);
        memcpy((char *)state + commands[i].offset, call, sizeof *call);
        if (commands[i].offset == offsetof(State, palette))
            state->shift = 0;
        return true;
    }
    report_unfollowed(import, call);
    return true;
}

/* What the rest of the reader must know of the formula. */
typedef struct {
    const XaosFormula *row;
    bool tuned; /* it is drawn with fatou's own radius, unless the file gives one */
} Choice;

static bool read_user_formula(Import *import, const State *state, Orbits orbits, Scene *scene)
{
    Value step = argument(&state->user_step, 0);
    Value start = argument(&state->user_start, 0);
    char *text = step.text ? xaos_expression(import, step) : text_copy("abs(z)^2 + c");
    char *origin = NULL;
    bool read = text != NULL;
    if (read && start.text && *text_trim(start.text)) {
        orbits.origin = origin = xaos_expression(import, start);
        read = origin && (orbits.seeding == SEEDING_PARAMETER ||
                          import_refuse(import, start.line, "a Julia set with usrformInit"));
        orbits.re.text = orbits.im.text = NULL;
    }
    read = read && recipe_apply(import, &(Recipe){.step = text}, &orbits, scene);
    free(origin);
    free(text);
    return read;
}

static bool read_orbits(Import *import, const State *state, const XaosFormula *row, Orbits *orbits)
{
    const char *julia = state->julia.name     ? state->julia.arguments[0]
                        : row->opens_as_julia ? "#t"
                                              : "#f";
    if (!text_is_among(julia, "#t #f"))
        return import_fail(import, state->julia.line, "julia: expected #t or #f");
    bool is_julia = strcmp(julia, "#t") == 0;
    Call point = is_julia ? state->seed : state->perturbation;
    if (is_julia && !point.name)
        point = (Call){"juliaseed", 1, 2, {(char *)row->seed[0], (char *)row->seed[1]}};
    *orbits = (Orbits){.seeding = is_julia ? SEEDING_JULIA : SEEDING_PARAMETER,
                       .origin = row->origin,
                       .re = argument(&point, 0),
                       .im = argument(&point, 1),
                       .limit = USUAL_RADIUS * USUAL_RADIUS,
                       .line = state->formula.line};
    return import_real(import, argument(&state->bailout, 0), &orbits->limit);
}

static bool read_formula(Import *import, const State *state, Choice *choice, Scene *scene)
{
    const char *name = state->formula.name ? state->formula.arguments[0] : "mandel";
    const XaosFormula *row = choice->row = xaos_formula_find(name);
    if (!row)
        return import_refuse(import, state->formula.line, "the formula %.80s", name);
    Orbits orbits = {0};
    double point[2] = {0};
    if (!read_orbits(import, state, row, &orbits) || !import_real(import, orbits.re, &point[0]) ||
        !import_real(import, orbits.im, &point[1]))
        return false;
    if (!row->recipe.step)
        return read_user_formula(import, state, orbits, scene);
    bool is_julia = orbits.seeding == SEEDING_JULIA;
    choice->tuned =
        (is_julia || (point[0] == 0 && point[1] == 0)) && recipe_try_tuned(row->recipe.step, scene);
    if (!choice->tuned)
        return recipe_apply(import, &row->recipe, &orbits, scene);
    if (state->bailout.name)
        import_bailout(import, sqrt(fmax(orbits.limit, 0)), scene);
    return !is_julia || import_julia(import, orbits.re, orbits.im, scene);
}

static bool read_plane(Import *import, const State *state, Scene *scene)
{
    /* Its mu, 1/mu, 1/(mu+0.25), lambda, 1/lambda, 1/(lambda-1) and 1/(mu-1.40115). */
    static const char *const planes[] = {NULL,
                                         "1/pixel",
                                         "1/pixel + 0.25",
                                         "pixel/2 - pixel^2/4",
                                         "1/(2*pixel) - 1/(2*pixel)^2",
                                         "1/4 - 1/(2*pixel)^2",
                                         "1/pixel - 1.40115"};
    int64_t plane = 0;
    Value value = argument(&state->plane, 0);
    if (!import_integer(import, value, 0, COUNT_OF(planes) - 1, &plane))
        return false;
    value.text = (char *)planes[plane];
    return import_setting(import, value, "plane", scene);
}

/* The picture is the smallest that holds the box. */
static bool fit_box(Import *import, int line, char *const sides[2], Scene *scene)
{
    mpfr_t width;
    mpfr_t height;
    mpfr_inits2(SIZE_BITS, width, height, NULL);
    decimal_to_mpfr(width, sides[0]);
    decimal_to_mpfr(height, sides[1]);
    bool fitted = (mpfr_cmp_ui(width, 0) > 0 && mpfr_cmp_ui(height, 0) > 0) ||
                  import_fail(import, line, "view: the width and the height must be above 0");
    mpfr_mul_si(width, width, scene->height, MPFR_RNDN);
    mpfr_div_si(width, width, scene->width, MPFR_RNDN);
    mpfr_max(height, height, width, MPFR_RNDN);
    mpfr_ui_div(height, 4, height, MPFR_RNDN);
    fitted = fitted && import_zoom(import, line, height, scene);
    mpfr_clears(width, height, NULL);
    return fitted;
}

static bool read_view(Import *import, const State *state, const XaosFormula *row, Scene *scene)
{
    Call view = state->view;
    if (!view.name) {
        view = (Call){.name = "view", .line = 1, .count = COUNT_OF(row->view)};
        for (int i = 0; i < view.count; i++)
            view.arguments[i] = (char *)row->view[i];
    }
    char *sides[2] = {NULL, NULL};
    double angle = 0;
    bool read = import_setting(import, argument(&view, 0), "re", scene) &&
                import_setting(import, argument(&view, 1), "im", scene) &&
                import_decimal(import, argument(&view, 2), &sides[0]) &&
                import_decimal(import, argument(&view, 3), &sides[1]) &&
                fit_box(import, view.line, sides, scene) &&
                import_real(import, argument(&state->angle, 0), &angle) &&
                import_pose(import, state->angle.line, (Pose){true, -angle, 1, 0}, scene);
    free(sides[0]);
    free(sides[1]);
    return read;
}

/* `lead` is our count where XaoS's is 0. */
static bool read_listed_colours(Import *import, const State *state, double lead, Look *look)
{
    PaletteStop keys[PALETTE_COLOURS];
    for (int i = 0; i < PALETTE_COLOURS; i++) {
        const char *text = state->palette.arguments[i];
        if (!import_hex_colour(text, keys[i].rgb))
            return import_fail(import, state->palette.line, "\"%.40s\" is not a colour", text);
    }
    *look = import_plain_look();
    gradient_space_evenly(keys, PALETTE_COLOURS);
    gradient_from_keys(keys, PALETTE_COLOURS, EASE_LINEAR, &look->palette);
    memcpy(look->inside_colour, keys[0].rgb, sizeof keys[0].rgb);
    import_cycle_palette(look, lead - 1 - (double)state->shift, PALETTE_COLOURS * COUNTS_A_COLOUR);
    return true;
}

static bool read_seeded_colours(Import *import, const State *state, double lead, Scene *scene)
{
    const Call *call = &state->palette;
    int64_t algorithm = 0;
    int64_t seed = 0;
    int64_t shift = 0;
    if (strcmp(call->name, "palette") == 0 &&
        (!import_integer(import, argument(call, 0), 0, XAOS_ALGORITHMS, &algorithm) ||
         !import_integer(import, argument(call, 1), INT32_MIN, UINT32_MAX, &seed) ||
         !import_integer(import, argument(call, 2), INT32_MIN, INT32_MAX, &shift)))
        return false;
    if (algorithm == 0) {
        import_leave_out(import, "XaoS's default palette");
        return true;
    }
    XaosSeed wanted = {(int)algorithm, (uint32_t)seed, shift + state->shift};
    XaosStretch stretch = xaos_palette(wanted, scene->iterations);
    if ((uint64_t)stretch.last < scene->iterations)
        import_leave_out(import, "its colours past count %d (the earlier ones repeat)",
                         stretch.last);
    Look *look = &scene->look;
    *look = import_plain_look();
    look->palette = stretch.palette;
    memcpy(look->inside_colour, stretch.inside, sizeof stretch.inside);
    import_cycle_palette(look, lead + stretch.first, stretch.period);
    return true;
}

static bool read_look(Import *import, const State *state, Choice choice, Scene *scene)
{
    enum { BY_COUNT = 0, SMOOTH = 9 };
    int64_t outside = BY_COUNT;
    int64_t inside = 0;
    if (!import_integer(import, argument(&state->outside, 0), 0, INT32_MAX, &outside) ||
        !import_integer(import, argument(&state->inside, 0), 0, INT32_MAX, &inside))
        return false;
    if (outside != BY_COUNT && outside != SMOOTH)
        import_leave_out(import, "outcoloring %d", (int)outside);
    if (inside != 0)
        import_leave_out(import, "incoloring %d", (int)inside);
    if (!state->palette.name) {
        if (state->shift)
            import_leave_out(import, "the command shiftpalette");
        return true;
    }
    /* A smooth count is on average half a step below the whole one, and its smoothing adds that. */
    double radius = state->bailout.name ? scene->bailout : USUAL_RADIUS;
    double lead =
        choice.tuned ? import_count_lead(scene, radius) : choice.row->recipe.tests_first - 0.5;
    lead -= outside == SMOOTH ? 0.5 : 0;
    return strcmp(state->palette.name, "palettecolors") == 0
               ? read_listed_colours(import, state, lead, &scene->look)
               : read_seeded_colours(import, state, lead, scene);
}

bool xpf_read(Import *import, char *text, Scene *scene)
{
    State state = {0};
    Cursor cursor = {text, 1};
    for (cursor_skip_blanks(&cursor); *cursor.at; cursor_skip_blanks(&cursor)) {
        Call call;
        if (!read_call(import, &cursor, &call) || !run(import, &call, &state))
            return false;
    }
    if (!state.view.name && !state.formula.name)
        return import_fail(import, cursor.line, "the file ends without a formula or a view");
    Choice choice = {0};
    return read_formula(import, &state, &choice, scene) && read_plane(import, &state, scene) &&
           read_view(import, &state, choice.row, scene) &&
           import_limit(import, argument(&state.limit, 0), USUAL_LIMIT, scene) &&
           read_look(import, &state, choice, scene);
}
