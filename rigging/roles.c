/* A name is cut into words, its side and its filler are set aside, and the longest run of last
 * words that is known decides: "mixamorig:LeftHandIndex1" is an index finger, "b_LeftForeArm_07" a
 * forearm. */
#include "rigging/roles.h"

#include "rigging/bind_pose.h"

#include <glib.h>
#include <string.h>

/* Names that need a second look. */
enum { LEG = ROLE_COUNT, NUMBERED_FINGER };

static const char *const spellings[] = {
    [ROLE_HIPS] = "hips hip pelvis",
    [ROLE_SPINE] = "spine chest torso abdomen waist ribcage",
    [ROLE_NECK] = "neck necktwist",
    [ROLE_HEAD] = "head",
    [ROLE_CLAVICLE] = "clavicle shoulder collar collarbone",
    [ROLE_UPPER_ARM] = "upperarm uparm arm armupper shldr",
    [ROLE_FOREARM] = "forearm lowerarm lowarm armlower elbow",
    [ROLE_HAND] = "hand wrist",
    [ROLE_THUMB] = "thumb",
    [ROLE_INDEX] = "index indexfinger",
    [ROLE_MIDDLE] = "middle mid middlefinger",
    [ROLE_RING] = "ring ringfinger",
    [ROLE_LITTLE] = "pinky pinkie little littlefinger",
    [ROLE_THIGH] = "thigh upleg upperleg legupper",
    [ROLE_SHIN] = "shin calf lowerleg lowleg leglower knee",
    [ROLE_FOOT] = "foot ankle",
    [ROLE_TOE] = "toe toes toebase ball",
    [LEG] = "leg",
    [NUMBERED_FINGER] = "finger",
};
static const char filler[] = "joint jnt bone bend bind def proximal intermediate distal";
static const char helpers[] = "ik fk control ctrl mch pole target roll end leaf nub tip";

static bool is_listed(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

/* In lower case: "LeftUpLeg_02" gives left, up, leg and 02. */
static GPtrArray *split_words(const char *name)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = name, *end = name; *start; start = end) {
        /* Autodesk's tools write a character that they cannot hold by its code: "." is FBXASC046.
         */
        if (g_str_has_prefix(start, "FBXASC") && strspn(start + 6, "0123456789") >= 3) {
            end += 9;
            continue;
        }
        if (g_ascii_isdigit(*start)) {
            while (g_ascii_isdigit(*end))
                end++;
        } else {
            while (g_ascii_isupper(*end) &&
                   (end == start || (!g_ascii_islower(end[1]) && !g_str_has_prefix(end, "FBXASC"))))
                end++;
            while (g_ascii_islower(*end))
                end++;
        }
        /* A side may run into the next word, as in "Lefthand". */
        size_t side = !g_ascii_strncasecmp(start, "left", 4)    ? 4
                      : !g_ascii_strncasecmp(start, "right", 5) ? 5
                                                                : 0;
        if (side && end > start + side)
            end = start + side;
        if (end > start)
            g_ptr_array_add(words, g_ascii_strdown(start, end - start));
        else
            end++;
    }
    return words;
}

struct reading {
    int role;
    enum role_side side;
    int digit; /* the first after the last word, or -1 */
};

static struct reading read_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    g_autoptr(GPtrArray) words = split_words(colon ? colon + 1 : name);
    g_autoptr(GString) ending = g_string_new(NULL);
    struct reading reading = {ROLE_NONE, SIDE_CENTRE, -1};
    for (guint i = words->len; i-- > 0;) {
        const char *word = words->pdata[i];
        if (is_listed(helpers, word))
            return (struct reading){ROLE_NONE, SIDE_CENTRE, -1};
        if (g_ascii_isdigit(*word)) {
            reading.digit = ending->len ? reading.digit : *word - '0';
        } else if (is_listed("l left r right", word)) {
            reading.side = *word == 'l' ? SIDE_LEFT : SIDE_RIGHT;
        } else if (!is_listed(filler, word)) {
            g_string_prepend(ending, word);
            for (int role = ROLE_HIPS; role <= NUMBERED_FINGER; role++)
                if (is_listed(spellings[role], ending->str))
                    reading.role = role;
        }
    }
    return reading;
}

static enum role settle(struct reading reading, enum role parent, int thumb_digit)
{
    if (reading.role != ROLE_NONE && (reading.role <= ROLE_HEAD) != (reading.side == SIDE_CENTRE))
        return ROLE_NONE;
    if (reading.role == LEG)
        return parent == ROLE_THIGH || parent == ROLE_SHIN ? ROLE_SHIN : ROLE_THIGH;
    if (reading.role != NUMBERED_FINGER)
        return (enum role)reading.role;
    int finger = reading.digit - thumb_digit;
    return finger >= 0 && finger < 5 ? (enum role)(ROLE_THUMB + finger) : ROLE_NONE;
}

