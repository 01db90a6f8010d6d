/* Finds the pairs of points within a distance of each other, many at a time: thousands of points in
 * one spot are one call, not millions. */
#ifndef RIGGING_NEAR_PAIRS_H
#define RIGGING_NEAR_PAIRS_H

#include <stddef.h>
#include <stdint.h>

struct vertex_list {
    uint32_t *vertices;
    size_t count;
};

struct near_search {
    const float *positions;
    double distance;
    /* Every vertex of `a` is near every vertex of `b`. The two are disjoint, or the same list. */
    void (*found)(void *context, struct vertex_list a, struct vertex_list b);
    void *context;
};

/* Reports each pair once. Reorders the list. */
void find_near_pairs(const struct near_search *search, struct vertex_list list);

#endif
