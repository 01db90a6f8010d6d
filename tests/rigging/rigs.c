#include "tests/rigging/rigs.h"

#include "datasets/animate/reference.h"
#include "datasets/dataset.h"

static struct error error;

static void require(bool ok)
{
    if (!ok)
        fail_msg("%s", error.message);
}

struct rig read_rig(const char *spec)
{
    struct rig rig;
    require(rig_read(spec, 0, &rig, ignore_warning, &error) &&
            rig_normalise(&rig, ignore_warning, &error));
    return rig;
}

char *real_path(const char *path)
{
    const char *shared = g_getenv("SHARED_DIR") ? g_getenv("SHARED_DIR") : "../shared";
    if (!g_file_test(shared, G_FILE_TEST_IS_DIR)) {
        print_message("# the real rigs are not in ../shared\n");
        skip();
    }
    return g_build_filename(shared, path, NULL);
}

struct rig read_real_rig(const char *path)
{
    g_autofree char *whole = real_path(path);
    return read_rig(whole);
}

struct rig copy_rig(const struct rig *rig)
{
    struct rig copy;
    require(rig_copy(&copy, rig, &error));
    return copy;
}

int joint_named(const struct rig *rig, const char *name)
{
    int joint = find_joint(rig, name, &error);
    require(joint >= 0);
    return joint;
}

struct rig_faults faults_of(const struct rig *rig)
{
    struct rig_faults faults;
    require(rig_find_faults(rig, TOUCH_BY_WEIGHTS, 0, &faults, &error));
    return faults;
}

struct strain strain_of(const struct rig *rig, struct trial trial)
{
    struct twins twins = twins_find(rig, TOUCH_JOINS);
    struct stress stress;
    require(stress_measure(rig, &twins, trial, &stress, &error));
    struct strain overall = stress.overall;
    stress_free(&stress);
    twins_free(&twins);
    return overall;
}

double posed_difference(const struct rig *a, const float *a_pose, const struct rig *b,
                        const float *b_pose, const bool *only)
{
    struct reference *one = reference_create(a, a_pose, (struct reference_job){0}, &error);
    struct reference *other = reference_create(b, b_pose, (struct reference_job){0}, &error);
    require(one && other);
    double worst = 0;
    for (size_t vertex = 0; vertex < a->vertex_count; vertex++) {
        double here[3], there[3];
        reference_position(one, vertex, here);
        reference_position(other, vertex, there);
        vector_add_scaled(here, -1, there);
        assert_true(isfinite(vector_length(here)));
        if (!only || only[vertex])
            worst = fmax(worst, vector_length(here));
    }
    worst /= reference_diagonal(one);
    reference_free(one);
    reference_free(other);
    return worst;
}

bool same_influences(const struct rig *a, const struct rig *b, size_t vertex)
{
    size_t i = a->influence_offsets[vertex], j = b->influence_offsets[vertex];
    bool same = a->influence_offsets[vertex + 1] - i == b->influence_offsets[vertex + 1] - j;
    for (; same && i < a->influence_offsets[vertex + 1]; i++, j++)
        same = a->influence_joints[i] == b->influence_joints[j] &&
               a->influence_weights[i] == b->influence_weights[j];
    return same;
}

void change_unit_and_axes(struct rig *rig, double unit)
{
    const struct affine change = {{{unit, 0, 0}, {0, 0, unit}, {0, -unit, 0}}};
    const struct affine back = affine_inverse(&change),
                        grow = {{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}};
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        double before[3], after[3];
        vector_load(rig->positions + 3 * vertex, before);
        affine_apply(&change, before, 1, after);
        vector_store(after, rig->positions + 3 * vertex);
    }
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        struct affine matrix = affine_load(rig->inverse_binds + 16 * joint);
        matrix = affine_multiply(&matrix, &back);
        matrix = affine_multiply(&grow, &matrix);
        affine_store(&matrix, rig->inverse_binds + 16 * joint);
    }
    animation_free(rig->animation);
    rig->animation = NULL;
}
