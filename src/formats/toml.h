/* TOML as a tree of plain structs. toml++ does the parsing. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef enum {
    TOML_NODE_STRING,
    TOML_NODE_INTEGER,
    TOML_NODE_FLOAT,
    TOML_NODE_BOOL,
    TOML_NODE_DATE,
    TOML_NODE_TABLE,
    TOML_NODE_ARRAY,
} TomlType;

typedef struct TomlNode TomlNode;
struct TomlNode {
    char *key; /* NULL for the root and for the elements of an array */
    TomlType type;
    int line; /* from 1 */
    /* A string's contents, a number in base 10 with every digit that the file gave, "true" or
     * "false". NULL for a table or an array. */
    char *text;
    int count;
    TomlNode *children; /* a table's members or an array's elements, in the file's order */
};

/* The root table. On failure the message starts with "line N: ". */
TomlNode *toml_parse(const char *text, size_t size, Error *err);
/* Takes a root, or NULL. */
void toml_destroy(TomlNode *root);

/* Follows a dotted path such as "location.real". NULL if it leads nowhere or `table` is NULL. */
const TomlNode *toml_find(const TomlNode *table, const char *path);

/* `text` as a TOML string, quotes included. The caller frees it. */
char *toml_quote(const char *text);
