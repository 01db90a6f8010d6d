#include "tests/rigging/rigs.h"

struct named {
    const char *name;
    enum role role;
    enum role_side side;
};

/* Each joint is the child of the one before. */
static void assert_roles(const struct named *joints, size_t count)
{
    g_autofree char **names = g_new(char *, count);
    g_autofree int32_t *parents = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = (char *)joints[i].name;
        parents[i] = (int32_t)i - 1;
    }
    g_autofree struct joint_role *roles =
        joint_roles(&(struct rig){.joint_count = count, .joint_names = names, .parents = parents});
    for (size_t i = 0; i < count; i++)
        if (roles[i].role != joints[i].role || roles[i].side != joints[i].side)
            fail_msg("%s has role %d on side %d", names[i], roles[i].role, roles[i].side);
}

static void the_usual_schemes_are_read(void **state)
{
    (void)state;
    static const struct named joints[] = {
        {"mixamorig:Hips", ROLE_HIPS, SIDE_CENTRE},
        {"mixamorigLeftUpLeg", ROLE_THIGH, SIDE_LEFT},
        {"mixamorig:LeftLeg", ROLE_SHIN, SIDE_LEFT},
        {"Lefthand", ROLE_HAND, SIDE_LEFT},
        {"RightHandIndex1", ROLE_INDEX, SIDE_RIGHT},
        {"b_LeftLeg01_015", ROLE_THIGH, SIDE_LEFT},
        {"b_RightForeArm_07", ROLE_FOREARM, SIDE_RIGHT},
        {"upperarm_l", ROLE_UPPER_ARM, SIDE_LEFT},
        {"DEF-f_middle.01.R", ROLE_MIDDLE, SIDE_RIGHT},
        {"f_ringFBXASC04602FBXASC046L", ROLE_RING, SIDE_LEFT},
        {"RFBXASC032Thigh", ROLE_THIGH, SIDE_RIGHT},
        {"finger1-2.L", ROLE_THUMB, SIDE_LEFT},
        {"finger5-1.L", ROLE_LITTLE, SIDE_LEFT},
        {"J_Bip_C_UpperChest", ROLE_SPINE, SIDE_CENTRE},
        {"leftLittleProximal", ROLE_LITTLE, SIDE_LEFT},
        {"lShldrBend", ROLE_UPPER_ARM, SIDE_LEFT},
        {"LFoot", ROLE_FOOT, SIDE_LEFT},
        {"NECK", ROLE_NECK, SIDE_CENTRE},
        {"head_jnt", ROLE_HEAD, SIDE_CENTRE},
        {"HeadTop_End", ROLE_NONE, SIDE_CENTRE},
        {"forehead", ROLE_NONE, SIDE_CENTRE},
        {"IK-foot.l", ROLE_NONE, SIDE_CENTRE},
        {"upperarm_twist_01_l", ROLE_NONE, SIDE_CENTRE},
        {"pelvis.L", ROLE_NONE, SIDE_CENTRE},
        {"\xe9\xa0\xad", ROLE_NONE, SIDE_CENTRE},
        {"", ROLE_NONE, SIDE_CENTRE},
    };
    assert_roles(joints, G_N_ELEMENTS(joints));
}

static void biped_fingers_and_the_rigify_spine_go_by_their_numbers(void **state)
{
    (void)state;
    static const struct named joints[] = {
        {"Bip01 L Finger02", ROLE_THUMB, SIDE_LEFT}, {"Bip01 R Finger11", ROLE_INDEX, SIDE_RIGHT},
        {"DEF-spine.003", ROLE_SPINE, SIDE_CENTRE},  {"DEF-spine.004", ROLE_NECK, SIDE_CENTRE},
        {"DEF-spine.005", ROLE_NECK, SIDE_CENTRE},   {"DEF-spine.006", ROLE_HEAD, SIDE_CENTRE},
    };
    assert_roles(joints, G_N_ELEMENTS(joints));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_schemes_are_read),
        cmocka_unit_test(biped_fingers_and_the_rigify_spine_go_by_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
