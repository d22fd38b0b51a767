/* Cuts a formula's text into tokens. */
#pragma once

#include "formula/desc.h"

typedef enum {
    TOKEN_END,
    TOKEN_WRONG, /* always the last before the end; `text` says what is wrong */
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_SIGN,
} TokenKind;

typedef struct {
    TokenKind kind;
    int offset; /* in the text */
    char *text; /* in lower case. A body's line ends are the sign "\n". */
} Token;

typedef struct {
    Token *items;
    int count;
} Tokens;

/* In a body, as in Fractint, spaces mean nothing even inside a name, and a line's end separates
 * statements. A body in braces is taken from between them. The text is within the limit. */
Tokens tokens_read(const char *text, bool body);
void tokens_release(Tokens *tokens);

bool token_is(const Token *token, const char *text);

/* The first of `characters` that is not in a comment, or NULL. */
const char *text_find_code(const char *text, const char *characters);
TextPlace text_place(const char *text, int offset);
