/* TOML with tables, in which a key at its default is left out. */
#include "base/memory.h"
#include "formats/f3_formula.h"
#include "formats/foreign.h"
#include "formats/text.h"
#include "scene/settings.h"

#include <inttypes.h>
#include <stdlib.h>

#define USUAL_LIMIT 1024 /* Fraktaler 3's default */

bool f3_detect(const TomlNode *root)
{
    if (toml_find(root, "format"))
        return false;
    for (int i = 0; i < root->count; i++)
        if (root->children[i].type == TOML_NODE_TABLE)
            return true;
    const TomlNode *formula = toml_find(root, "formula");
    return toml_find(root, "program") || (formula && formula->type == TOML_NODE_ARRAY);
}

static Value value_at(const TomlNode *table, const char *path)
{
    const TomlNode *node = toml_find(table, path);
    if (!node)
        return (Value){.name = path, .line = table->line};
    return (Value){path, node->text ? node->text : "[...]", node->line};
}

static bool read_flag(Import *import, const TomlNode *table, const char *path, bool *flag)
{
    Value value = value_at(table, path);
    *flag = value.text && strcmp(value.text, "true") == 0;
    return !value.text || *flag || strcmp(value.text, "false") == 0 ||
           import_fail(import, value.line, "%s: expected true or false", path);
}

