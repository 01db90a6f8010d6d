#include "rigging/weights/templates/warp.h"

/* Arms do not count, since one figure may hold them out and the other down. */
struct similarity warp_whole(const struct figure *template, const struct goal *goals)
{
    const struct bones *skeleton = &template->bones;
    g_autofree vec3s *from = g_new(vec3s, skeleton->joint_count);
    g_autofree vec3s *to = g_new(vec3s, skeleton->joint_count);
    size_t count = 0;
    for (int with_arms = 0; with_arms < 2 && count < 3; with_arms++) {
        count = 0;
        for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
            enum role role = template->roles[joint].role;
            bool body = role != ROLE_NONE && (role < ROLE_FOREARM || role > ROLE_LITTLE);
            if (goals[joint].anchored && (body || with_arms)) {
                from[count] = skeleton->positions[joint];
                to[count++] = goals[joint].position;
            }
        }
    }
    return fit_points(from, to, count);
}

/* For each joint, the anchored joints below it with no other between. */
static GArray **first_anchors(const struct bones *skeleton, const struct goal *goals)
{
    GArray **anchors = g_new(GArray *, skeleton->joint_count);
    for (size_t joint = 0; joint < skeleton->joint_count; joint++)
        anchors[joint] = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        int32_t up = goals[joint].anchored ? skeleton->parents[joint] : -1;
        for (; up >= 0; up = goals[up].anchored ? -1 : skeleton->parents[up])
            g_array_append_val(anchors[up], joint);
    }
    return anchors;
}

static void aim(struct placement *placement, vec3s origin, const struct bones *skeleton,
                const struct goal *goals, const GArray *anchors)
{
    g_autofree vec3s *from = g_new(vec3s, anchors->len);
    g_autofree vec3s *to = g_new(vec3s, anchors->len);
    for (guint a = 0; a < anchors->len; a++) {
        uint32_t anchor = g_array_index(anchors, uint32_t, a);
        from[a] = glms_vec3_sub(skeleton->positions[anchor], origin);
        to[a] = glms_vec3_sub(goals[anchor].position, placement->position);
        placement->axis = add_scaled(placement->axis, from[a], 1 / (float)anchors->len);
    }
    placement->turn = fit_offsets(from, to, anchors->len, &placement->turn);
}

struct placement *warp_skeleton(const struct bones *skeleton, const struct goal *goals,
                                const struct similarity *whole)
{
    struct placement *placements = g_new0(struct placement, skeleton->joint_count);
    g_autofree GArray **anchors = first_anchors(skeleton, goals);
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        int32_t parent = skeleton->parents[joint];
        struct placement *placement = &placements[joint];
        vec3s origin = skeleton->positions[joint];
        placement->position = similarity_apply(whole, origin);
        placement->turn = (struct similarity){.rotation = whole->rotation, .scale = whole->scale};
        placement->girth = whole->scale;
        if (parent >= 0) {
            vec3s offset = glms_vec3_sub(origin, skeleton->positions[parent]);
            placement->position = glms_vec3_add(placements[parent].position,
                                                similarity_apply(&placements[parent].turn, offset));
            placement->turn.rotation = placements[parent].turn.rotation;
        }
        if (goals[joint].anchored)
            placement->position = goals[joint].position;
        aim(placement, origin, skeleton, goals, anchors[joint]);
        if (goals[joint].upright)
            placement->turn.rotation = whole->rotation;
        g_array_unref(anchors[joint]);
    }
    return placements;
}

static vec3s carry(const struct placement *placement, vec3s offset)
{
    float girth = placement->girth;
    vec3s alongside = segment_closest((struct segment){.to = placement->axis}, offset);
    vec3s stretched =
        add_scaled(glms_vec3_scale(offset, girth), alongside, placement->turn.scale - girth);
    return glms_vec3_add(placement->position, glms_mat3_mulv(placement->turn.rotation, stretched));
}

void warp_surface(struct figure *template, const struct placement *placements)
{
    const struct rig *rig = template->rig;
    struct surface *surface = &template->surface;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        const uint32_t *offsets = rig->influence_offsets + surface->originals[v];
        vec3s moved = {0};
        for (uint32_t i = offsets[0]; i < offsets[1] && template->totals[v] > 0; i++) {
            uint16_t joint = rig->influence_joints[i];
            vec3s offset = glms_vec3_sub(surface->positions[v], template->bones.positions[joint]);
            moved = add_scaled(moved, carry(&placements[joint], offset),
                               rig->influence_weights[i] / template->totals[v]);
        }
        surface->positions[v] = moved;
    }
    /* Skin with no weight cannot follow, and has nothing to give. */
    size_t kept = 0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = surface->triangles[t];
        const float *totals = template->totals;
        if (totals[corners[0]] > 0 && totals[corners[1]] > 0 && totals[corners[2]] > 0)
            memmove(surface->triangles[kept++], corners, sizeof *surface->triangles);
    }
    surface->triangle_count = kept;
    surface_measure(surface);
}
