/* What the FBX tests share. */
#ifndef TESTS_DATASETS_FORMATS_FBX_CHECKS_H
#define TESTS_DATASETS_FORMATS_FBX_CHECKS_H

#include "character.h"

#include "datasets/animate/poses.h"
#include "datasets/animate/reference.h"
#include "datasets/formats/fbx/fbx_import.h"
#include "datasets/weights.h"
#include "tests/datasets/checks.h"

#define REST NAN

#define EACH_ENCODING(encoding)                                                                    \
    for (enum encoding encoding = 0; (encoding) < ENCODING_COUNT; (encoding)++)

#define SCOPED_RIG __attribute__((cleanup(rig_free))) struct rig

static inline bool try_read(GBytes *bytes, struct rig *rig)
{
    struct model_notes notes = {0};
    *rig = (struct rig){0};
    bool read = fbx_read(bytes, rig, &notes, &error);
    model_notes_free(&notes);
    return read;
}

static inline struct rig read_bytes(GBytes *bytes)
{
    struct rig rig;
    assert_ok(try_read(bytes, &rig));
    return rig;
}

static inline struct rig read_character(const struct character *character, enum encoding encoding)
{
    g_autoptr(GBytes) bytes = character_write(character, encoding);
    return read_bytes(bytes);
}

/* So many seconds into the first clip. */
static inline struct rig posed_at(const struct rig *rig, double seconds)
{
    struct rig posed;
    assert_ok(rig_copy(&posed, rig, &error) &&
              (isnan(seconds) || rig_pose_at(&posed, NULL, seconds, &error)) &&
              rig_normalise(&posed, ignore_warning, &error) &&
              reference_apply_pose(&posed, &error));
    return posed;
}

/* The text of an ASCII file, with the first `old` replaced. */
static inline GBytes *replaced(GBytes *bytes, const char *old, const char *new)
{
    GString *text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    require(g_string_replace(text, old, new, 1), "the file has no '%s'", old);
    g_bytes_unref(bytes);
    return g_string_free_to_bytes(text);
}

#endif
