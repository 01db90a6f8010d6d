/* Quantising gives each mesh a space of its own, and a copy of the skin whose inverse binds are all
 * multiplied by one matrix. Such a skin's meshes are moved into the space of the earlier skin, and
 * share its joints. Otherwise hair, face and body would lie in one unit cube until posed. */
#include "datasets/formats/gltf/gltf_accessor.h"
#include "datasets/formats/gltf/gltf_import.h"

#include <string.h>

/* Of the lengths in an inverse bind; exporters round each product to a float. */
#define TOLERANCE 1e-5

/* The inverse bind that the joint's node already has, or NULL. */
static const float *earlier_bind(const struct gltf_import *import, const struct joint *joint)
{
    uint16_t count = import->first_joints[joint->node];
    return count ? g_array_index(import->scene.joints, struct joint, count - 1).inverse_bind : NULL;
}

static bool is_near(const struct affine *a, const struct affine *b, double reach)
{
    for (int column = 0; column < 4; column++) {
        double gap[3] = {0};
        vector_add_scaled(gap, 1, a->columns[column]);
        vector_add_scaled(gap, -1, b->columns[column]);
        if (!(vector_length(gap) <=
              TOLERANCE * (column == 3 ? reach : vector_length(b->columns[column]))))
            return false;
    }
    return true;
}

/* Finds the matrix that makes every earlier inverse bind into this skin's, unless they agree. */
static bool find_move(const struct gltf_import *import, const struct joint *joints, size_t count,
                      struct affine *move)
{
    bool found = false;
    double reach = 0;
    for (size_t i = 0; i < count; i++) {
        const float *earlier = earlier_bind(import, &joints[i]);
        struct affine own = affine_load(joints[i].inverse_bind);
        reach = fmax(reach, vector_length(own.columns[3]));
        if (found || !earlier || same_floats(earlier, joints[i].inverse_bind, 16))
            continue;
        *move = affine_load(earlier);
        if (!(affine_determinant(move) * affine_determinant(&own) > 0))
            return false;
        *move = affine_inverse(move);
        *move = affine_multiply(move, &own);
        found = true;
    }
    for (size_t i = 0; found && i < count; i++) {
        const float *earlier = earlier_bind(import, &joints[i]);
        if (!earlier)
            continue;
        struct affine moved = affine_load(earlier), own = affine_load(joints[i].inverse_bind);
        moved = affine_multiply(&moved, move);
        found = is_near(&moved, &own, reach);
    }
    return found;
}

static void share_joints(struct gltf_import *import, int skin, struct joint *joints, size_t count)
{
    struct affine move;
    if (!find_move(import, joints, count, &move))
        return;
    import->skin_moves->pdata[skin] = g_memdup2(&move, sizeof move);
    struct affine back = affine_inverse(&move);
    for (size_t i = 0; i < count; i++) {
        const float *earlier = earlier_bind(import, &joints[i]);
        struct affine own = affine_load(joints[i].inverse_bind);
        own = affine_multiply(&own, &back);
        if (earlier)
            memcpy(joints[i].inverse_bind, earlier, sizeof joints[i].inverse_bind);
        else
            affine_store(&own, joints[i].inverse_bind);
    }
}

bool gltf_import_skin(struct gltf_import *import, int index, struct error *error)
{
    struct gltf_skin skin = import->file.document.skins.items[index];
    if (!skin.joints.count)
        return FAIL(error, "it has no joints");
    size_t count = 0;
    g_autofree float *matrices = NULL;
    if (skin.inverse_binds >= 0) {
        matrices = gltf_read_floats(&import->file, skin.inverse_binds, 16, &count, error);
        if (!matrices)
            return error_prefix(error, "inverseBindMatrices");
        if (count < skin.joints.count)
            return FAIL(error, "it has %zu joints, but %zu inverseBindMatrices", skin.joints.count,
                        count);
    }
    g_autofree struct joint *joints = g_new(struct joint, skin.joints.count);
    struct node identity = node_identity(-1);
    for (size_t i = 0; i < skin.joints.count; i++) {
        joints[i].node = import->node_numbers[skin.joints.items[i]];
        memcpy(joints[i].inverse_bind, matrices ? matrices + 16 * i : identity.matrix,
               sizeof joints[i].inverse_bind);
    }
    share_joints(import, index, joints, skin.joints.count);
    uint16_t *numbers = import->skin_joints->pdata[index] = g_new(uint16_t, skin.joints.count);
    for (size_t i = 0; i < skin.joints.count; i++) {
        if (!scene_add_joint(&import->scene, joints[i], &numbers[i], error))
            return false;
        if (!import->first_joints[joints[i].node])
            import->first_joints[joints[i].node] = numbers[i] + 1;
    }
    return true;
}
