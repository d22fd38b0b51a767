/* Entries of "key=value/value". */
#include "formats/par.h"

#include "base/memory.h"
#include "base/str.h"
#include "formats/entries.h"
#include "formats/foreign.h"
#include "formats/frm.h"

#include <stdlib.h>

#define LONGEST_LISTED_FRAME 1000 /* characters; see is_slow */
#define BARE_RESET 1730           /* the release that "reset" without a number stands for */
#define LATEST_RELEASE 2099
#define AT(member) offsetof(ParKeys, member)

static const struct {
    const char *name;
    size_t offset;
} known_keys[] = {
    {"type", AT(type)},
    {"params", AT(params)},
    {"initorbit", AT(start)},
    {"invert", AT(invert)},
    {"corners", AT(frame)},
    {"center-mag", AT(frame)},
    {"viewwindows", AT(window)},
    {"maxiter", AT(limit)},
    {"bailout", AT(bailout)},
    {"colors", AT(colours)},
    {"map", AT(colours)},
    {"inside", AT(inside)},
    {"outside", AT(outside)},
    {"logmap", AT(logmap)},
    {"passes", AT(passes)},
    {"fillcolor", AT(fill)},
    {"formulaname", AT(formula_name)},
    {"formulafile", AT(formula_file)},
    {"function", AT(functions)},
    {"ismand", AT(is_mandelbrot)},
    {"bailoutest", AT(test)},
    {"potential", AT(potential)},
    {"decomp", AT(decomp)},
    {"biomorph", AT(biomorph)},
    {"3d", AT(relief)},
};

/* ParKeys that we can follow only at these values. */
static const char *const usual_values[][2] = {
    {"potential", "0"},    {"decomp", "0"},        {"distest", "0"}, {"biomorph", "-1"},
    {"bailoutest", "mod"}, {"finattract", "n no"}, {"3d", "n no"},   {"symmetry", "none"},
    {"logmode", "f fly"},  {"truecolor", "n no"},
};

/* ParKeys of arithmetic, sound, files and the screen, and those that matter only beside a key or a
 * type that is itself reported. Any other that we do not know is named in the warning. */
static const char harmless_keys[] =
    "askvideo aspectdrift attack attenuate batch bfdigits comment curdir cyclelimit cyclerange "
    "debug debugflag decay fastrestore float hertz ifs ifsfile "
    "lfile librarydirs lname mathtolerance maxcolorres maxlinelength minstack nobof "
    "olddemmcolors orbitcorners orbitdelay orbitdrawmode orbitinterval orbitsave overwrite "
    "parmfile perturbation perturbation-tolerance polyphony proximity recordcolors release rseed "
    "savedir savename savetime scalemap screencoords showdot showorbit sound srelease sustain "
    "tempdir textcolors truemode video volume warn wavetype workdir";

int par_split(Value value, Value parts[PAR_MOST_PARTS])
{
    int count = 0;
    char *rest = value.text;
    for (int i = 0; i < PAR_MOST_PARTS; i++) {
        char *part = str_cut_field(&rest, "/");
        parts[i] = (Value){value.name, part && *part ? part : NULL, value.line};
        count += parts[i].text && count == i;
    }
    return count;
}

bool par_read_part(Import *import, Value value, int index, double *result)
{
    Value copy = {value.name, text_copy(value.text), value.line};
    Value parts[PAR_MOST_PARTS];
    par_split(copy, parts);
    *result = 0;
    bool read = import_real(import, parts[index], result);
    free(copy.text);
    return read;
}

int par_release(const ParKeys *keys)
{
    long release = !keys->reset.name  ? LATEST_RELEASE
                   : keys->reset.text ? strtol(keys->reset.text, NULL, 10)
                                      : 0;
    if (release <= 0)
        return BARE_RESET;
    /* Iterated Dynamics numbers its releases from 1.0 again. */
    return release < 1000 || release > LATEST_RELEASE ? LATEST_RELEASE : (int)release;
}

static bool is_harmless(Value value)
{
    for (size_t i = 0; i < COUNT_OF(usual_values); i++)
        if (strcmp(value.name, usual_values[i][0]) == 0)
            return text_is_among(value.text, usual_values[i][1]);
    /* Negative, it paints the points that the check catches. */
    if (strcmp(value.name, "periodicity") == 0)
        return *value.text != '-' && !str_equal_any_case(value.text, "show");
    return text_is_among(value.name, harmless_keys);
}

static bool keep_if_known(Value value, ParKeys *keys)
{
    for (size_t i = 0; i < COUNT_OF(known_keys); i++) {
        if (strcmp(value.name, known_keys[i].name) == 0) {
            memcpy((char *)keys + known_keys[i].offset, &value, sizeof value);
            return true;
        }
    }
    return false;
}

static bool collect(Import *import, Cursor body, ParKeys *keys)
{
    int first_line = body.line;
    bool any = false;
    for (Value value; entry_next(&body, &value);) {
        if (strcmp(value.name, "reset") == 0) {
            *keys = (ParKeys){.reset = value};
            any = true;
        } else if (!value.text) {
            /* Most likely the rest of a value that was wrapped without a backslash. */
            if (!text_is_among(value.name, "center-mag corners"))
                return import_fail(import, value.line, "\"%.40s\" belongs to no key", value.name);
        } else if (!*value.text) {
            continue;
        } else if (keep_if_known(value, keys)) {
            any = true;
        } else if (!is_harmless(value)) {
            import_leave_out(import, "%.40s=%.40s", value.name, value.text);
        }
    }
    return any || import_fail(import, first_line, "the entry has no Fractint parameters");
}

