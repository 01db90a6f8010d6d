/* A libFuzzer target for each reader; FUZZ_READER names the one to run. Besides not crashing, a
 * reader must name the file when it refuses one, and read back whatever is written from one it
 * took. fuzz.bats builds and runs it. */
#include "datasets/dataset.h"
#include "datasets/formats/json/joints_json.h"
#include "datasets/formats/json/rig_json.h"
#include "datasets/formats/json/weights_json.h"
#include "datasets/formats/obj/obj_mesh.h"
#include "datasets/formats/obj/obj_template.h"
#include "datasets/statistics.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct error error;

/* An empty file in memory. */
static FILE *open_scratch(char path[32])
{
    int descriptor = memfd_create("fuzz", 0);
    g_snprintf(path, 32, "/proc/self/fd/%d", descriptor);
    FILE *stream = fdopen(descriptor, "w");
    g_assert(stream);
    return stream;
}

typedef bool reader(const char *path, struct rig *rig);
typedef bool printer(FILE *stream, const struct rig *rig, struct error *error);

static bool fuzz_json(const char *path, reader *read, printer *print)
{
    struct rig rig = {0}, again = {0};
    bool taken = read(path, &rig);
    if (taken) {
        char copy[32];
        FILE *stream = open_scratch(copy);
        g_assert(print(stream, &rig, &error) && fflush(stream) == 0 && read(copy, &again));
        g_assert(rig_hash(&rig) == rig_hash(&again));
        fclose(stream);
    }
    rig_free(&rig);
    rig_free(&again);
    return taken;
}

static bool read_weights(const char *path, struct rig *rig)
{
    return weights_json_read(path, rig, &error);
}

static bool print_weights(FILE *stream, const struct rig *rig, G_GNUC_UNUSED struct error *unused)
{
    weights_json_print(stream, rig);
    return true;
}

static bool read_joints(const char *path, struct rig *rig)
{
    return inverse_binds_json_read(path, true, rig, &error);
}

/* For a rig of the seed's size. Whatever is taken must also be safe to play. */
static bool read_extras(const char *path, struct rig *rig)
{
    g_assert(rig_allocate(rig, (struct rig_size){.vertices = 6, .joints = 2}, &error));
    if (!rig_json_read(path, rig, &error))
        return false;
    float pose[2 * 16];
    for (size_t c = 0; rig->animation && c < rig->animation->clip_count; c++)
        animation_sample(rig->animation, &rig->animation->clips[c], 0.5, pose, &error);
    return true;
}

/* Gives each entry one of three normals, so that some are split and some stay shared. */
static bool turn_normals(struct rig *part, G_GNUC_UNUSED void *context,
                         G_GNUC_UNUSED struct error *unused)
{
    for (size_t i = 0; part->normals && i < 3 * part->vertex_count; i++)
        part->normals[i] = i % 3 == i / 3 % 3;
    return true;
}

static void rewrite(const char *path, size_t vertices, FILE *stream)
{
    struct obj_template template;
    struct rig rig;
    g_assert(obj_template_read(&template, path, &error) &&
             rig_allocate(&rig, (struct rig_size){.vertices = vertices}, &error) &&
             obj_template_pose(&template, &rig, turn_normals, NULL, &error) &&
             obj_template_print(&template, stream, &error) && fflush(stream) == 0);
    obj_template_free(&template);
    rig_free(&rig);
}

static bool fuzz_obj(const char *path)
{
    struct rig rig, again;
    if (!obj_read_mesh(path, &rig, &error))
        return false;
    char copy[32];
    FILE *stream = open_scratch(copy);
    rewrite(path, rig.vertex_count, stream);
    g_assert(obj_read_mesh(copy, &again, &error));
    fclose(stream);
    g_assert(again.vertex_count == rig.vertex_count && again.triangle_count == rig.triangle_count);
    for (size_t i = 0; i < 3 * rig.vertex_count; i++)
        g_assert(again.positions[i] == rig.positions[i]);
    g_assert(memcmp(again.triangles, rig.triangles, rig.triangle_count * sizeof(uint32_t[3])) == 0);
    rig_free(&rig);
    rig_free(&again);
    return true;
}

static void fuzz_spec(const uint8_t *data, size_t size)
{
    g_autofree char *spec = g_strndup((const char *)data, size);
    g_auto(GStrv) specs = dataset_expand(spec, &error);
    if (!specs)
        return;
    g_autofree char *name = dataset_name(specs[0]);
    g_assert(g_utf8_validate(name, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = g_getenv("FUZZ_READER");
    if (g_strcmp0(name, "spec") == 0) {
        fuzz_spec(data, size);
        return 0;
    }
    char path[32];
    FILE *stream = open_scratch(path);
    g_assert(fwrite(data, 1, size, stream) == size && fflush(stream) == 0);
    bool taken;
    if (g_strcmp0(name, "mesh.obj") == 0)
        taken = fuzz_obj(path);
    else if (g_strcmp0(name, "weights.json") == 0)
        taken = fuzz_json(path, read_weights, print_weights);
    else if (g_strcmp0(name, "inverse_bind.json") == 0)
        taken = fuzz_json(path, read_joints, inverse_binds_json_print);
    else if (g_strcmp0(name, "rig.json") == 0)
        taken = fuzz_json(path, read_extras, rig_json_print);
    else
        g_error("FUZZ_READER is spec, mesh.obj, weights.json, inverse_bind.json or rig.json");
    g_assert(taken || g_str_has_prefix(error.message, path));
    fclose(stream);
    return 0;
}
