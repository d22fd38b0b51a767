#include "formula/lexer.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_EXPONENT_DIGITS 6
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The text without what means nothing, and where each character came from. */
typedef struct {
    char *characters;
    int *offsets;
    int length;
} Clean;

const char *text_find_code(const char *text, const char *characters)
{
    for (const char *at = text; *at; at++) {
        if (*at == ';')
            at += strcspn(at, "\n") - 1;
        else if (strchr(characters, *at))
            return at;
    }
    return NULL;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

TextPlace text_place(const char *text, int offset)
{
    TextPlace place = {offset, 1, 1};
    for (int i = 0; i < offset; i++) {
        if (text[i] == '\n') {
            place.line++;
            place.column = 1;
        } else if (!continues_character(text[i])) {
            place.column++;
        }
    }
    return place;
}

static Clean clean(const char *text, bool body)
{
    size_t room = strlen(text) + 1;
    Clean kept = {memory_zeroed(room, 1), memory_zeroed(room, sizeof(int)), 0};
    const char *brace = body ? text_find_code(text, "{") : NULL;
    const char *at = brace ? brace + 1 : text;
    if (strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        at += strlen(BYTE_ORDER_MARK);
    bool joining = false;
    for (; *at; at++) {
        if (*at == ';') {
            at += strcspn(at, "\n") - 1;
        } else if (*at == '\\' && body) {
            joining = true;
        } else if (*at == '\n' && joining) {
            joining = false;
        } else if (!body || !strchr(" \t\r", *at)) {
            bool space = !body && strchr("\t\r\n", *at);
            kept.offsets[kept.length] = (int)(at - text);
            kept.characters[kept.length++] = (char)(space ? ' ' : tolower((unsigned char)*at));
            joining = false;
        }
    }
    kept.offsets[kept.length] = (int)(at - text);
    return kept;
}

static size_t count_digits(const char *at)
{
    return strspn(at, "0123456789");
}

static Token read_number(const char *at, size_t *length)
{
    size_t end = count_digits(at);
    if (at[end] == '.')
        end += 1 + count_digits(at + end + 1);
    size_t sign = at[end] == 'e' && (at[end + 1] == '-' || at[end + 1] == '+');
    size_t exponent = at[end] == 'e' ? count_digits(at + end + 1 + sign) : 0;
    *length = exponent ? end + 1 + sign + exponent : end;
    if (exponent > MAX_EXPONENT_DIGITS)
        return (Token){TOKEN_WRONG, 0,
                       text_format("an exponent has at most %d digits", MAX_EXPONENT_DIGITS)};
    return (Token){TOKEN_NUMBER, 0, text_format("%.*s", (int)*length, at)};
}

/* For the signs of printed mathematics, what to type instead; or NULL. */
static const char *plain_sign(const char *character)
{
    static const char *const signs[][2] = {
        {"\u2212", "-"},  {"\u2013", "-"}, {"\u00d7", "*"},  {"\u00b7", "*"},
        {"\u22c5", "*"},  {"\u00f7", "/"}, {"\u00b2", "^2"}, {"\u00b3", "^3"},
        {"\u03c0", "pi"}, {"[", "("},      {"{", "("},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcmp(character, signs[i][0]) == 0)
            return signs[i][1];
    return NULL;
}

static Token read_stranger(const char *at)
{
    int length = 1;
    while (length < 4 && continues_character(at[length]))
        length++;
    char *character = text_format("%.*s", length, at);
    const char *instead = plain_sign(character);
    text_replace(&character, utf8_printable(character));
    text_replace(&character, text_format("the character \"%s\" has no meaning here", character));
    if (instead)
        text_append(&character, "; write \"%s\"", instead);
    return (Token){TOKEN_WRONG, 0, character};
}

static Token read_token(const char *at, size_t *length)
{
    static const char *const pairs[] = {"<=", ">=", "==", "!=", "&&", "||"};
    if (count_digits(at + (*at == '.')) > 0)
        return read_number(at, length);
    *length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (*length > 0)
        return (Token){TOKEN_NAME, 0, text_format("%.*s", (int)*length, at)};
    *length = strchr("+-*/^()|<>=,:\n}", *at) != NULL;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strncmp(at, pairs[i], 2) == 0)
            *length = 2;
    if (*length == 0)
        return read_stranger(at);
    return (Token){TOKEN_SIGN, 0, text_format("%.*s", (int)*length, at)};
}

Tokens tokens_read(const char *text, bool body)
{
    Clean kept = clean(text, body);
    Tokens tokens = {memory_zeroed((size_t)kept.length + 1, sizeof(Token)), 0};
    size_t at = strspn(kept.characters, " ");
    while (kept.characters[at]) {
        size_t length = 0;
        Token token = read_token(kept.characters + at, &length);
        token.offset = kept.offsets[at];
        tokens.items[tokens.count++] = token;
        if (token.kind == TOKEN_WRONG)
            break;
        at += length + strspn(kept.characters + at + length, " ");
    }
    tokens.items[tokens.count++] = (Token){TOKEN_END, kept.offsets[kept.length], text_copy("")};
    free(kept.characters);
    free(kept.offsets);
    return tokens;
}

void tokens_release(Tokens *tokens)
{
    for (int i = 0; i < tokens->count; i++)
        free(tokens->items[i].text);
    free(tokens->items);
    *tokens = (Tokens){0};
}

bool token_is(const Token *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}
