#include "rigging/fit/fit.h"

#include "rigging/bind_pose.h"
#include "rigging/fit/extremities.h"
#include "rigging/fit/inside.h"
#include "rigging/fit/markers.h"
#include "rigging/fit/retarget.h"
#include "rigging/twins.h"

/* A joint must be at least this share as deep under the skin as the template's is. */
static const float least_depth = 0.6f;

/* In diagonals. A marker that is less deep than this was picked on the skin. */
static const float on_skin = 3e-4f, far_outside = 0.01f;

/* Joints that the template has outside its skin, such as a root on the floor, stay where they are.
 * One that finds no inside nearby, as past the toe of a sandal, backs towards `refuge`. */
static bool clamp_inside(const struct fitting *fitting, size_t joint, vec3s *position, vec3s refuge,
                         struct error *error)
{
    float depth = depth_at(fitting->template_skin, fitting->template->bones.positions[joint]);
    bool as_in_template =
        fabsf(depth_at(fitting->skin, *position) - fitting->whole.scale * depth) < 1e-5f;
    if (depth < -far_outside || as_in_template)
        return true;
    depth = CLAMP(least_depth * fitting->whole.scale * depth, least_depth * on_skin, 0.1f);
    vec3s start = *position;
    for (int quarters = 0; quarters <= 4; quarters++) {
        *position = glms_vec3_lerp(start, refuge, (float)quarters / 4);
        if (push_inside(fitting->skin, fitting->mesh, depth, position))
            return true;
    }
    g_autofree char *label = joint_label(fitting->template->rig, joint);
    return FAIL(error, "the mesh has no inside near the joint %s: close the mesh there", label);
}

static bool clamp_markers(const struct fitting *fitting, struct fit_report *report,
                          struct error *error)
{
    for (size_t joint = 0; joint < fitting->template->bones.joint_count; joint++) {
        struct goal *goal = &fitting->goals[joint], marked = *goal;
        report->markers += goal->anchored;
        if (!goal->anchored || depth_at(fitting->skin, goal->position) > on_skin)
            continue;
        if (!clamp_inside(fitting, joint, &goal->position, goal->position, error))
            return false;
        struct moved_marker moved = {NULL, joint,
                                     glms_vec3_distance(marked.position, goal->position) *
                                         fitting->mesh->diagonal};
        if (moved.distance > 0) {
            moved.marker = g_strdup(fitting->markers[joint]);
            g_array_append_val(report->moved, moved);
        }
    }
    report->clamped = report->moved->len;
    return true;
}

/* Feet are aimed at their skin, and the rest by the markers. Returns whether every foot then points
 * away from where the body faces. */
static bool faces_backwards(const struct figure *template, const struct placement *placements,
                            const struct similarity *whole)
{
    struct body_axes axes;
    if (!find_body_axes(template->rig, template->roles, &axes))
        return false;
    vec3s forward;
    vector_store(axes.forward, forward.raw);
    forward = glms_mat3_mulv(whole->rotation, forward);
    for (enum role_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        int ankle = find_role(template->rig, template->roles, ROLE_FOOT, side);
        int toe = find_role(template->rig, template->roles, ROLE_TOE, side);
        if (ankle < 0 || toe < 0 ||
            glms_vec3_dot(glms_vec3_sub(placements[toe].position, placements[ankle].position),
                          forward) >= 0)
            return false;
    }
    return true;
}

/* All of the mesh, with room for the template's skeleton in place of its own, and no weights. */
static bool copy_mesh(const struct rig *mesh, const struct rig *template, struct rig *result,
                      struct error *error)
{
    struct rig bare = *mesh;
    g_autofree uint32_t *offsets = g_new0(uint32_t, mesh->vertex_count + 1);
    bare.influence_offsets = offsets;
    bare.influence_joints = template->influence_joints;
    bare.influence_weights = template->influence_weights;
    bare.joint_count = template->joint_count;
    bare.inverse_binds = bare.pose = template->pose;
    bare.joint_names = NULL;
    bare.parents = NULL;
    bare.animation = NULL;
    return rig_copy(result, &bare, error);
}

static bool fit_skeleton(struct fitting *fitting, struct rig *result, struct fit_report *report,
                         struct error *error)
{
    const struct figure *template = fitting->template;
    size_t count = template->bones.joint_count;
    fitting->whole = warp_whole(template, fitting->goals);
    if (!clamp_markers(fitting, report, error))
        return false;
    fitting->whole = warp_whole(template, fitting->goals);
    anchor_limbs(fitting);
    g_autofree struct placement *placements =
        warp_skeleton(&template->bones, fitting->goals, &fitting->whole);
    fit_extremities(fitting, placements);
    report->backwards = faces_backwards(template, placements, &fitting->whole);
    for (size_t i = 0; i < count; i++) {
        uint32_t joint = template->bones.order[i];
        int32_t parent = template->bones.parents[joint];
        vec3s before = placements[joint].position,
              refuge = parent < 0 ? before : placements[parent].position;
        if (!fitting->markers[joint] &&
            !clamp_inside(fitting, joint, &placements[joint].position, refuge, error))
            return false;
        report->clamped += !glms_vec3_eqv(before, placements[joint].position);
    }
    return retarget(template, placements, &fitting->whole, fitting->mesh, result, error);
}

static bool fit_surface(const struct figure *template, const struct surface *mesh,
                        const char *markers, struct rig *result, struct fit_report *report,
                        struct error *error)
{
    g_autofree struct goal *goals = g_new0(struct goal, template->bones.joint_count);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (int)template->bones.joint_count);
    if (!markers_read(markers, template, mesh, goals, (char **)names->pdata, error))
        return false;
    g_autoptr(Scene) skin = scene_of_triangles(mesh, error);
    g_autoptr(Scene) template_skin = skin ? scene_of_triangles(&template->surface, error) : NULL;
    struct fitting fitting = {.template = template,
                              .mesh = mesh,
                              .template_skin = template_skin,
                              .skin = skin,
                              .goals = goals,
                              .markers = (char **)names->pdata};
    return template_skin && fit_skeleton(&fitting, result, report, error);
}

void fit_report_free(struct fit_report *report)
{
    for (guint i = 0; report->moved && i < report->moved->len; i++)
        g_free(g_array_index(report->moved, struct moved_marker, i).marker);
    g_clear_pointer(&report->moved, g_array_unref);
}

bool rig_fit(const struct rig *mesh, const struct rig *template, const char *markers,
             struct rig *result, struct fit_report *report, struct error *error)
{
    *result = (struct rig){0};
    *report = (struct fit_report){.moved = g_array_new(false, false, sizeof(struct moved_marker))};
    if (mesh->triangle_count == 0)
        return FAIL(error, "the mesh has no faces, and so no inside for a skeleton");
    g_autoptr(Figure) source = figure_of_template(template, error);
    if (!source || !dense_load(error))
        return false;
    struct twins twins = twins_find(mesh, TOUCH_JOINS);
    struct surface surface;
    bool fitted = surface_from_rig(&surface, mesh, twins.groups, error) &&
                  copy_mesh(mesh, template, result, error) &&
                  fit_surface(source, &surface, markers, result, report, error);
    surface_clear(&surface);
    twins_free(&twins);
    if (!fitted)
        rig_free(result);
    return fitted;
}