/* Rigify numbers its spine right up to the head. */
static void name_rigify_head(const struct rig *rig, struct joint_role *roles)
{
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        if (!g_str_has_suffix(rig->joint_names[joint], "spine.006"))
            continue;
        int at = (int)joint;
        for (int number = 6; number >= 0 && at >= 0; number--, at = joint_parent_of(rig, at))
            if (roles[at].role == ROLE_SPINE)
                roles[at].role = number == 6   ? ROLE_HEAD
                                 : number >= 4 ? ROLE_NECK
                                 : number      ? ROLE_SPINE
                                               : ROLE_HIPS;
    }
}

struct joint_role *joint_roles(const struct rig *rig)
{
    struct joint_role *roles = g_new0(struct joint_role, rig->joint_count);
    if (!rig->joint_names)
        return roles;
    g_autofree struct reading *readings = g_new0(struct reading, rig->joint_count);
    int thumb_digit = 1; /* Biped counts from 0 */
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        readings[joint] = read_name(rig->joint_names[joint]);
        if (readings[joint].role == NUMBERED_FINGER && readings[joint].digit == 0)
            thumb_digit = 0;
    }
    g_autofree uint32_t *order = joints_from_root(rig);
    for (size_t i = 0; i < rig->joint_count; i++) {
        int parent = joint_parent_of(rig, order[i]);
        struct reading reading = readings[order[i]];
        enum role role = settle(reading, parent < 0 ? ROLE_NONE : roles[parent].role, thumb_digit);
        roles[order[i]] = (struct joint_role){role, role == ROLE_NONE ? SIDE_CENTRE : reading.side};
    }
    if (find_role(rig, roles, ROLE_HEAD, SIDE_CENTRE) < 0)
        name_rigify_head(rig, roles);
    return roles;
}

int find_role(const struct rig *rig, const struct joint_role *roles, enum role role,
              enum role_side side)
{
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        int parent = joint_parent_of(rig, joint);
        if (roles[joint].role == role && roles[joint].side == side &&
            (parent < 0 || roles[parent].role != role))
            return (int)joint;
    }
    return -1;
}

bool *joints_of_face(const struct rig *rig)
{
    g_autofree struct joint_role *roles = joint_roles(rig);
    int head = find_role(rig, roles, ROLE_HEAD, SIDE_CENTRE);
    bool *face = joints_below(rig, head);
    for (size_t joint = 0; rig->joint_names && joint < rig->joint_count; joint++) {
        g_autoptr(GPtrArray) words = split_words(rig->joint_names[joint]);
        for (guint i = 0; i < words->len; i++)
            face[joint] |= is_listed("jaw lip lips mouth chin beak", words->pdata[i]);
        face[joint] &= (int)joint != head;
    }
    return face;
}

enum carried named_as_carrier(const struct rig *rig, size_t joint)
{
    g_autoptr(GPtrArray) words = split_words(rig->joint_names ? rig->joint_names[joint] : "");
    enum carried carried = CARRIES_UNKNOWN;
    for (guint i = 0; i < words->len; i++) {
        if (is_listed("lid lids brow brows lash lashes", words->pdata[i]) ||
            is_listed(helpers, words->pdata[i]))
            return CARRIES_NOTHING;
        if (is_listed("eye eyeball", words->pdata[i]))
            carried = CARRIES_EYE;
        else if (is_listed("teeth tooth prop weapon sword shield", words->pdata[i]))
            carried = CARRIES_OTHER;
    }
    return carried;
}

/* Adds the direction between two joints, if the rig has both. */
static void add_direction(const struct rig *rig, const struct joint_role *roles,
                          struct joint_role from, struct joint_role to, double sum[3])
{
    int start = find_role(rig, roles, from.role, from.side);
    int end = find_role(rig, roles, to.role, to.side);
    if (start < 0 || end < 0)
        return;
    double direction[3];
    joint_direction(rig, start, end, direction);
    vector_add_scaled(sum, 1, direction);
}

bool find_body_axes(const struct rig *rig, const struct joint_role *roles, struct body_axes *axes)
{
    *axes = (struct body_axes){0};
    for (enum role_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
        add_direction(rig, roles, (struct joint_role){ROLE_FOOT, side},
                      (struct joint_role){ROLE_THIGH, side}, axes->up);
    if (vector_length(axes->up) == 0)
        add_direction(rig, roles, (struct joint_role){ROLE_SPINE, SIDE_CENTRE},
                      (struct joint_role){ROLE_HEAD, SIDE_CENTRE}, axes->up);
    for (enum role role = ROLE_UPPER_ARM; role <= ROLE_FOOT; role++)
        add_direction(rig, roles, (struct joint_role){role, SIDE_RIGHT},
                      (struct joint_role){role, SIDE_LEFT}, axes->left);
    vector_normalise(axes->up);
    vector_normalise(axes->left);
    snap_to_axis(axes->up);
    snap_to_axis(axes->left);
    vector_cross(axes->left, axes->up, axes->forward);
    bool found = vector_normalise(axes->forward) > 0.5;
    vector_cross(axes->up, axes->forward, axes->left);
    return found;
}
