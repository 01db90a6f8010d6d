/* cJSON, with GLib's automatic clean-up. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

static inline cJSON *member_of(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Interned; "" if it is absent or no string. */
static inline const char *member_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(member_of(object, key));
    return g_intern_string(text ? text : "");
}

/* NaN if it is absent or no number. */
static inline double member_number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(member_of(object, key));
}

#endif
