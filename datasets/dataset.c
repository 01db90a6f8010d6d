#include "datasets/dataset.h"

#include "datasets/animate/morphing.h"
#include "datasets/clips/borrow.h"
#include "datasets/directions.h"
#include "datasets/formats/model.h"
#include "datasets/formats/rig_folder.h"
#include "datasets/weights.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_REMEMBERED_BYTES = 256 << 20,
    SAMPLE_VERTICES = 4096, /* enough to tell a generator's influences per vertex */
    REORDER_BYTES = 36      /* per vertex: a sort key, qsort's copy of it, and an index */
};

static bool fail_not_found(const char *path, struct error *error)
{
    const char *cause = strerror(errno);
    g_autoptr(GString) choices = g_string_new(NULL);
    for (const struct generator *const *generator = generators; *generator; generator++)
        g_string_append_printf(choices, "%s, ", (*generator)->name);
    return FAIL(error,
                "%s: %s. Give a rig folder, a model file, or one of %stile:RIG; "
                "keys follow as in humanoid:vertices=20k,seed=2",
                path, cause, choices->str);
}

/* A file or folder as it was read. */
struct source {
    struct rig rig;
    struct model_notes notes;
};

/* By path. Estimates fill it, and it lasts as long as the process. */
static GHashTable *remembered;
static size_t remembered_bytes;

enum { REMEMBER = READ_WITHOUT_WEIGHTS << 1 };

static bool read_file(const char *path, unsigned flags, struct source *source, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_not_found(path, error);
    return S_ISDIR(status.st_mode)
               ? rig_folder_read(path, flags & READ_WITHOUT_WEIGHTS, &source->rig, error)
               : model_read(path, &source->rig, &source->notes, error);
}

static bool read_path(const char *path, unsigned flags, struct rig *rig, warning_sink *warn,
                      struct error *error)
{
    if (!remembered)
        remembered = g_hash_table_new(g_str_hash, g_str_equal);
    struct source fresh = {0}, *source = g_hash_table_lookup(remembered, path);
    if (!source) {
        if (!read_file(path, flags, &fresh, error))
            return false;
        source = &fresh;
        size_t bytes = rig_bytes(rig_size_of(&fresh.rig));
        if (flags & REMEMBER && remembered_bytes + bytes <= MOST_REMEMBERED_BYTES) {
            remembered_bytes += bytes;
            source = g_memdup2(&fresh, sizeof fresh);
            g_hash_table_insert(remembered, g_strdup(path), source);
        }
    }
    for (size_t i = 0; i < source->notes.warning_count; i++)
        warn("%s", source->notes.warnings[i]);
    if (source != &fresh)
        return rig_copy(rig, &source->rig, error);
    model_notes_free(&fresh.notes);
    *rig = fresh.rig;
    return true;
}

static bool read_source(const struct spec *spec, unsigned flags, struct rig *rig,
                        warning_sink *warn, struct error *error)
{
    return spec->generator ? generate(spec->generator, &spec->request, rig, error)
                           : read_path(spec->path, flags, rig, warn, error) &&
                                 rig_check_has_mesh(rig, spec->path, error);
}

static bool add_clips(struct rig *rig, char *const *paths, unsigned flags, warning_sink *warn,
                      struct error *error)
{
    bool added = true;
    for (size_t place = 0; added && paths && *paths; paths++) {
        if (!g_file_test(*paths, G_FILE_TEST_EXISTS))
            return FAIL(error, "--clips %s: %s", *paths, strerror(errno));
        struct rig file = {0};
        added = read_path(*paths, flags | READ_WITHOUT_WEIGHTS, &file, warn, error) &&
                rig_borrow_clips(rig, &file, *paths, &place, warn, error);
        rig_free(&file);
    }
    return added;
}

bool rig_add_clips(struct rig *rig, char *const *paths, warning_sink *warn, struct error *error)
{
    return add_clips(rig, paths, 0, warn, error);
}

static bool finish(struct spec *spec, struct rig *rig, bool succeeded)
{
    g_free(spec->path);
    if (!succeeded)
        rig_free(rig);
    return succeeded;
}

bool rig_read(const char *text, unsigned flags, struct rig *rig, warning_sink *warn,
              struct error *error)
{
    struct spec spec;
    *rig = (struct rig){0};
    return finish(&spec, rig,
                  spec_parse(text, &spec, error) && read_source(&spec, flags, rig, warn, error) &&
                      (!spec.tile_vertices || rig_tile(rig, spec.tile_vertices, error)));
}

/* Everything that comes before tiling, so that it is done once and on the small mesh. */
static bool prepare_source(struct spec *spec, struct dataset_options options, unsigned flags,
                           struct rig *rig, warning_sink *warn, struct error *error)
{
    bool normals = options.outputs >= SKINLAB_OUTPUTS_NORMALS;
    bool tangents = options.outputs >= SKINLAB_OUTPUTS_TANGENTS;
    spec->request.parts = (normals ? GENERATE_NORMALS : 0) | (tangents ? GENERATE_TANGENTS : 0);
    if (!options.morphs)
        spec->request.values[GENERATE_MORPHS] = 0;
    if (!read_source(spec, flags, rig, warn, error) ||
        !add_clips(rig, options.clips, flags, warn, error) || !rig_morph_at(rig, NULL, 0, error) ||
        (normals && !rig_derive_normals(rig, error)) ||
        (tangents && !rig_derive_tangents(rig, error)) ||
        (spec->path && !rig_normalise(rig, warn, error)))
        return false;
    rig_strip(rig, (normals ? RIG_NORMALS : 0) | (tangents ? RIG_TANGENTS : 0) |
                       (options.morphs ? RIG_MORPHS : 0));
    return true;
}

bool dataset_load(const char *text, struct dataset_options options, struct rig *rig,
                  warning_sink *warn, struct error *error)
{
    struct spec spec;
    *rig = (struct rig){0};
    return finish(&spec, rig,
                  spec_parse(text, &spec, error) &&
                      prepare_source(&spec, options, 0, rig, warn, error) &&
                      (!spec.tile_vertices || rig_tile(rig, spec.tile_vertices, error)) &&
                      rig_reorder(rig, options.order, error));
}

bool dataset_estimate(const char *text, struct dataset_options options,
                      struct dataset_estimate *estimate, struct error *error)
{
    struct spec spec;
    if (!spec_parse(text, &spec, error))
        return false;
    uint64_t *generated = &spec.request.values[GENERATE_VERTICES];
    uint64_t asked = *generated;
    *generated = MIN(*generated, SAMPLE_VERTICES);
    struct rig sample = {0};
    bool read = prepare_source(&spec, options, REMEMBER, &sample, ignore_warning, error);
    g_free(spec.path);
    struct rig_size size = rig_size_of(&sample);
    rig_free(&sample);
    if (!read)
        return false;

    size_t vertices = spec.tile_vertices ? spec.tile_vertices
                      : spec.generator   ? asked
                                         : size.vertices;
    double growth = (double)vertices / (double)size.vertices;
    size.influences = (size_t)round((double)size.influences * growth);
    size.deltas = (size_t)round((double)size.deltas * growth);
    size.vertices = vertices;
    *generated = asked;
    size_t bytes = rig_bytes(size), source = spec.generator ? generate_bytes(&spec.request) : 0;
    size_t arranging = options.order == ORDER_AUTHORED
                           ? vertices * sizeof(uint32_t)
                           : vertices * REORDER_BYTES + size.influences * 6;
    *estimate = (struct dataset_estimate){size, bytes, MAX(bytes, source) + arranging};
    return rig_check_size(size, error) || error_prefix(error, "%s", text);
}
