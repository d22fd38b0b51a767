#include "formats/location.h"

#include "base/outfile.h"
#include "base/path.h"
#include "formats/foreign.h"
#include "formats/scene_toml.h"
#include "scene/scene_formula.h"

#include <assert.h>
#include <stdlib.h>

static bool is_kfr(const char *path)
{
    return path_ends_with(path, ".kfr");
}

static bool is_f3(const char *path)
{
    return path_ends_with(path, ".f3.toml");
}

bool location_file_named(const char *path)
{
    return is_kfr(path) || path_ends_with(path, ".toml");
}

bool location_needs_limit(const char *path)
{
    return is_kfr(path) || is_f3(path);
}

bool location_check(const char *path, const Scene *scene, Error *err)
{
    if (!location_file_named(path))
        return error_set(err, ERROR_INPUT, "%s: a location ends in .toml, .kfr or .f3.toml", path);
    if (scene->julia_re && (is_kfr(path) || is_f3(path)))
        return error_set(err, ERROR_INPUT, "%s: %s files cannot hold a Julia set; use .toml", path,
                         is_kfr(path) ? "Kalles Fraktaler" : "Fraktaler 3");
    if (!scene_is_tuned(scene) && (is_kfr(path) || is_f3(path))) {
        char *title = scene_formula_title(scene);
        error_set(err, ERROR_INPUT, "%s: %s files cannot hold %s with these settings; use .toml",
                  path, is_kfr(path) ? "Kalles Fraktaler" : "Fraktaler 3", title);
        free(title);
        return false;
    }
    if (is_kfr(path) && !kfr_holds(scene))
        return error_set(err, ERROR_INPUT, "%s: Kalles Fraktaler files cannot hold %s; use .toml",
                         path, formulas[scene->formula].name);
    return true;
}

bool location_write(const char *path, const Scene *scene, Error *err)
{
    if (!location_check(path, scene, err))
        return false;
    assert(scene->iterations > 0 || !location_needs_limit(path));
    char *(*format)(const Scene *) = scene_to_toml;
    if (is_kfr(path))
        format = kfr_format;
    else if (is_f3(path))
        format = f3_format;
    char *text = format(scene);
    bool written = outfile_write_text(path, text, err);
    free(text);
    return written;
}
