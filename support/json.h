/* cJSON, with GLib's automatic clean-up. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* An object's member: interned text, or "" if it has none; and a number, or NaN. */
static inline const char *member_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return g_intern_string(text ? text : "");
}

static inline double member_number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

#endif
