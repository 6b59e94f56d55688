/* Cuts an expression into tokens. A number and its unit are one token. */
#pragma once

#include "model/value.h"

typedef enum {
    TOKEN_END,
    TOKEN_LITERAL,
    TOKEN_NAME,
    TOKEN_SYMBOL, /* punctuation, and the words and, or, not */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start; /* within the text that was read */
    size_t length;
    Place place;
    Value *literal;
} Token;

/* An array of Token that ends with TOKEN_END. TEXT is valid UTF-8, and must outlive it. */
GArray *lexer_read(const char *text, Place place, GError **error);

bool token_is(const Token *token, const char *spelling);
