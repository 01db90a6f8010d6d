#include "rigging/fit/markers.h"

#include "support/json_file.h"
#include "support/json_values.h"

/* A marker is named for the place where a joint turns, which is not always the joint's name. */
static const struct landmark {
    const char *word;
    enum role role;
    bool required;
} landmarks[] = {
    {"hips", ROLE_HIPS, true},  {"pelvis", ROLE_HIPS, false},   {"neck", ROLE_NECK, false},
    {"head", ROLE_HEAD, true},  {"elbow", ROLE_FOREARM, false}, {"shoulder", ROLE_UPPER_ARM, false},
    {"wrist", ROLE_HAND, true}, {"hand", ROLE_HAND, false},     {"hip", ROLE_THIGH, false},
    {"knee", ROLE_SHIN, false}, {"ankle", ROLE_FOOT, true},     {"foot", ROLE_FOOT, false},
    {"toe", ROLE_TOE, false},
};

static const char *const side_words[] = {
    [SIDE_CENTRE] = "", [SIDE_LEFT] = "left", [SIDE_RIGHT] = "right"};

/* The side may come first or last, as a word or as its first letter. */
static bool spells(const char *letters, const char *word, enum role_side side)
{
    const int lengths[] = {1, (int)strlen(side_words[side])};
    for (int form = 0; form < 4; form++) {
        int before = form < 2 ? lengths[form] : 0, after = form < 2 ? 0 : lengths[form - 2];
        g_autofree char *spelling =
            g_strdup_printf("%.*s%s%.*s", before, side_words[side], word, after, side_words[side]);
        if (strcmp(letters, spelling) == 0)
            return true;
    }
    return false;
}

static int marked_joint(const struct figure *template, const char *name)
{
    const struct rig *rig = template->rig;
    for (size_t joint = 0; rig->joint_names && joint < rig->joint_count; joint++)
        if (strcmp(rig->joint_names[joint], name) == 0)
            return (int)joint;
    g_autoptr(GString) letters = g_string_new(NULL);
    for (const char *c = name; *c; c++)
        if (!strchr(" _.-", *c))
            g_string_append_c(letters, g_ascii_tolower(*c));
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++)
        for (enum role_side side = SIDE_CENTRE; side <= SIDE_RIGHT; side++)
            if (spells(letters->str, landmarks[i].word, side))
                return find_role(rig, template->roles, landmarks[i].role, side);
    return -1;
}

static bool near_mesh(const struct surface *mesh, vec3s point)
{
    for (size_t v = 0; v < mesh->vertex_count; v++)
        if (glms_vec3_distance(mesh->positions[v], point) < 0.2f)
            return true;
    return false;
}

static bool read_marker(const cJSON *marker, const struct figure *template,
                        const struct surface *mesh, struct goal *goals, char **names,
                        struct error *error)
{
    float numbers[3];
    if (!json_floats(marker, "a marker", numbers, 3, error))
        return FAIL(error, "\"%s\" must be three numbers: [x, y, z]", marker->string);
    double point[3];
    vector_load(numbers, point);
    int joint = marked_joint(template, marker->string);
    if (joint < 0)
        return FAIL(error,
                    "\"%s\" is no joint of the template. Use their names, or hips, neck, head, and "
                    "left_ or right_ shoulder, elbow, wrist, hip, knee, ankle or toe",
                    marker->string);
    if (goals[joint].anchored)
        return FAIL(error, "\"%s\" marks a joint that is marked already", marker->string);
    goals[joint] = (struct goal){.anchored = true, .position = surface_point(mesh, point)};
    names[joint] = g_strdup(marker->string);
    return near_mesh(mesh, goals[joint].position) ||
           FAIL(error, "\"%s\" is far from the mesh: are its unit and axes those of the mesh file?",
                marker->string);
}

static bool check_enough(const struct figure *template, const struct goal *goals,
                         struct error *error)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++) {
        for (enum role_side side = SIDE_CENTRE; landmarks[i].required && side <= SIDE_RIGHT;
             side++) {
            int joint = find_role(template->rig, template->roles, landmarks[i].role, side);
            if (joint >= 0 && !goals[joint].anchored && role_is_trunk(landmarks[i].role) == !side)
                g_string_append_printf(missing, ", %s%s%s", side_words[side], side ? "_" : "",
                                       landmarks[i].word);
        }
    }
    if (missing->len > 0)
        return FAIL(error, "no marker for %s", missing->str + 2);

    /* Some triangle from the first marker must have an area. */
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(vec3s));
    for (size_t joint = 0; joint < template->bones.joint_count; joint++)
        if (goals[joint].anchored)
            g_array_append_val(points, goals[joint].position);
    const vec3s *p = (const vec3s *)points->data;
    for (guint a = 1; a < points->len; a++)
        for (guint b = 1; b < a; b++)
            if (glms_vec3_norm(
                    glms_vec3_cross(glms_vec3_sub(p[a], p[0]), glms_vec3_sub(p[b], p[0]))) > 1e-3f)
                return true;
    return FAIL(error, "it takes three markers that are not in one line");
}

/* With one pair of markers the wrong way round, the skeleton would wring the body. */
static bool check_sides(const struct figure *template, const struct goal *goals,
                        struct error *error)
{
    const char *first = NULL;
    vec3s leftwards = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++) {
        int left = find_role(template->rig, template->roles, landmarks[i].role, SIDE_LEFT);
        int right = find_role(template->rig, template->roles, landmarks[i].role, SIDE_RIGHT);
        if (left < 0 || right < 0 || !goals[left].anchored || !goals[right].anchored)
            continue;
        vec3s across = glms_vec3_sub(goals[left].position, goals[right].position);
        if (glms_vec3_norm2(across) == 0)
            return FAIL(error, "the left and the right %s are in one place", landmarks[i].word);
        if (!first) {
            first = landmarks[i].word;
            leftwards = across;
        } else if (glms_vec3_dot(across, leftwards) < 0) {
            return FAIL(error,
                        "the left %s is on the side of the right %s: left and right are the "
                        "character's own",
                        landmarks[i].word, first);
        }
    }
    return true;
}

bool markers_read(const char *path, const struct figure *template, const struct surface *mesh,
                  struct goal *goals, char **names, struct error *error)
{
    cJSON *markers = json_read_file(path, error);
    if (!markers)
        return false;
    bool read =
        cJSON_IsObject(markers) || FAIL(error, "markers are an object of \"NAME\": [x, y, z]");
    for (const cJSON *marker = markers->child; read && marker; marker = marker->next)
        read = read_marker(marker, template, mesh, goals, names, error);
    cJSON_Delete(markers);
    return (read && check_enough(template, goals, error) && check_sides(template, goals, error)) ||
           error_prefix(error, "%s", path);
}
