#include "rigging/check/gauge.h"

#include "datasets/animate/reference.h"
#include "datasets/vector.h"
#include "rigging/blend.h"

struct gauge gauge_create(const struct rig *rig, const struct twins *twins)
{
    struct gauge gauge = {.rig = rig,
                          .twins = twins,
                          .posed = g_malloc_n(rig->vertex_count, sizeof(double[3])),
                          .stretches = g_new0(float, 3 * rig->triangle_count),
                          .gaps = g_new0(float, twins->group_count),
                          .parting = g_array_new(false, false, sizeof(uint32_t)),
                          .starts = g_new0(uint32_t, twins->group_count + 1)};
    g_autoptr(GArray) sets = g_array_new(false, false, sizeof(struct weight_set));
    for (size_t group = 0; group < twins->group_count; group++) {
        list_weight_sets(rig, twins->members + twins->starts[group],
                         twins->starts[group + 1] - twins->starts[group], sets);
        for (guint i = 0; sets->len > 1 && i < sets->len; i++)
            g_array_append_val(gauge.parting, g_array_index(sets, struct weight_set, i).vertex);
        gauge.starts[group + 1] = gauge.parting->len;
    }
    return gauge;
}

void gauge_free(struct gauge *gauge)
{
    g_free(gauge->posed);
    g_free(gauge->stretches);
    g_free(gauge->gaps);
    g_array_free(gauge->parting, true);
    g_free(gauge->starts);
}

static double posed_distance_squared(const struct gauge *gauge, size_t a, size_t b)
{
    double between[3];
    for (int k = 0; k < 3; k++)
        between[k] = gauge->posed[a][k] - gauge->posed[b][k];
    return vector_dot(between, between);
}

/* Squared. From each of a few twins it goes to the furthest, and from there to the furthest again:
 * exact for so few, and for any number on a line, where the move of one joint puts them. */
static double widest_gap(const struct gauge *gauge, size_t begin, size_t end)
{
    const uint32_t *parting = (const void *)gauge->parting->data;
    double widest = 0;
    for (size_t start = begin; start < MIN(end, begin + 8); start++) {
        for (size_t pass = 0, from = start, furthest = start; pass < 2; pass++, from = furthest) {
            for (size_t i = begin; i < end; i++) {
                double gap = posed_distance_squared(gauge, parting[from], parting[i]);
                furthest = gap > widest ? i : furthest;
                widest = fmax(widest, gap);
            }
        }
    }
    return widest;
}

void gauge_read(struct gauge *gauge)
{
    const struct rig *rig = gauge->rig;
    double nothing = pow(TWIN_DISTANCE * gauge->twins->diagonal, 2);
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++) {
        size_t a = rig->triangles[corner], b = rig->triangles[next_corner(corner)];
        double edge[3];
        for (int k = 0; k < 3; k++)
            edge[k] = (double)rig->positions[3 * a + k] - rig->positions[3 * b + k];
        double bound = vector_dot(edge, edge), posed = posed_distance_squared(gauge, a, b);
        gauge->stretches[corner] = bound > nothing ? sqrtf((float)MAX(posed / bound, 1)) : 0;
    }
    for (size_t group = 0; group < gauge->twins->group_count; group++) {
        double widest = widest_gap(gauge, gauge->starts[group], gauge->starts[group + 1]);
        /* Twins that still coincide have no gap. */
        bool open = widest > nothing && nothing > 0;
        gauge->gaps[group] = open ? (float)(sqrt(widest) / gauge->twins->diagonal) : 0;
    }
}

bool gauge_read_pose(struct gauge *gauge, const float *pose, struct error *error)
{
    struct reference *reference =
        reference_create(gauge->rig, pose, (struct reference_job){0}, error);
    if (!reference)
        return false;
    for (size_t vertex = 0; vertex < gauge->rig->vertex_count; vertex++)
        reference_position(reference, vertex, gauge->posed[vertex]);
    reference_free(reference);
    gauge_read(gauge);
    return true;
}
