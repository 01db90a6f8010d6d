/* The values that rig files are made of, read strictly and written exactly. Lists of words end in
 * NULL. `what` names a value in messages. */
#ifndef SUPPORT_JSON_VALUES_H
#define SUPPORT_JSON_VALUES_H

#include "support/error.h"

#include <cJSON.h>
#include <stdint.h>
#include <stdio.h>

/* An object's member, or NULL. cJSON's own short name ignores case. */
static inline cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* The index of `word`, or -1. `word` may be NULL. */
int json_find_word(const char *const *words, const char *word);

/* "a", "b" or "c" */
struct word_list {
    char text[128];
};
struct word_list json_list_words(const char *const *words);

/* Finds the member that has one of `keys` and one of the cJSON `types`, or NULL. Fails if there are
 * two that differ. */
bool json_member(const cJSON *object, const char *const *keys, int types, const cJSON **member,
                 struct error *error);

/* The two functions below ignore a key's case and underscores: give `keys` with small letters only.
 * This one finds a member whose text is not just a number, or NULL. */
const cJSON *json_name_like(const cJSON *entry, const char *const *keys);

/* An entry of a list may carry its own number, under one of `keys`. Fails unless those numbers
 * follow the entries' `place`, counted from 0 or from 1. `*base` keeps which, and starts at 0. */
bool json_check_place(const cJSON *entry, const char *const *keys, size_t place, size_t *base,
                      struct error *error);

/* Finite as a float. */
bool json_float(const cJSON *value, const char *what, float *number, struct error *error);
bool json_floats(const cJSON *list, const char *what, float *numbers, size_t count,
                 struct error *error);
bool json_integer(const cJSON *value, const char *what, int64_t least, int64_t most,
                  int64_t *number, struct error *error);

/* 16 numbers with a last row of 0 0 0 1, but for rounding, which is removed. */
bool json_matrix(const cJSON *list, float matrix[16], struct error *error);

/* cJSON would print a float with the 17 digits of a double. */
void json_print_floats(FILE *stream, const float *numbers, size_t count);
/* These print a comma and the key first. */
void json_print_float_member(FILE *stream, const char *key, float number);
void json_print_list_member(FILE *stream, const char *key, const float *numbers, size_t count);
bool json_print_string(FILE *stream, const char *string, struct error *error);

#endif
