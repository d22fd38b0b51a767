/* Finds a formula by its name. Collections have been merged and renamed for decades, so one that is
 * not in the file where it is said to be is looked for in the others, as Fractint does. */
#include "base/memory.h"
#include "base/path.h"
#include "base/str.h"
#include "formats/frm.h"
#include "formats/nearby.h"

#include <ctype.h>
#include <stdlib.h>

#define NAME_LENGTH 18                  /* at which Fractint cuts a name */
#define MOST_LOADED ((size_t)256 << 20) /* bytes; ten times the public collections */

typedef struct {
    char *path;
    bool loaded;
    char *text;
    FrmEntry *entries; /* by name, and then by place */
    int count;
} FrmFile;

/* The files in one kind of place, which are listed when they are first wanted. */
typedef struct {
    bool listed;
    FrmFile *files;
    int count;
} Shelf;

enum { SHELF_NEARBY, SHELF_LIBRARY, SHELF_COUNT };

struct FrmLibrary {
    Source source;
    FrmFile own;
    Shelf shelves[SHELF_COUNT];
    size_t loaded;
};

static void lower_case(char *text)
{
    for (; *text; text++)
        *text = (char)tolower((unsigned char)*text);
}

static int by_name(const void *a, const void *b)
{
    const FrmEntry *first = a;
    const FrmEntry *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->body.at > second->body.at) - (first->body.at < second->body.at);
}

static void index_file(FrmFile *file, const Blocks *blocks)
{
    file->entries = memory_zeroed((size_t)blocks->count + 1, sizeof *file->entries);
    for (const Block *block = blocks->blocks; block < blocks->blocks + blocks->count; block++) {
        if (!block->closed || !frm_is_body(block->body.at))
            continue;
        FrmEntry *entry = &file->entries[file->count++];
        *entry = (FrmEntry){.name = frm_name(block->name), .body = block->body, .file = file->path};
        lower_case(entry->name);
    }
    qsort(file->entries, (size_t)file->count, sizeof *file->entries, by_name);
}

/* One that cannot be read holds no formulas. */
static void load_file(FrmLibrary *library, FrmFile *file)
{
    Error unheard = {0};
    Import import = {.source = {.name = file->path}, .err = &unheard};
    size_t size = 0;
    file->loaded = true;
    file->text = text_load(&import.source, &size, &unheard);
    if (!file->text)
        return;
    library->loaded += size;
    if (!text_tidy(file->text, size, &unheard))
        return;
    Blocks blocks = {0};
    blocks_index(&import, file->text, &blocks);
    index_file(file, &blocks);
    blocks_release(&blocks);
}

static void release_file(FrmFile *file)
{
    for (int i = 0; i < file->count; i++) {
        free(file->entries[i].name);
        free(file->entries[i].fault);
    }
    free(file->entries);
    free(file->text);
    free(file->path);
}

FrmLibrary *frm_library_create(const Source *source, const Blocks *own)
{
    FrmLibrary *library = memory_zeroed(1, sizeof *library);
    library->source = *source;
    index_file(&library->own, own);
    return library;
}

void frm_library_destroy(FrmLibrary *library)
{
    if (!library)
        return;
    for (Shelf *shelf = library->shelves; shelf < library->shelves + SHELF_COUNT; shelf++) {
        for (int i = 0; i < shelf->count; i++)
            release_file(&shelf->files[i]);
        free(shelf->files);
    }
    release_file(&library->own);
    free(library);
}

static Listing nearby_paths(const Source *source)
{
    static const char *const kinds[] = {"formula", "formulas", "frm", NULL};
    Listing folders = nearby_folders(source, kinds);
    Listing paths = {0};
    for (int i = 0; i < folders.count; i++) {
        Listing names = {0};
        Error unheard = {0};
        folder_list(folders.names[i], "*", &names, &unheard);
        for (int k = 0; k < names.count; k++)
            listing_add(&paths, text_format("%s/%s", folders.names[i], names.names[k]));
        listing_release(&names);
    }
    listing_release(&folders);
    return paths;
}

static Shelf *shelf_at(FrmLibrary *library, int index)
{
    Shelf *shelf = &library->shelves[index];
    if (shelf->listed)
        return shelf;
    const Source *source = &library->source;
    Listing paths = index == SHELF_NEARBY ? nearby_paths(source)
                    : source->library     ? folder_files_below(source->library)
                                          : (Listing){0};
    *shelf = (Shelf){true, memory_zeroed((size_t)paths.count + 1, sizeof(FrmFile)), paths.count};
    for (int i = 0; i < paths.count; i++)
        shelf->files[i].path = text_copy(paths.names[i]);
    listing_release(&paths);
    return shelf;
}

static FrmEntry *find_in_file(const FrmFile *file, const char *name)
{
    int first = 0;
    for (int beyond = file->count; first < beyond;) {
        int middle = first + (beyond - first) / 2;
        if (strcmp(file->entries[middle].name, name) < 0)
            first = middle + 1;
        else
            beyond = middle;
    }
    if (first == file->count)
        return NULL;
    FrmEntry *entry = &file->entries[first];
    bool cut = strlen(name) == NAME_LENGTH && text_starts_with(entry->name, name);
    return cut || strcmp(entry->name, name) == 0 ? entry : NULL;
}

/* In the files called `file_name`, or for NULL in every .frm. */
static FrmEntry *find_on_shelves(FrmLibrary *library, const char *name, const char *file_name)
{
    for (int index = 0; index < SHELF_COUNT; index++) {
        Shelf *shelf = shelf_at(library, index);
        for (FrmFile *file = shelf->files; file < shelf->files + shelf->count; file++) {
            if (!path_ends_with(file->path, file_name ? file_name : ".frm") ||
                (file_name && !str_equal_any_case(path_last_component(file->path), file_name)))
                continue;
            if (!file->loaded && library->loaded < MOST_LOADED)
                load_file(library, file);
            FrmEntry *entry = find_in_file(file, name);
            if (entry)
                return entry;
        }
    }
    return NULL;
}

static void report_missing(Import *import, Value name, const char *file_name)
{
    const FrmLibrary *library = import->formulas;
    char *where = file_name ? text_format(" of %.80s", file_name) : text_copy("");
    if (library->loaded >= MOST_LOADED)
        import_fail(import, name.line, "the formula %.80s%s is not in the first %zu MiB of files",
                    name.text, where, MOST_LOADED >> 20);
    else
        import_fail(import, name.line, "the formula %.80s%s was not found%s", name.text, where,
                    library->source.library ? ", here or in the library"
                                            : "; give its folder to --library");
    import->refused = true;
    free(where);
}

FrmEntry *frm_library_find(Import *import, Value name, const char *file)
{
    FrmLibrary *library = import->formulas;
    char *wanted = text_copy(name.text);
    lower_case(wanted);
    char *file_name = file ? nearby_file_name(file, ".frm") : NULL;
    FrmEntry *entry = find_in_file(&library->own, wanted);
    if (!entry && file_name)
        entry = find_on_shelves(library, wanted, file_name);
    if (!entry) {
        entry = find_on_shelves(library, wanted, NULL);
        if (entry && file_name)
            import_leave_out(import, "%.80s (its formula is taken from %s)", file_name,
                             path_last_component(entry->file));
    }
    if (!entry)
        report_missing(import, name, file_name);
    free(file_name);
    free(wanted);
    return entry;
}
