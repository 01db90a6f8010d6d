#include "rigging/twins.h"

#include "datasets/vector.h"
#include "rigging/disjoint_sets.h"
#include "rigging/near_pairs.h"

#include <glib.h>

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

/* Lists the members of each group, from links as in disjoint_sets.h. */
static void list_groups(struct twins *twins, size_t count)
{
    twins->group_count = number_sets(twins->groups, count);
    g_free(twins->starts);
    twins->starts = g_new0(uint32_t, twins->group_count + 1);
    for (size_t vertex = 0; vertex < count; vertex++)
        twins->starts[twins->groups[vertex]]++;
    for (size_t group = 0; group < twins->group_count; group++)
        twins->starts[group + 1] += twins->starts[group];
    for (size_t vertex = count; vertex-- > 0;)
        twins->members[--twins->starts[twins->groups[vertex]]] = (uint32_t)vertex;
}

struct twins twins_find(const struct rig *rig, enum touch_rule rule)
{
    return twins_of_model(rig, rule, 0);
}

struct twins twins_of_model(const struct rig *rig, enum touch_rule rule, size_t rigid_vertices)
{
    size_t count = rig->vertex_count;
    struct twins twins = {
        .diagonal = mesh_diagonal(rig), .groups = count_up(count), .members = count_up(count)};
    struct near_search search = {rig->positions, TWIN_DISTANCE * twins.diagonal, unite_lists,
                                 twins.groups};
    find_near_pairs(&search, (struct vertex_list){twins.members, count});
    list_groups(&twins, count);
    if (rule != TOUCH_JOINS && rig->triangle_count) {
        uint32_t *links = part_touching(rig, rule, twins.groups, twins.starts, twins.members);
        for (uint32_t vertex = (uint32_t)(count - rigid_vertices); vertex < count; vertex++)
            if (first_twin(&twins, vertex) >= count - rigid_vertices)
                links[vertex] = vertex;
        g_free(twins.groups);
        twins.groups = links;
        list_groups(&twins, count);
    }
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
