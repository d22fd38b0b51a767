#include "support/oracle_tree.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
    bool body;
} Reader;

static Tree *tree(TreeKind kind, const char *word, Tree *first, Tree *second)
{
    Tree *made = memory_zeroed(1, sizeof *made);
    *made = (Tree){kind, text_copy(word), first, second, NULL};
    return made;
}

void tree_destroy(Tree *tree)
{
    if (!tree)
        return;
    tree_destroy(tree->first);
    tree_destroy(tree->second);
    tree_destroy(tree->third);
    free(tree->word);
    free(tree);
}

static size_t word_length(const char *at)
{
    return strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_");
}

static bool sees(Reader *reader, const char *text)
{
    reader->at += strspn(reader->at, " ");
    return strncmp(reader->at, text, strlen(text)) == 0 &&
           (!isalpha((unsigned char)*text) || word_length(reader->at) == strlen(text));
}

static bool takes(Reader *reader, const char *text)
{
    bool seen = sees(reader, text);
    reader->at += seen ? strlen(text) : 0;
    return seen;
}

static Tree *take_leaf(Reader *reader, TreeKind kind, size_t length)
{
    Tree *leaf = tree(kind, NULL, NULL, NULL);
    leaf->word = text_format("%.*s", (int)length, reader->at);
    reader->at += length;
    return leaf;
}

static Tree *expression(Reader *reader);

static Tree *brackets(Reader *reader)
{
    Tree *inside = expression(reader);
    if (takes(reader, ","))
        inside = tree(TREE_OPERATOR, ",", inside, expression(reader));
    if (!takes(reader, ")"))
        abort();
    return inside;
}

static Tree *choice(Reader *reader)
{
    Tree *parts[3];
    for (int i = 0; i < 3; i++) {
        takes(reader, i ? "," : "(");
        parts[i] = expression(reader);
    }
    takes(reader, ")");
    Tree *made = tree(TREE_IF, "if", parts[0], parts[1]);
    made->third = parts[2];
    return made;
}

static Tree *atom(Reader *reader)
{
    if (takes(reader, "+"))
        return atom(reader);
    if (takes(reader, "-"))
        return tree(TREE_CALL, "-", atom(reader), NULL);
    if (takes(reader, "("))
        return brackets(reader);
    if (takes(reader, "if"))
        return choice(reader);
    if (takes(reader, "|")) {
        Tree *norm = tree(TREE_CALL, "|", expression(reader), NULL);
        takes(reader, "|");
        return norm;
    }
    if (isdigit((unsigned char)*reader->at) || *reader->at == '.') {
        char *end = NULL;
        (void)strtod(reader->at, &end);
        Tree *number = take_leaf(reader, TREE_NUMBER, (size_t)(end - reader->at));
        return !reader->body && takes(reader, "i") ? tree(TREE_CALL, "i*", number, NULL) : number;
    }
    Tree *name = take_leaf(reader, TREE_NAME, word_length(reader->at));
    if (takes(reader, "(")) {
        name->kind = TREE_CALL;
        name->first = brackets(reader);
    }
    return name;
}

/* In a bare formula, powers come before signs and group to the right. */
static Tree *factor(Reader *reader)
{
    if (reader->body)
        return atom(reader);
    if (takes(reader, "-"))
        return tree(TREE_CALL, "-", factor(reader), NULL);
    Tree *base = atom(reader);
    return takes(reader, "^") ? tree(TREE_OPERATOR, "^", base, factor(reader)) : base;
}

static Tree *operations(Reader *reader, size_t level)
{
    static const char *const signs[][7] = {
        {"&&", "||"}, {"<=", ">=", "==", "!=", "<", ">"}, {"+", "-"}, {"*", "/"}, {"^"}};
    if (level == COUNT_OF(signs))
        return factor(reader);
    Tree *left = operations(reader, level + 1);
    const char *const *sign = signs[level];
    while (*sign) {
        if (takes(reader, *sign)) {
            left = tree(TREE_OPERATOR, *sign, left, operations(reader, level + 1));
            sign = signs[level];
        } else {
            sign++;
        }
    }
    return left;
}

static Tree *expression(Reader *reader)
{
    Tree *left = operations(reader, 0);
    if (takes(reader, "=")) {
        left->kind = TREE_ASSIGN;
        left->first = expression(reader);
    }
    return left;
}

static Tree *statements(Reader *reader);

static Tree *branches(Reader *reader)
{
    takes(reader, "(");
    Tree *made = tree(TREE_IF, "if", brackets(reader), NULL);
    if (*reader->at != ',') {
        /* What follows the first brackets is computed, and decides nothing. */
        char *rest = text_format("1%s", reader->at);
        Reader idle = {rest, true};
        made->second = expression(&idle);
        reader->at += idle.at - rest - 1;
        free(rest);
    }
    made->second = tree(TREE_SEQUENCE, ",", made->second, statements(reader));
    if (takes(reader, "elseif")) {
        made->third = branches(reader);
        return made;
    }
    made->third = takes(reader, "else") ? statements(reader) : NULL;
    takes(reader, "endif");
    return made;
}

static Tree *statements(Reader *reader)
{
    reader->at += strspn(reader->at, ",");
    if (strchr(":}", *reader->at) || sees(reader, "else") || sees(reader, "elseif") ||
        sees(reader, "endif"))
        return NULL;
    Tree *first = takes(reader, "if") ? branches(reader) : expression(reader);
    return tree(TREE_SEQUENCE, ",", first, statements(reader));
}

static Tree *phases(Reader *reader)
{
    Tree *first = expression(reader);
    return tree(TREE_SEQUENCE, "then", first, takes(reader, "then") ? phases(reader) : NULL);
}

static char *tidied(const char *text, bool body)
{
    char *tidy = memory_zeroed(strlen(text) + 1, 1);
    size_t length = 0;
    bool joining = false;
    for (const char *at = text; *at; at++) {
        if (*at == ';')
            at += strcspn(at, "\n") - 1;
        else if (*at == '{')
            length = 0;
        else if (body && *at == '\n' && !joining)
            tidy[length++] = ',';
        else if (!isspace((unsigned char)*at) && *at != '\\')
            tidy[length++] = (char)tolower((unsigned char)*at);
        else if (!body)
            tidy[length++] = ' ';
        joining = *at == '\\' || (joining && *at != '\n' && length > 0 &&
                                  tidy[length - 1] != tolower((unsigned char)*at));
    }
    tidy[length] = '\0';
    return tidy;
}

Tree *tree_read(const char *text, bool body)
{
    char *tidy = tidied(text, body);
    Reader reader = {tidy, body};
    Tree *root = NULL;
    if (body) {
        Tree *start = strchr(tidy, ':') ? statements(&reader) : NULL;
        reader.at += strspn(reader.at, ":,");
        root = tree(TREE_SEQUENCE, ":", start, statements(&reader));
    } else {
        root = phases(&reader);
    }
    free(tidy);
    return root;
}
