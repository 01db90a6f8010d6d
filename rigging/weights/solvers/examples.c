#include "rigging/weights/solvers/examples.h"

#include "datasets/animate/dual_quaternion.h"
#include "datasets/formats/json/joints_json.h"
#include "datasets/formats/obj/obj_mesh.h"
#include "support/guard.h"

static struct examples *examples_allocate(size_t count, size_t vertices, size_t bones,
                                          struct error *error)
{
    struct examples *result = g_new(struct examples, 1);
    *result = (struct examples){.count = count,
                                .positions = g_try_new(vec3s, count * vertices),
                                .skins = g_new(struct affine, count * bones)};
    if (result->positions)
        return result;
    error_set(error, "out of memory for %zu frames", count);
    examples_free(result);
    return NULL;
}

void examples_free(struct examples *examples)
{
    g_free(examples->positions);
    g_free(examples->skins);
    g_free(examples);
}

static bool read_positions(const char *path, const struct figure *figure, vec3s *positions,
                           struct error *error)
{
    struct rig mesh;
    if (!obj_read_mesh(path, &mesh, error))
        return false;
    bool same = mesh.vertex_count == figure->rig->vertex_count ||
                FAIL(error, "%s: %zu vertices, but the rig has %zu", path, mesh.vertex_count,
                     figure->rig->vertex_count);
    for (size_t v = 0; same && v < figure->surface.vertex_count; v++) {
        double point[3];
        vector_load(mesh.positions + 3 * figure->surface.originals[v], point);
        positions[v] = surface_point(&figure->surface, point);
    }
    rig_free(&mesh);
    return same;
}

static bool read_skins(const char *path, const struct figure *figure, struct affine *skins,
                       struct error *error)
{
    struct rig posed = {.joint_count = figure->rig->joint_count,
                        .joint_names = figure->rig->joint_names};
    size_t joints = 0;
    bool read =
        pose_json_read(path, &posed, &joints, error) &&
        (joints == figure->rig->joint_count || FAIL(error, "%s: %zu joints, but the rig has %zu",
                                                    path, joints, figure->rig->joint_count));
    for (size_t b = 0; read && b < figure->bones.count; b++) {
        size_t joint = figure->bones.list[b].joint;
        struct affine pose = affine_load(posed.pose + 16 * joint);
        struct affine inverse_bind = affine_load(figure->rig->inverse_binds + 16 * joint);
        skins[b] = affine_multiply(&pose, &inverse_bind);
        double centre[3];
        affine_apply(&skins[b], figure->surface.centre, 1, centre);
        vec3s translation = surface_point(&figure->surface, centre);
        vector_load(translation.raw, skins[b].columns[3]);
    }
    free(posed.pose);
    return read;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_frames(const char *folder, struct error *error)
{
    if (!guard_input(folder, error))
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *extension = strrchr(name, '.');
        if (name[0] != '.' && extension && g_ascii_strcasecmp(extension, ".obj") == 0)
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    if (paths->len > 0)
        return g_steal_pointer(&paths);
    error_set(error, "%s: %s", folder,
              failure ? failure->message : "no .obj file to take as a frame");
    return NULL;
}

static char *pose_path(const char *frame)
{
    return g_strdup_printf("%.*s.json", (int)(strlen(frame) - strlen(".obj")), frame);
}

struct examples *examples_read(const char *folder, const struct figure *figure, struct error *error)
{
    g_autoptr(GPtrArray) paths = list_frames(folder, error);
    if (!paths)
        return NULL;
    bool posed = false;
    for (guint frame = 0; frame < paths->len; frame++) {
        g_autofree char *pose = pose_path(paths->pdata[frame]);
        posed |= g_file_test(pose, G_FILE_TEST_EXISTS);
    }
    size_t vertices = figure->surface.vertex_count, bones = posed ? figure->bones.count : 0;
    g_autoptr(Examples) result = examples_allocate(paths->len, vertices, bones, error);
    for (guint frame = 0; result && frame < paths->len; frame++) {
        g_autofree char *pose = pose_path(paths->pdata[frame]);
        if (!read_positions(paths->pdata[frame], figure, result->positions + frame * vertices,
                            error) ||
            (posed && !read_skins(pose, figure, result->skins + frame * bones, error)))
            return NULL;
    }
    return g_steal_pointer(&result);
}

/* Every fifth bone turns, each way about each axis: a set that no choice of up axis changes. */
enum { BONE_SETS = 5, TURNS = 6 };

static void bend_bones(const struct bones *bones, size_t frame, struct affine *skins)
{
    size_t axis = frame % 3, u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (size_t b = 0; b < bones->count; b++) {
        /* In radians, and each bone's own: two on one pivot could not be told apart otherwise. */
        double bend = 0.4 + 0.6 * fmod((double)b * 0.618034, 1);
        double angle = b % BONE_SETS != frame / TURNS ? 0 : frame % 2 ? bend : -bend;
        struct affine turn = {0};
        turn.columns[axis][axis] = 1;
        turn.columns[u][u] = turn.columns[v][v] = cos(angle);
        turn.columns[u][v] = sin(angle);
        turn.columns[v][u] = -sin(angle);

        uint32_t joint = bones->list[b].joint;
        double pivot[3], turned[3];
        vector_load(bones->positions[joint].raw, pivot);
        affine_apply(&turn, pivot, 0, turned);
        for (int k = 0; k < 3; k++)
            turn.columns[3][k] = pivot[k] - turned[k];
        int32_t above = bones->parents[joint] < 0 ? -1 : bones->owners[bones->parents[joint]];
        skins[b] = above < 0 ? turn : affine_multiply(&skins[above], &turn);
    }
}

static vec3s blend(const struct dual_quaternion *skins, const struct influence *row, vec3s point)
{
    struct dual_quaternion sum = {0};
    for (const struct influence *influence = row; influence->weight > 0; influence++) {
        const struct dual_quaternion *skin = &skins[influence->bone];
        double weight =
            copysign(influence->weight, quaternion_dot(skin->real, skins[row->bone].real));
        for (int k = 0; k < 4; k++) {
            sum.real[k] += weight * skin->real[k];
            sum.dual[k] += weight * skin->dual[k];
        }
    }
    struct affine rigid = dual_quaternion_to_rigid(&sum);
    double rest[3], moved[3];
    vector_load(point.raw, rest);
    affine_apply(&rigid, rest, 1, moved);
    vector_store(moved, point.raw);
    return point;
}

struct examples *examples_generate(const struct surface *surface, const struct bones *bones,
                                   const struct weight_table *weights, struct error *error)
{
    struct examples *result =
        examples_allocate(BONE_SETS * TURNS, surface->vertex_count, bones->count, error);
    g_autofree struct dual_quaternion *quaternions = g_new(struct dual_quaternion, bones->count);
    for (size_t frame = 0; result && frame < result->count; frame++) {
        struct affine *skins = result->skins + frame * bones->count;
        bend_bones(bones, frame, skins);
        for (size_t b = 0; b < bones->count; b++)
            quaternions[b] = dual_quaternion_from_rigid(&skins[b]);
        for (size_t v = 0; v < surface->vertex_count; v++)
            result->positions[frame * surface->vertex_count + v] =
                blend(quaternions, weight_row(weights, v), surface->positions[v]);
    }
    return result;
}
