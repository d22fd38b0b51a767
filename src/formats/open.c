#include "formats/open.h"

#include "base/memory.h"
#include "base/path.h"
#include "formats/embedded.h"
#include "formats/foreign.h"
#include "formats/scene_toml.h"
#include "formats/text.h"

#include <ctype.h>
#include <stdlib.h>

#define PNG_MAGIC "\x89PNG"
#define EXR_MAGIC "\x76\x2f\x31\x01"

/* A table's heading or "key =", which is not the name of a .par entry. */
static bool starts_as_toml(const char *words)
{
    const char *after = words;
    while (isalnum((unsigned char)*after) || (*after && strchr("_-.\"' \t", *after)))
        after++;
    if (*after == '=')
        return after > words;
    return *words == '[' && words[strcspn(words, "{#\n")] != '{';
}

static bool read_toml(Import *import, const char *text, Scene *scene)
{
    TomlNode *root = toml_parse(text, strlen(text), import->err);
    bool read = root && (f3_detect(root) ? f3_read(import, root, scene)
                                         : scene_from_toml_tree(root, scene, import->err));
    toml_destroy(root);
    return read;
}

static bool read_any(Import *import, char *text, Scene *scene)
{
    const char *words = text_first_words(text);
    if (starts_as_toml(words))
        return read_toml(import, text, scene);
    if (kfr_detect(text))
        return kfr_read(import, text, scene);
    if (text_has_line(text, "(initstate") || text_has_line(text, "(view"))
        return xpf_read(import, text, scene);
    /* A damaged first line hides the kind, and the parser can say what is wrong with it. */
    if (import->path && path_ends_with(import->path, ".toml"))
        return read_toml(import, text, scene);
    if (text_has_line(text, "fractal:"))
        return error_set(import->err, ERROR_INPUT, "Ultra Fractal's parameters are not supported");
    if (strchr(text, '{') && !ugr_detect(text))
        return par_read(import, text, scene);
    if (*words == '(')
        return xpf_read(import, text, scene);
    if (ugr_detect(text) || ggr_detect(text) || map_detect(text))
        return error_set(import->err, ERROR_INPUT,
                         "this looks like a palette, not a location; give it to --palette");
    return import_fail(import, 1, "this is not a .toml, .kfr, .f3.toml, .xpf or .par location");
}

/* Frees `text`, which is NULL if it could not be had. */
static bool open_scene(Import *import, const char *name, char *text, size_t size, Scene *scene)
{
    Scene opened = import_blank_scene();
    bool read = text && text_tidy(text, size, import->err) && read_any(import, text, &opened) &&
                scene_check(&opened, import->err);
    if (read)
        scene_assign(scene, &opened);
    scene_release(&opened);
    free(text);
    return import_finish(import, name, read);
}

bool open_scene_file(const char *path, const char *entry, Scene *scene, Notes *notes, Error *err)
{
    Import import = {.path = path, .entry = entry, .notes = notes, .err = err};
    size_t size = 0;
    char *text = text_load(path, &size, err);
    bool png = text && text_starts_with(text, PNG_MAGIC);
    bool exr = text && text_starts_with(text, EXR_MAGIC);
    if (!png && !exr)
        return open_scene(&import, path, text, size, scene);

    free(text);
    text = png ? png_embedded_text(path, err) : exr_embedded_text(path, err);
    if (!text)
        return error_prefix(err, "%s", path);
    char *name = text_format("%s (embedded text)", path);
    bool read = open_scene(&import, name, text, strlen(text), scene);
    free(name);
    return read;
}

bool open_scene_text(const char *name, const char *text, const char *entry, Scene *scene,
                     Notes *notes, Error *err)
{
    Import import = {.entry = entry, .notes = notes, .err = err};
    return open_scene(&import, name, text_copy(text), strlen(text), scene);
}
