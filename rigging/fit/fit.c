#include "rigging/fit/fit.h"

#include "rigging/bind_pose.h"
#include "rigging/fit/extremities.h"
#include "rigging/fit/inside.h"
#include "rigging/fit/markers.h"
#include "rigging/fit/retarget.h"
#include "rigging/twins.h"

/* A joint must be at least this share as deep under the skin as the template's is. */
static const float least_depth = 0.6f;

static bool hangs_on_trunk(enum role role)
{
    return role == ROLE_CLAVICLE || role == ROLE_UPPER_ARM || role == ROLE_THIGH;
}

/* The whole, scaled and leant to the markers of the trunk alone. */
static struct similarity place_trunk(const struct figure *template, const struct goal *goals,
                                     size_t hips, const struct similarity *whole)
{
    const struct bones *skeleton = &template->bones;
    g_autofree vec3s *from = g_new(vec3s, skeleton->joint_count);
    g_autofree vec3s *to = g_new(vec3s, skeleton->joint_count);
    size_t count = 0;
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        enum role role = template->roles[joint].role;
        if (goals[joint].anchored && (role_is_trunk(role) || hangs_on_trunk(role))) {
            from[count] = glms_vec3_sub(skeleton->positions[joint], skeleton->positions[hips]);
            to[count++] = glms_vec3_sub(goals[joint].position, goals[hips].position);
        }
    }
    struct similarity trunk = fit_offsets(from, to, count, whole);
    trunk.translation =
        glms_vec3_sub(goals[hips].position, similarity_apply(&trunk, skeleton->positions[hips]));
    return trunk;
}

/* Unmarked shoulders and hip joints go with the trunk, or a lowered wrist would drag them down. */
static void anchor_limbs(const struct figure *template, const struct similarity *whole,
                         struct goal *goals)
{
    int hips = find_role(template->rig, template->roles, ROLE_HIPS, SIDE_CENTRE);
    if (hips < 0)
        return;
    struct similarity trunk = place_trunk(template, goals, (size_t)hips, whole);
    for (int limb = 0; limb < 4; limb++) {
        int joint =
            find_role(template->rig, template->roles, limb < 2 ? ROLE_UPPER_ARM : ROLE_THIGH,
                      limb % 2 ? SIDE_LEFT : SIDE_RIGHT);
        if (joint >= 0 && !goals[joint].anchored)
            goals[joint] = (struct goal){
                .anchored = true,
                .position = similarity_apply(&trunk, template->bones.positions[joint])};
    }
}

static bool clamp_inside(const struct figure *template, const struct surface *mesh, float scale,
                         struct placement *placements, struct fit_report *report,
                         struct error *error)
{
    g_autoptr(Scene) skin = scene_of_triangles(mesh, error);
    g_autoptr(Scene) template_skin = skin ? scene_of_triangles(&template->surface, error) : NULL;
    if (!template_skin)
        return false;
    for (size_t joint = 0; joint < template->bones.joint_count; joint++) {
        float depth = scene_closest(template_skin, template->bones.positions[joint]).distance;
        vec3s before = placements[joint].position;
        if (!push_inside(skin, mesh, CLAMP(least_depth * scale * depth, 1e-3f, 0.1f),
                         &placements[joint].position)) {
            g_autofree char *label = joint_label(template->rig, joint);
            return FAIL(error,
                        "the mesh has no inside near the joint %s: mark it, or close the "
                        "mesh there",
                        label);
        }
        report->clamped += !glms_vec3_eqv(before, placements[joint].position);
    }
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
    g_autofree uint32_t *offsets = bare.influence_offsets =
        g_new0(uint32_t, mesh->vertex_count + 1);
    bare.influence_joints = template->influence_joints;
    bare.influence_weights = template->influence_weights;
    bare.joint_count = template->joint_count;
    bare.inverse_binds = bare.pose = template->pose;
    bare.joint_names = NULL;
    bare.parents = NULL;
    bare.animation = NULL;
    return rig_copy(result, &bare, error);
}

static bool fit_surface(const struct figure *template, const struct surface *mesh,
                        const char *markers, struct rig *result, struct fit_report *report,
                        struct error *error)
{
    g_autofree struct goal *goals = g_new0(struct goal, template->bones.joint_count);
    if (!markers_read(markers, template, mesh, goals, error))
        return false;
    for (size_t joint = 0; joint < template->bones.joint_count; joint++)
        report->markers += goals[joint].anchored;

    struct similarity whole = warp_whole(template, goals);
    anchor_limbs(template, &whole, goals);
    g_autofree struct placement *placements = warp_skeleton(&template->bones, goals, &whole);
    fit_extremities(template, goals, mesh, placements);
    report->backwards = faces_backwards(template, placements, &whole);
    return clamp_inside(template, mesh, whole.scale, placements, report, error) &&
           retarget(template, placements, &whole, mesh, result, error);
}

bool rig_fit(const struct rig *mesh, const struct rig *template, const char *markers,
             struct rig *result, struct fit_report *report, struct error *error)
{
    *result = (struct rig){0};
    *report = (struct fit_report){0};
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
