#include "formats/entries.h"

#include "base/memory.h"
#include "base/str.h"

#include <ctype.h>
#include <stdlib.h>

#define MOST_ENTRIES 20000 /* ample for a collection, and bounds the time that a listing takes */
#define LONGEST_NAME 200   /* a longer one is prose that happens to precede a brace */

/* Moves to the next brace outside comments and quoted values, or to the end. Returns where the
 * line that it is on starts, or where the search did if that is later. */
static char *find_brace(Cursor *cursor)
{
    char *start = cursor->at;
    for (; *cursor->at && !strchr("{}", *cursor->at); cursor->at++) {
        if (*cursor->at == '\n') {
            cursor->line++;
            start = cursor->at + 1;
        } else if (*cursor->at == ';') {
            cursor->at += strcspn(cursor->at, "\n") - 1;
        } else if (text_starts_with(cursor->at, "=\"")) {
            cursor->at += 1 + strcspn(cursor->at + 2, "\"\n");
        }
    }
    return start;
}

/* A .par may also hold remarks, and definitions of other kinds of fractal. */
static bool is_entry(const char *name)
{
    static const char *const others[] = {"ifs:", "lsys:"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (str_equal_any_case_n(name, others[i], strlen(others[i])))
            return false;
    return *name && !str_equal_any_case(name, "comment");
}

void blocks_release(Blocks *blocks)
{
    for (int i = 0; i < blocks->count; i++)
        free(blocks->blocks[i].name);
    free(blocks->blocks);
    *blocks = (Blocks){0};
}

bool blocks_index(Import *import, char *text, Blocks *index)
{
    *index = (Blocks){memory_zeroed(str_length_up_to(text, MOST_ENTRIES) + 1, sizeof(Block)), 0};
    Cursor cursor = {text, 1};
    Block *open = NULL;
    for (char *start = find_brace(&cursor); *cursor.at; start = find_brace(&cursor)) {
        bool opens = *cursor.at == '{';
        *cursor.at++ = '\0';
        if (open)
            open->closed = !opens;
        open = NULL;
        const char *name = opens ? text_trim(start) : "";
        if (!is_entry(name))
            continue;
        if (index->count == MOST_ENTRIES)
            return import_refuse(import, cursor.line, "a file of over %d entries", MOST_ENTRIES);
        open = &index->blocks[index->count++];
        *open = (Block){.name = text_format("%.*s", LONGEST_NAME, name), .body = cursor};
    }
    return true;
}

static int by_place(const void *a, const void *b)
{
    const char *first = ((const Block *)a)->body.at;
    const char *second = ((const Block *)b)->body.at;
    return (first > second) - (first < second);
}

static int by_name(const void *a, const void *b)
{
    int order = strcmp(((const Block *)a)->name, ((const Block *)b)->name);
    return order ? order : by_place(a, b);
}

/* Collections do repeat names. The second of a name becomes "name#2", so that it can be chosen. */
static void number_namesakes(Block *blocks, int count)
{
    qsort(blocks, (size_t)count, sizeof *blocks, by_name);
    for (int i = 1, first = 0; i < count; i++) {
        if (strcmp(blocks[i].name, blocks[first].name) != 0) {
            first = i;
            continue;
        }
        free(blocks[i].name);
        blocks[i].name = text_format("%s#%d", blocks[first].name, i - first + 1);
    }
    qsort(blocks, (size_t)count, sizeof *blocks, by_place);
}

/* -1 if there is no such entry, or no name and several entries. */
static int choose(const Blocks *index, const char *name)
{
    if (!name)
        return index->count == 1 ? 0 : -1;
    int similar = -1;
    for (int i = 0; i < index->count; i++) {
        if (strcmp(index->blocks[i].name, name) == 0)
            return i;
        if (similar < 0 && str_equal_any_case(index->blocks[i].name, name))
            similar = i;
    }
    return similar;
}

static bool read_block(Import *import, const Block *block, EntryReader *reader, void *result)
{
    if (!block->closed)
        return import_fail(import, block->body.line, "the entry has no closing brace");
    return reader(import, block->body, result);
}

static bool list_entries(Import *import, const Blocks *index, EntryReader *reader)
{
    Notes *notes = import->notes;
    notes->entries = memory_zeroed((size_t)index->count, sizeof *notes->entries);
    notes->entry_count = index->count;
    for (int i = 0; i < index->count; i++) {
        Error refusal = {0};
        Import trial = {.formulas = import->formulas, .listing = true, .err = &refusal};
        notes->entries[i].name = text_copy(index->blocks[i].name);
        if (!read_block(&trial, &index->blocks[i], reader, NULL))
            notes->entries[i].refusal = text_copy(refusal.message);
        free(trial.left_out);
    }
    const char *wanted = import->source.entry;
    if (wanted)
        return error_set(import->err, ERROR_INPUT, "it has no entry called \"%s\"", wanted);
    return error_set(import->err, ERROR_INPUT, "it has %d entries", index->count);
}

bool entries_read(Import *import, Blocks *index, EntryReader *reader, void *result)
{
    if (index->count == 0)
        return error_set(import->err, ERROR_INPUT, "it has no entries");
    number_namesakes(index->blocks, index->count);
    int chosen = choose(index, import->source.entry);
    if (chosen < 0)
        return list_entries(import, index, reader);
    return read_block(import, &index->blocks[chosen], reader, result) ||
           error_prefix(import->err, "%s", index->blocks[chosen].name);
}

static bool skip_continuation(Cursor *body)
{
    if (*body->at != '\\' || body->at[1 + strspn(body->at + 1, " \t")] != '\n')
        return false;
    body->at++;
    cursor_skip_blanks(body);
    return true;
}

bool entry_next(Cursor *body, Value *value)
{
    cursor_skip_blanks(body);
    if (!*body->at)
        return false;
    char *to = body->at;
    *value = (Value){.name = to, .line = body->line};
    bool quoted = false;
    for (;;) {
        if (skip_continuation(body))
            continue;
        unsigned char next = (unsigned char)*body->at;
        if (!next || next == '\n' || (!quoted && (isspace(next) || next == ';')))
            break;
        body->at++;
        quoted ^= next == '"';
        if (value->text) {
            *to++ = (char)next;
        } else if (next == '=') {
            *to++ = '\0';
            value->text = to;
        } else {
            *to++ = (char)tolower(next);
        }
    }
    /* The word's end may be written over the blank after it, so pass that first. */
    cursor_skip_blanks(body);
    *to = '\0';
    return true;
}
