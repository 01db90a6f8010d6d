#include "rigging/twins.h"

#include "datasets/generate/prng.h"
#include "datasets/vector.h"
#include "rigging/disjoint_sets.h"
#include "rigging/near_pairs.h"

#include <glib.h>

/* The cosine below which two surfaces face each other: 135 degrees. */
static const double facing = -0.707;

double mesh_diagonal(const struct rig *rig)
{
    double size[3] = {0};
    for (int k = 0; k < 3 && rig->vertex_count; k++) {
        float low = rig->positions[k], high = low;
        for (size_t i = k; i < 3 * rig->vertex_count; i += 3) {
            low = MIN(low, rig->positions[i]);
            high = MAX(high, rig->positions[i]);
        }
        size[k] = (double)high - low;
    }
    return vector_length(size);
}

static void unite_lists(void *links, struct vertex_list a, struct vertex_list b)
{
    for (size_t i = 0; i < a.count; i++)
        unite(links, a.vertices[i], b.vertices[0]);
    for (size_t i = 0; i < b.count; i++)
        unite(links, a.vertices[0], b.vertices[i]);
}

struct surroundings {
    double normal[3];
    /* Hashes of the neighbours that its edges go to, less those that they come from: these cancel
     * where triangles close around it. */
    uint64_t border;
    bool used;
};

static struct surroundings *find_surroundings(const struct rig *rig)
{
    struct surroundings *all = g_new0(struct surroundings, rig->vertex_count);
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++) {
        const uint32_t *triangle = rig->triangles + corner - corner % 3;
        size_t vertex = triangle[corner % 3];
        size_t next = triangle[(corner + 1) % 3], last = triangle[(corner + 2) % 3];
        double out[3], back[3], normal[3];
        for (int k = 0; k < 3; k++) {
            out[k] = (double)rig->positions[3 * next + k] - rig->positions[3 * vertex + k];
            back[k] = (double)rig->positions[3 * last + k] - rig->positions[3 * vertex + k];
        }
        vector_cross(out, back, normal);
        vector_add_scaled(all[vertex].normal, 1, normal);
        all[vertex].border += prng_next(&(struct prng){next}) - prng_next(&(struct prng){last});
        all[vertex].used = true;
    }
    return all;
}

/* A set becomes those that face as its first vertex on a border does, and those that face it. */
static void part_touching(const struct rig *rig, uint32_t *links)
{
    g_autofree struct surroundings *all = find_surroundings(rig);
    g_autofree uint32_t *leaders = g_new0(uint32_t, 2 * rig->vertex_count); /* counted from 1 */
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++)
        links[vertex] = first_of_set(links, vertex);
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        uint32_t *leader = leaders + 2 * (size_t)links[vertex];
        links[vertex] = vertex;
        if (all[vertex].used && !all[vertex].border)
            continue;
        vector_normalise(all[vertex].normal);
        leader += *leader && vector_dot(all[vertex].normal, all[*leader - 1].normal) < facing;
        if (!*leader)
            *leader = vertex + 1;
        links[vertex] = *leader - 1;
    }
}

struct twins twins_find(const struct rig *rig, bool keep_apart)
{
    size_t count = rig->vertex_count;
    struct twins twins = {
        .diagonal = mesh_diagonal(rig), .groups = count_up(count), .members = count_up(count)};
    struct near_search search = {rig->positions, TWIN_DISTANCE * twins.diagonal, unite_lists,
                                 twins.groups};
    find_near_pairs(&search, (struct vertex_list){twins.members, count});
    if (keep_apart)
        part_touching(rig, twins.groups);
    twins.group_count = number_sets(twins.groups, count);

    twins.starts = g_new0(uint32_t, twins.group_count + 1);
    for (size_t vertex = 0; vertex < count; vertex++)
        twins.starts[twins.groups[vertex]]++;
    for (size_t group = 0; group < twins.group_count; group++)
        twins.starts[group + 1] += twins.starts[group];
    for (size_t vertex = count; vertex-- > 0;)
        twins.members[--twins.starts[twins.groups[vertex]]] = (uint32_t)vertex;
    return twins;
}

void twins_free(struct twins *twins)
{
    g_free(twins->groups);
    g_free(twins->starts);
    g_free(twins->members);
    *twins = (struct twins){0};
}

uint32_t *number_pieces(const struct rig *rig, const struct twins *twins)
{
    uint32_t *links = count_up(rig->vertex_count);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++)
        links[vertex] = first_twin(twins, vertex);
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++)
        unite(links, rig->triangles[corner], rig->triangles[corner - corner % 3]);
    number_sets(links, rig->vertex_count);
    return links;
}
