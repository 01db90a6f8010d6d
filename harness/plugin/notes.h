/* What a shared object says of how it was built. */
#ifndef HARNESS_PLUGIN_NOTES_H
#define HARNESS_PLUGIN_NOTES_H

#include <glib.h>

/* Strings are interned, and "" where they are not known. */
struct build_notes {
    const char *file, *variant; /* only where skinlab compiled it */
    const char *compiler;       /* as "gcc 12.2.0" */
    const char *flags;          /* without the folders of any path */
};

/* C that puts all but `compiler` into a build, which then keeps its name wherever it is copied, as
 * by a survey. For g_free. */
char *notes_source(const struct build_notes *notes);

struct build_notes notes_read(const char *bytes, size_t size);

#endif