/* Most ways to draw end in the same picture. Some stop early, draw orbits or leave outlines. */
static void check_passes(Import *import, const ParKeys *keys)
{
    const char *passes = keys->passes.text ? keys->passes.text : "g";
    if (text_is_among(passes, "o g1 g2 g3 g4 g5 g6"))
        import_leave_out(import, "passes=%s", passes);
    if (keys->fill.text && strchr("bBtTdD", *passes) &&
        !text_is_among(keys->fill.text, "normal -1"))
        import_leave_out(import, "fillcolor=%.40s", keys->fill.text);
}

static void leave_out_if_unusual(Import *import, Value value)
{
    if (value.text && !is_harmless(value))
        import_leave_out(import, "%.40s=%.40s", value.name, value.text);
}

/* These belong to Fractint's own test for escape, which the tuned formulas do not use. */
static void check_shading(Import *import, const ParKeys *keys, const ParFormula *formula)
{
    if (formula->tuned) {
        leave_out_if_unusual(import, keys->test);
        leave_out_if_unusual(import, keys->potential);
        leave_out_if_unusual(import, keys->decomp);
    }
    leave_out_if_unusual(import, keys->biomorph);
}

/* Without a type of its own, such an entry only transforms a saved picture. */
static bool check_relief(Import *import, const ParKeys *keys)
{
    if (keys->relief.text && !is_harmless(keys->relief) && !keys->type.text)
        return import_refuse(import, keys->relief.line, "a 3D transform of a picture");
    leave_out_if_unusual(import, keys->relief);
    return true;
}

static bool read_limits(Import *import, const ParKeys *keys, bool tuned, Scene *scene)
{
    double square = 0; /* which means the default to Fractint too */
    if (!import_real(import, keys->bailout, &square))
        return false;
    if (tuned && square > 0)
        import_bailout(import, sqrt(square), scene);
    return import_limit(import, keys->limit, PAR_USUAL_LIMIT, scene);
}

/* A frame of very many digits takes too long to work out just for a list of the entries. */
static bool is_slow(Value frame)
{
    return frame.text && strlen(frame.text) > LONGEST_LISTED_FRAME;
}

static bool read_parameters(Import *import, Cursor body, Scene *scene)
{
    ParKeys keys = {0};
    ParFormula formula;
    if (!collect(import, body, &keys) || !check_relief(import, &keys) ||
        !par_read_formula(import, &keys, &formula, scene))
        return false;
    check_shading(import, &keys, &formula);
    bool read = ((import->listing && is_slow(keys.frame)) ||
                 par_read_frame(import, &keys, formula.corners, scene)) &&
                par_read_inversion(import, keys.invert, scene) &&
                read_limits(import, &keys, formula.tuned, scene) &&
                par_read_look(import, &keys, &formula, import->listing ? NULL : scene);
    check_passes(import, &keys);
    return read;
}

/* As Fractint shows a formula that has just been chosen. */
static bool read_lone_formula(Import *import, Cursor body, Scene *scene)
{
    ParKeys none = {0};
    return frm_apply(import, body, scene) &&
           par_read_frame(import, &none, PAR_FORMULA_CORNERS, scene) &&
           read_limits(import, &none, false, scene);
}

static bool read_entry(Import *import, Cursor body, void *result)
{
    Scene trial = result ? (Scene){0} : import_blank_scene();
    Scene *scene = result ? result : &trial;
    bool read = frm_is_body(body.at) ? read_lone_formula(import, body, scene)
                                     : read_parameters(import, body, scene);
    scene_release(&trial);
    return read;
}

static bool is_definition(const Block *block)
{
    return str_equal_any_case_n(block->name, "frm:", strlen("frm:"));
}

/* The formulas that a .par defines for its entries are offered only if it has none. */
static void name_entries(Blocks *blocks)
{
    bool only_definitions = true;
    for (int i = 0; i < blocks->count; i++)
        only_definitions = only_definitions && is_definition(&blocks->blocks[i]);
    int kept = 0;
    for (int i = 0; i < blocks->count; i++) {
        Block block = blocks->blocks[i];
        if (is_definition(&block) && !only_definitions) {
            free(block.name);
            continue;
        }
        if (frm_is_body(block.body.at))
            text_replace(&block.name, frm_name(block.name));
        blocks->blocks[kept++] = block;
    }
    blocks->count = kept;
}

bool par_read(Import *import, char *text, Scene *scene)
{
    Blocks blocks;
    bool read = blocks_index(import, text, &blocks);
    if (read) {
        import->formulas = frm_library_create(&import->source, &blocks);
        name_entries(&blocks);
        read = entries_read(import, &blocks, read_entry, scene);
        frm_library_destroy(import->formulas);
        import->formulas = NULL;
    }
    blocks_release(&blocks);
    return read;
}
