/* Union-find over vertices. Each links to an earlier one of its set, and the first to itself. */
#ifndef RIGGING_DISJOINT_SETS_H
#define RIGGING_DISJOINT_SETS_H

#include <glib.h>
#include <stdint.h>

/* 0, 1, 2 and so on: every vertex in a set of its own. For g_free. */
static inline uint32_t *count_up(size_t count)
{
    uint32_t *numbers = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

static inline uint32_t first_of_set(uint32_t *links, uint32_t vertex)
{
    while (links[vertex] != vertex)
        vertex = links[vertex] = links[links[vertex]];
    return vertex;
}

static inline void unite(uint32_t *links, uint32_t a, uint32_t b)
{
    a = first_of_set(links, a);
    b = first_of_set(links, b);
    links[MAX(a, b)] = MIN(a, b);
}

/* Replaces each link by the number of its set, and returns how many sets there are. */
static inline uint32_t number_sets(uint32_t *links, size_t count)
{
    uint32_t sets = 0;
    for (size_t i = 0; i < count; i++)
        links[i] = links[i] == i ? sets++ : links[links[i]];
    return sets;
}

#endif
