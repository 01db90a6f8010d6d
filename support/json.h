/* cJSON, with GLib's automatic clean-up. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

#endif
