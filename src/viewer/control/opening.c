#include "viewer/state.h"

#include "base/memory.h"
#include "formats/open.h"
#include "formats/palette_file.h"
#include "formats/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PASTED "the pasted text"

typedef struct {
    const char *path, *text; /* one of them */
    const char *entry;
    bool palette;
} Source;

void chooser_close(Chooser *chooser)
{
    free(chooser->title);
    free(chooser->path);
    free(chooser->text);
    notes_release(&chooser->list);
    *chooser = (Chooser){0};
}

static bool read_source(Source source, Scene *scene, Notes *notes, Error *err)
{
    Palette *palette = &scene->look.palette;
    if (source.palette)
        return source.path
                   ? palette_file_open(source.path, source.entry, palette, notes, err)
                   : palette_text_open(PASTED, source.text, source.entry, palette, notes, err);
    return source.path ? open_scene_file(source.path, source.entry, scene, notes, err)
                       : open_scene_text(PASTED, source.text, source.entry, scene, notes, err);
}

/* Succeeds also if all that it could do was offer the entries. */
static bool open_source(Viewer *viewer, Source source, Error *err)
{
    Scene scene = scene_copy(&viewer->scene);
    Notes notes = {0};
    const char *name = source.path ? basename(source.path) : PASTED;
    bool read = read_source(source, &scene, &notes, err);
    bool listed = !read && notes.entry_count > 0;
    if (read || listed)
        chooser_close(&viewer->chooser);
    if (read) {
        viewer_go(viewer, &scene);
        messages_add(&viewer->messages, MESSAGE_HINT, "%s %s",
                     source.palette ? "Took the colours of" : "Opened",
                     source.entry ? source.entry : name);
        if (notes.warning)
            messages_add(&viewer->messages, MESSAGE_NEWS, "%s", notes.warning);
    }
    if (listed) {
        viewer->chooser = (Chooser){.title = text_format("Entries of %s", name),
                                    .list = notes,
                                    .path = text_copy(source.path),
                                    .text = text_copy(source.text),
                                    .palettes = source.palette};
    } else {
        notes_release(&notes);
    }
    scene_release(&scene);
    return read || listed;
}

static void open_or_report(Viewer *viewer, Source source)
{
    Error err = {0};
    if (!open_source(viewer, source, &err))
        messages_report(&viewer->messages, &err);
}

void opening_file(Viewer *viewer, const char *path)
{
    open_or_report(viewer, (Source){.path = path, .palette = palette_file_named(path)});
}

void opening_text(Viewer *viewer, const char *text)
{
    size_t length = strcspn(text, "\r\n");
    char *line = text_format("%.*s", (int)length, text);
    bool one_line = !text[length + strspn(text + length, "\r\n")];
    /* A location that is refused may have colours too, but it is the refusal that matters. */
    bool is_location = text_has_line(text, "Re:");
    Error as_scene = {0}, as_palette = {0};
    if (one_line && access(line, F_OK) == 0)
        opening_file(viewer, line);
    else if (!open_source(viewer, (Source){.text = text}, &as_scene) &&
             (is_location ||
              !open_source(viewer, (Source){.text = text, .palette = true}, &as_palette)))
        messages_report(&viewer->messages, &as_scene);
    free(line);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Folders first, each with a slash. */
static Notes list_names(const char *folder, struct dirent **names, int count, bool palettes)
{
    Notes list = {.entries = memory_zeroed((size_t)count + 1, sizeof(Entry))};
    for (int folders = 1; folders >= 0; folders--) {
        for (int i = 0; i < count; i++) {
            const char *name = names[i]->d_name;
            char *path = text_format("%s/%s", folder, name);
            if ((name[0] != '.' || strcmp(name, "..") == 0) && is_folder(path) == folders &&
                (folders || !palettes || palette_file_named(name)))
                list.entries[list.entry_count++].name =
                    text_format("%s%s", name, folders ? "/" : "");
            free(path);
        }
    }
    return list;
}

static bool list_folder(Viewer *viewer, const char *path, bool palettes)
{
    char *folder = realpath(path, NULL);
    struct dirent **names = NULL;
    int count = folder ? scandir(folder, &names, NULL, alphasort) : -1;
    if (count < 0) {
        messages_add(&viewer->messages, MESSAGE_PROBLEM, "cannot list %s: %s", path,
                     strerror(errno));
        free(folder);
        return false;
    }
    chooser_close(&viewer->chooser);
    viewer->chooser = (Chooser){.title = text_copy(palettes ? "Import a palette" : "Open a file"),
                                .list = list_names(folder, names, count, palettes),
                                .path = folder,
                                .folder = true,
                                .palettes = palettes};
    for (int i = 0; i < count; i++)
        free(names[i]);
    free((void *)names);
    return true;
}

void opening_browse(Viewer *viewer, bool palettes)
{
    list_folder(viewer, ".", palettes);
}

void chooser_pick(Viewer *viewer, int index)
{
    Chooser from = viewer->chooser;
    viewer->chooser = (Chooser){0};
    const char *name = from.list.entries[index].name;
    char *path = from.folder ? text_format("%s/%s", from.path, name) : NULL;
    if (!path)
        open_or_report(viewer, (Source){from.path, from.text, name, from.palettes});
    else if (!is_folder(path))
        opening_file(viewer, path);
    else if (!list_folder(viewer, path, from.palettes))
        list_folder(viewer, from.path, from.palettes);
    free(path);
    chooser_close(&from);
}
