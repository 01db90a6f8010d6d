#include "datasets/formats/rig_folder.h"

#include "datasets/formats/json/joints_json.h"
#include "datasets/formats/json/rig_json.h"
#include "datasets/formats/json/weights_json.h"
#include "datasets/formats/obj/obj_mesh.h"
#include "datasets/formats/skin_files.h"
#include "support/guard.h"
#include "support/output_folder.h"

#include <glib.h>

/* A dangling link is there, so that reading it fails and says why. */
static bool is_there(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static bool read_files(const char *path, bool weights_optional, struct rig *rig,
                       struct error *error)
{
    g_autofree char *mesh = g_build_filename(path, "mesh.obj", NULL);
    g_autofree char *weights = g_build_filename(path, "weights.json", NULL);
    g_autofree char *inverse_binds = g_build_filename(path, "inverse_bind.json", NULL);
    g_autofree char *pose = g_build_filename(path, "pose.json", NULL);
    g_autofree char *extras = g_build_filename(path, "rig.json", NULL);
    *rig = (struct rig){0};
    if (!is_there(mesh))
        return FAIL(error,
                    "%s: no mesh.obj; a rig folder holds mesh.obj, weights.json, "
                    "inverse_bind.json and pose.json",
                    path);
    if (!obj_read_mesh(mesh, rig, error))
        return false;
    struct skin_files files = {mesh, weights, inverse_binds, pose};
    size_t mesh_vertices = rig->vertex_count, pose_joints = 0;
    if (((weights_optional && !is_there(weights)) || weights_json_read(weights, rig, error)) &&
        inverse_binds_json_read(inverse_binds, true, rig, error) &&
        pose_json_read(pose, rig, &pose_joints, error) &&
        skin_files_check(&files, rig, mesh_vertices, pose_joints, error) &&
        (is_there(extras) ? rig_json_read(extras, rig, error) : guard_input(extras, error)))
        return true;
    rig_free(rig);
    return false;
}

bool rig_folder_read(const char *path, bool weights_optional, struct rig *rig, struct error *error)
{
    int lock = output_folder_lock(path);
    bool read = read_files(path, weights_optional, rig, error);
    output_folder_unlock(lock);
    return read;
}

static bool print_weights(FILE *stream, const struct rig *rig, G_GNUC_UNUSED struct error *error)
{
    weights_json_print(stream, rig);
    return true;
}

/* rig.json is written even with nothing in it, so that an older one never outlives its rig. */
static const struct {
    const char *name;
    bool (*print)(FILE *stream, const struct rig *rig, struct error *error);
} parts[] = {
    {"mesh.obj", obj_print_mesh},
    {"weights.json", print_weights},
    {"inverse_bind.json", inverse_binds_json_print},
    {"pose.json", pose_json_print},
    {"rig.json", rig_json_print},
};

bool rig_folder_claim(const char *path, struct error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *file = g_build_filename(path, parts[i].name, NULL);
        if (!(is_there(file) ? output_check(file, error) : guard_claim(file, error)))
            return false;
    }
    return guard_claim(path, error);
}

bool rig_folder_write(const char *path, const struct rig *rig, struct error *error)
{
    struct output_folder *folder = output_folder_open(path, error);
    if (!folder)
        return false;
    bool written = true;
    for (size_t i = 0; written && i < G_N_ELEMENTS(parts); i++) {
        FILE *stream = output_folder_add(folder, parts[i].name, error);
        written = stream && parts[i].print(stream, rig, error);
    }
    return output_folder_close(folder, written, error);
}

void rig_folder_name_losses(const char *folder, const struct rig *rig, warning_sink *warn)
{
    if (rig->left_out)
        warn("%s: a rig folder leaves out the source's %s; -o FILE.glb holds more", folder,
             rig->left_out);
}
