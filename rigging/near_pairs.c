/* Halves the points' box again and again, and pairs points across each cut. A grid would be as fast
 * on most meshes, but quadratic in a crowded cell. */
#include "rigging/near_pairs.h"

#include <float.h>
#include <glib.h>
#include <stdbool.h>

struct box {
    float low[3], high[3];
};

static struct box bound(const struct near_search *search, struct vertex_list list)
{
    struct box box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (size_t i = 0; i < list.count; i++) {
        const float *point = search->positions + 3 * (size_t)list.vertices[i];
        for (int k = 0; k < 3; k++) {
            box.low[k] = MIN(box.low[k], point[k]);
            box.high[k] = MAX(box.high[k], point[k]);
        }
    }
    return box;
}

static double extent(const struct box *box, int axis)
{
    return (double)box->high[axis] - box->low[axis];
}

static int longest_axis(const struct box *box)
{
    int axis = extent(box, 1) > extent(box, 0);
    return extent(box, 2) > extent(box, axis) ? 2 : axis;
}

static bool all_near(const struct near_search *search, const struct box *a, const struct box *b)
{
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        double span = MAX((double)a->high[k] - b->low[k], (double)b->high[k] - a->low[k]);
        sum += span * span;
    }
    return sum <= search->distance * search->distance;
}

static void move_forward(struct vertex_list list, size_t from, struct vertex_list *front)
{
    uint32_t vertex = list.vertices[from];
    list.vertices[from] = list.vertices[front->count];
    list.vertices[front->count++] = vertex;
}

/* The vertices near the box, moved to the front. */
static struct vertex_list near_box(const struct near_search *search, struct vertex_list list,
                                   const struct box *box)
{
    struct vertex_list front = {list.vertices, 0};
    for (size_t i = 0; i < list.count; i++) {
        const float *point = search->positions + 3 * (size_t)list.vertices[i];
        double sum = 0;
        for (int k = 0; k < 3; k++) {
            double outside = (double)point[k] - CLAMP(point[k], box->low[k], box->high[k]);
            sum += outside * outside;
        }
        if (sum <= search->distance * search->distance)
            move_forward(list, i, &front);
    }
    return front;
}

static void halve(const struct near_search *search, struct vertex_list list, const struct box *box,
                  struct vertex_list halves[2])
{
    int axis = longest_axis(box);
    double middle = ((double)box->low[axis] + box->high[axis]) / 2;
    halves[0] = (struct vertex_list){list.vertices, 0};
    for (size_t i = 0; i < list.count; i++)
        if (search->positions[3 * (size_t)list.vertices[i] + axis] < middle)
            move_forward(list, i, &halves[0]);
    halves[1] = (struct vertex_list){list.vertices + halves[0].count, list.count - halves[0].count};
}

/* `b_box` holds `b`. */
static void pair_across(const struct near_search *search, struct vertex_list a,
                        struct vertex_list b, struct box b_box)
{
    a = near_box(search, a, &b_box);
    if (!a.count)
        return;
    struct box a_box = bound(search, a);
    b = near_box(search, b, &a_box);
    if (!b.count)
        return;
    b_box = bound(search, b);
    if (all_near(search, &a_box, &b_box)) {
        search->found(search->context, a, b);
        return;
    }
    bool halve_a = extent(&a_box, longest_axis(&a_box)) > extent(&b_box, longest_axis(&b_box));
    struct vertex_list halves[2];
    halve(search, halve_a ? a : b, halve_a ? &a_box : &b_box, halves);
    for (int i = 0; i < 2; i++)
        pair_across(search, halves[i], halve_a ? b : a, halve_a ? b_box : a_box);
}

/* Returns the list's box. */
static struct box pair_within(const struct near_search *search, struct vertex_list list)
{
    struct box box = bound(search, list);
    if (list.count < 2)
        return box;
    if (all_near(search, &box, &box)) {
        search->found(search->context, list, list);
        return box;
    }
    struct vertex_list halves[2];
    halve(search, list, &box, halves);
    pair_within(search, halves[0]);
    pair_across(search, halves[0], halves[1], pair_within(search, halves[1]));
    return box;
}

void find_near_pairs(const struct near_search *search, struct vertex_list list)
{
    pair_within(search, list);
}