/* `known` lists the keys that are read, or that leave the picture as it is. */
static void report_other_keys(Import *import, const TomlNode *table, const char *name,
                              const char *known)
{
    if (table && table->type != TOML_NODE_TABLE)
        import_leave_out(import, "%s (expected a table)", name);
    for (int i = 0; table && table->type == TOML_NODE_TABLE && i < table->count; i++) {
        const char *key = table->children[i].key;
        /* TOML's keys have one spelling, and all of these are in lower case. */
        if (!text_is_among(key, known) || strpbrk(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            import_leave_out(import, "%s%s%.40s", name, *name ? "." : "", key);
    }
}

/* Adds a formula's opcodes to `opcodes`. */
static bool read_formula(Import *import, const TomlNode *table, char **opcodes)
{
    static const char *const flags[][2] = {
        {"abs_x", "absx"}, {"abs_y", "absy"}, {"neg_x", "negx"}, {"neg_y", "negy"}};
    if (table->type != TOML_NODE_TABLE)
        return import_fail(import, table->line, "formula: expected a table");
    report_other_keys(import, table, "formula", "abs_x abs_y neg_x neg_y power opcodes");
    Value written = value_at(table, "opcodes");
    if (written.text) {
        text_append(opcodes, "%s", written.text);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool set = false;
        if (!read_flag(import, table, flags[i][0], &set))
            return false;
        text_append(opcodes, "%s ", set ? flags[i][1] : "");
    }
    int64_t power = 2;
    if (!import_integer(import, value_at(table, "power"), 1, F3_MOST_POWER, &power))
        return false;
    text_append(opcodes, "store");
    int bit = 0;
    while (power >> (bit + 1))
        bit++;
    while (bit-- > 0)
        text_append(opcodes, (power >> bit) & 1 ? " sqr mul" : " sqr");
    text_append(opcodes, " add");
    return true;
}

static bool read_formulas(Import *import, const TomlNode *root, Scene *scene, bool *flipped)
{
    const TomlNode *list = toml_find(root, "formula");
    if (!list)
        return true;
    bool is_array = list->type == TOML_NODE_ARRAY;
    int count = is_array ? list->count : 1;
    Value *formulas = memory_zeroed((size_t)count + 1, sizeof *formulas);
    bool read = true;
    for (int i = 0; read && i < count; i++) {
        const TomlNode *table = is_array ? &list->children[i] : list;
        formulas[i] = (Value){.name = "formula", .line = value_at(table, "opcodes").line};
        read = read_formula(import, table, &formulas[i].text);
    }
    read = read && (count == 0 || f3_take_formulas(import, formulas, count, scene, flipped));
    for (int i = 0; i < count; i++)
        free(formulas[i].text);
    free(formulas);
    return read;
}

static bool read_place(Import *import, const TomlNode *root, bool flipped, Scene *scene)
{
    const TomlNode *location = toml_find(root, "location");
    if (location && location->type != TOML_NODE_TABLE)
        return import_fail(import, location->line, "location: expected a table");
    double radius = 625;
    if (!import_setting(import, value_at(root, "location.real"), "re", scene) ||
        !import_setting(import, value_at(root, "location.imag"), "im", scene) ||
        !import_setting(import, value_at(root, "location.zoom"), "zoom", scene) ||
        !import_limit(import, value_at(root, "bailout.iterations"), USUAL_LIMIT, scene) ||
        !import_real(import, value_at(root, "bailout.escape_radius"), &radius))
        return false;
    import_bailout(import, radius, scene);
    if (flipped) {
        const char *im = scene->im;
        text_replace(&scene->im, text_format("%s%s", *im == '-' ? "" : "-", im + strspn(im, "+-")));
    }
    return true;
}

static bool read_pose(Import *import, const TomlNode *root, bool flipped, Scene *scene)
{
    bool reflect = false;
    double rotate = 0;
    double angle = 0;
    double hundredths = 0;
    Value amount = value_at(root, "transform.stretch_amount");
    if (!read_flag(import, root, "transform.reflect", &reflect) ||
        !import_real(import, value_at(root, "transform.rotate"), &rotate) ||
        !import_real(import, value_at(root, "transform.stretch_angle"), &angle) ||
        !import_real(import, amount, &hundredths))
        return false;
    /* It stretches before it rotates, so the direction of the stretch turns too. */
    double turn = reflect ? -rotate : rotate;
    double sense = flipped ? -1 : 1;
    Pose pose = {reflect != flipped, sense * turn, exp2(hundredths / 100), sense * (angle + turn)};
    return import_pose(import, amount.line, pose, scene);
}

static bool read_picture(Import *import, const TomlNode *root, Scene *scene)
{
    Value across = value_at(root, "image.width");
    Value down = value_at(root, "image.height");
    int64_t width = 1024;
    int64_t height = 576;
    int64_t coarseness = 1;
    bool strip = false;
    bool flip = false;
    if (!import_integer(import, across, 0, INT32_MAX, &width) ||
        !import_integer(import, down, 0, INT32_MAX, &height) ||
        !import_integer(import, value_at(root, "image.subsampling"), 1, INT32_MAX, &coarseness) ||
        !read_flag(import, root, "transform.exponential_map", &strip) ||
        !read_flag(import, root, "transform.vertical_flip", &flip))
        return false;
    if (strip)
        import_leave_out(import, "its exponential map");
    else if (across.text || down.text || coarseness > 1)
        import_size(import, (width + coarseness - 1) / coarseness,
                    (height + coarseness - 1) / coarseness, scene);
    if (flip)
        import_leave_out(import, "its vertical_flip");
    if (toml_find(root, "colour"))
        import_leave_out(import, "its colouring shader");
    if (toml_find(root, "postprocessing"))
        import_leave_out(import, "its postprocessing");
    return true;
}

/* No subframes at all means that it goes on sampling for ever. */
static bool read_samples(Import *import, const TomlNode *root, Scene *scene)
{
    Value frames = value_at(root, "image.subframes");
    Value fineness = value_at(root, "image.supersampling");
    int64_t count = 1;
    int64_t side = 1;
    if (!import_integer(import, frames, 0, INT32_MAX, &count) ||
        !import_integer(import, fineness, 1, INT16_MAX, &side))
        return false;
    count *= side * side;
    int most = (int)setting_find("samples")->max;
    if (count > most)
        import_leave_out(import, "all but %d of its %" PRId64 " samples a pixel", most, count);
    if (count > 0 && (frames.text || fineness.text))
        scene->samples = count > most ? most : (int)count;
    return true;
}

static void report_unread(Import *import, const TomlNode *root)
{
    static const char *const tables[][2] = {
        {"location", "real imag zoom"},
        {"bailout", "iterations escape_radius inscape_radius maximum_reference_iterations "
                    "maximum_perturb_iterations maximum_bla_steps"},
        {"transform", "reflect rotate stretch_angle stretch_amount exponential_map vertical_flip"},
        {"image", "width height subsampling subframes supersampling"},
    };
    report_other_keys(import, root, "",
                      "program version location bailout transform image formula colour "
                      "postprocessing reference algorithm render newton opencl");
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        report_other_keys(import, toml_find(root, tables[i][0]), tables[i][0], tables[i][1]);
}

/* Any TOML at all would otherwise open as the whole Mandelbrot set. */
static bool check_program(Import *import, const TomlNode *root)
{
    Value program = value_at(root, "program");
    if (program.text)
        return strcmp(program.text, "fraktaler-3") == 0 ||
               import_refuse(import, program.line, "the program \"%.80s\"", program.text);
    static const char *const tables[] = {"location", "bailout", "transform", "formula"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (toml_find(root, tables[i]))
            return true;
    return import_fail(import, 1, "this TOML has neither a format nor a location table");
}

bool f3_read(Import *import, const TomlNode *root, Scene *scene)
{
    bool flipped = false;
    report_unread(import, root);
    return check_program(import, root) && read_formulas(import, root, scene, &flipped) &&
           read_place(import, root, flipped, scene) && read_pose(import, root, flipped, scene) &&
           read_picture(import, root, scene) && read_samples(import, root, scene);
}

static char *format_formula(Map map)
{
    /* Every release has these keys, but they can fold only before the power. */
    bool ship = map.im == FOLD_ABS;
    if (map.re == FOLD_KEEP && (!ship || map.power == 2))
        return text_format("abs_x = %s\nabs_y = %s\nneg_x = false\nneg_y = %s\npower = %d\n",
                           ship ? "true" : "false", ship ? "true" : "false",
                           map.im == FOLD_NEGATE ? "true" : "false", map.power);
    static const char *const folds[][2] = {[FOLD_KEEP] = {"", ""},
                                           [FOLD_NEGATE] = {" negx", " negy"},
                                           [FOLD_ABS] = {" absx", " absy"}};
    char *text = text_format("opcodes = \"%ssqr", map.power == 2 ? "" : "store ");
    for (int i = 2; i < map.power; i++)
        text_append(&text, " mul");
    text_append(&text, "%s%s add\"\n", folds[map.re][0], folds[map.im][1]);
    return text;
}

/* Its TOML reader wants a point in a real number, and it draws wrongly unless all four limits are
 * raised together. */
char *f3_format(const Scene *scene)
{
    char *formula = format_formula(scene_map(scene));
    uint64_t limit = scene->iterations;
    char *text = text_format(
        "program = \"fraktaler-3\"\nversion = \"2.1\"\n\n"
        "[location]\nreal = \"%s\"\nimag = \"%s\"\nzoom = \"%s\"\n\n"
        "[bailout]\niterations = %" PRIu64 "\nmaximum_reference_iterations = %" PRIu64 "\n"
        "maximum_perturb_iterations = %" PRIu64 "\nmaximum_bla_steps = %" PRIu64 "\n"
        "escape_radius = %#.15g\n\n"
        "[transform]\nreflect = %s\nrotate = %#.15g\nstretch_angle = %#.15g\n"
        "stretch_amount = %#.15g\n\n"
        "[image]\nwidth = %d\nheight = %d\n\n"
        "[[formula]]\n%s",
        scene->re, scene->im, scene->zoom, limit, limit, limit, limit, scene->bailout,
        scene->mirror ? "true" : "false", (scene->mirror ? -scene->rotate : scene->rotate) + 0.0,
        scene->stretch == 1 ? 0 : scene->stretch_angle - scene->rotate, 100 * log2(scene->stretch),
        scene->width, scene->height, formula);
    free(formula);
    return text;
}
