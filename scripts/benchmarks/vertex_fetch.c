/* Usage: vertex-fetch DATASET...
 * Prints what the order of skinlab_prepare costs a GPU, as a table of docs/kernels.md. Overfetch is
 * meshoptimizer's: the bytes that a model of a GPU's cache reads, over the size of the buffer. */
#include "datasets/dataset.h"
#include "datasets/weights.h"

#include <glib.h>
#include <meshoptimizer.h>
#include <stdio.h>

enum { VERTEX_BYTES = 24 };

static double overfetch(const uint32_t *indices, size_t count, size_t vertices)
{
    return meshopt_analyzeVertexFetch(indices, count, vertices, VERTEX_BYTES).overfetch;
}

static bool print_row(const char *name, const struct rig *rig)
{
    size_t count = 3 * rig->triangle_count, vertices = rig->vertex_count;
    skinlab_mesh mesh = rig_mesh(rig);
    skinlab_order *order;
    skinlab_message message;
    gint64 start = g_get_monotonic_time();
    if (skinlab_prepare(&mesh, NULL, &order, &message) != SKINLAB_OK)
        return fprintf(stderr, "%s: %s\n", name, message.text), false;
    double milliseconds = (double)(g_get_monotonic_time() - start) / 1000;

    /* The triangles are in the order that an asset pipeline would give them. */
    g_autofree uint32_t *indices = g_new(uint32_t, count), *remapped = g_new(uint32_t, count);
    g_autofree uint32_t *remap = g_new(uint32_t, vertices);
    meshopt_optimizeVertexCache(indices, rig->triangles, count, vertices);
    meshopt_optimizeVertexFetchRemap(remap, indices, count, vertices);
    meshopt_remapIndexBuffer(remapped, indices, count, remap);
    double best = overfetch(remapped, count, vertices);
    meshopt_remapIndexBuffer(remapped, indices, count, order->remap);
    printf("| %s | %zu | %zu | %.1f | %.2f | %.2f | %.2f |\n", name, vertices,
           order->vertex_count - vertices, milliseconds, best, overfetch(indices, count, vertices),
           overfetch(remapped, count, order->vertex_count));
    skinlab_release_order(order);
    return true;
}

int main(int count, char **arguments)
{
    puts("| Mesh | Vertices | Padding | Milliseconds | Overfetch: best | Authored | Prepared |\n"
         "|---|---|---|---|---|---|---|");
    for (int i = 1; i < count; i++) {
        g_autofree char *name = g_path_get_basename(arguments[i]);
        struct rig rig;
        struct error error;
        if (!rig_read(arguments[i], 0, &rig, ignore_warning, &error) ||
            !rig_normalise(&rig, ignore_warning, &error))
            return fprintf(stderr, "%s\n", error.message), 2;
        bool printed = print_row(name, &rig);
        rig_free(&rig);
        if (!printed)
            return 2;
    }
    return 0;
}
