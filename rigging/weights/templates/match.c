#include "rigging/weights/templates/match.h"

#include "rigging/bind_pose.h"
#include "support/json_file.h"

static void pair(struct template_match *match, size_t template_joint, int32_t target_joint)
{
    match->template_groups[template_joint] = match->target_groups[target_joint] = target_joint;
    match->goals[template_joint] =
        (struct goal){.anchored = true, .position = match->target->bones.positions[target_joint]};
}

/* Only if the target has every joint that the template's weights use. */
static bool match_by_names(struct template_match *match)
{
    const struct rig *template = match->template->rig, *target = match->target->rig;
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t joint = 0; joint < target->joint_count; joint++)
        g_hash_table_insert(numbers, joint_label(target, joint), GSIZE_TO_POINTER(joint + 1));
    g_autofree int32_t *partners = g_new(int32_t, template->joint_count);
    for (size_t joint = 0; joint < template->joint_count; joint++) {
        g_autofree char *label = joint_label(template, joint);
        partners[joint] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, label)) - 1;
        if (partners[joint] < 0 && joint_is_bone(&match->template->bones, joint))
            return false;
    }
    for (size_t joint = 0; joint < template->joint_count; joint++)
        if (partners[joint] >= 0)
            pair(match, joint, partners[joint]);
    return true;
}

static bool apply_map(struct template_match *match, const cJSON *map, struct error *error)
{
    static const char form[] = "a joint map is an object of \"TEMPLATE JOINT\": \"JOINT\"";
    if (!cJSON_IsObject(map) || !map->child)
        return FAIL(error, form);
    g_autofree bool *taken = g_new0(bool, match->target->rig->joint_count);
    for (const cJSON *entry = map->child; entry; entry = entry->next) {
        if (!cJSON_IsString(entry))
            return FAIL(error, "\"%s\": %s", entry->string, form);
        int from = find_joint(match->template->rig, entry->string, error);
        if (from < 0)
            return error_prefix(error, "in the template");
        int to = find_joint(match->target->rig, entry->valuestring, error);
        if (to < 0)
            return false;
        pair(match, (size_t)from, to);
        match->goals[from].anchored = !taken[to];
        taken[to] = true;
    }
    return true;
}

static bool match_by_map(struct template_match *match, const char *path, struct error *error)
{
    cJSON *map = json_read_file(path, error);
    bool applied = map && (apply_map(match, map, error) || error_prefix(error, "%s", path));
    cJSON_Delete(map);
    return applied;
}

/* A joint in no group joins its parent's, and a root that of the highest joint that has one. */
static void inherit_groups(const struct bones *skeleton, int32_t *groups)
{
    int32_t highest = -1;
    for (size_t i = 0; highest < 0 && i < skeleton->joint_count; i++)
        highest = groups[skeleton->order[i]];
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        if (groups[joint] < 0)
            groups[joint] =
                skeleton->parents[joint] < 0 ? highest : groups[skeleton->parents[joint]];
    }
}

/* Weight for a group with no bone goes to the bone above it, else to the nearest. */
static void redirect_empty_groups(struct template_match *match)
{
    const struct bones *bones = &match->target->bones;
    g_autofree bool *filled = g_new0(bool, bones->joint_count);
    for (size_t b = 0; b < bones->count; b++)
        filled[match->target_groups[bones->list[b].joint]] = true;
    for (size_t joint = 0; joint < match->template->bones.joint_count; joint++) {
        int32_t *group = &match->template_groups[joint], owner = bones->owners[*group];
        if (filled[*group])
            continue;
        size_t bone = owner >= 0 ? (size_t)owner : nearest_bone(bones, bones->positions[*group]);
        *group = match->target_groups[bones->list[bone].joint];
    }
}

static int32_t *no_groups(size_t count)
{
    return memset(g_new(int32_t, count), -1, count * sizeof(int32_t));
}

struct template_match *match_create(struct figure *template, const struct figure *target,
                                    const char *map, struct error *error)
{
    g_autoptr(TemplateMatch) match = g_new(struct template_match, 1);
    *match = (struct template_match){.template = template,
                                     .target = target,
                                     .template_groups = no_groups(template->bones.joint_count),
                                     .target_groups = no_groups(target->bones.joint_count),
                                     .goals = g_new0(struct goal, template->bones.joint_count)};
    bool matched = match_by_names(match) || match_by_roles(match, error);
    if (!(map ? match_by_map(match, map, error) : matched))
        return NULL;
    inherit_groups(&template->bones, match->template_groups);
    inherit_groups(&target->bones, match->target_groups);
    redirect_empty_groups(match);
    match->whole = warp_whole(template, match->goals);
    return g_steal_pointer(&match);
}

void match_free(struct template_match *match)
{
    g_free(match->template_groups);
    g_free(match->target_groups);
    g_free(match->goals);
    g_free(match);
}
