#include "harness/plugin/notes.h"

#include <string.h>

#include "harness/plugin/toolchains.h"
#include "support/json.h"
#include "support/text.h"

#define MARKER "built by skinlab: "
#define MOST_NOTE_BYTES 65536

char *notes_source(const struct build_notes *notes)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "file", notes->file);
    cJSON_AddStringToObject(json, "variant", notes->variant);
    cJSON_AddStringToObject(json, "flags", notes->flags);
    g_autofree char *text = cJSON_PrintUnformatted(json), *escaped = g_strescape(text, NULL);
    return g_strdup_printf("__attribute__((used)) static const char skinlab_build_notes[] =\n"
                           "    \"" MARKER "%s\";\n",
                           escaped);
}

/* The string that follows the start of `prefix`: NULL if none does, and "" if several differ. */
static const char *find_string(const char *bytes, size_t size, const char *prefix)
{
    const char *found = NULL, *end = bytes + size;
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), prefix, strlen(prefix)));) {
        at += strlen(prefix);
        g_autofree char *text =
            g_utf8_make_valid(at, (gssize)strnlen(at, MIN((size_t)(end - at), MOST_NOTE_BYTES)));
        if (found && found != g_intern_string(text))
            return "";
        found = g_intern_string(text);
    }
    return found;
}

static const char *name_compiler(const char *name, const char *version)
{
    int length = version ? (int)strspn(version, "0123456789.") : 0;
    return length ? phrase("%s %.*s", name, length, version) : phrase("%s", name);
}

/* Both compilers sign the .comment section, and Clang's builds hold start-up code from GCC. Under
 * -g, GCC also records its flags, as "GNU C17 12.2.0 -O2". */
struct build_notes notes_read(const char *bytes, size_t size)
{
    const char *ours = find_string(bytes, size, MARKER);
    const char *clang = find_string(bytes, size, "clang version ");
    const char *gcc = find_string(bytes, size, "GCC: (");
    const char *producer = find_string(bytes, size, "GNU C");
    g_autoptr(cJSON) json = cJSON_Parse(ours);
    struct build_notes notes = {member_text(json, "file"), member_text(json, "variant"),
                                g_intern_static_string(""), member_text(json, "flags")};
    if (clang)
        notes.compiler = name_compiler("clang", clang);
    else if (gcc)
        notes.compiler = name_compiler("gcc", strstr(gcc, ") ") ? strstr(gcc, ") ") + 2 : NULL);
    if (!json && !clang && producer && strstr(producer, " -"))
        notes.flags = without_folders(strstr(producer, " -") + 1);
    return notes;
}
