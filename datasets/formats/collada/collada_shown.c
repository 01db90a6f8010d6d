/* A node shows a geometry, which a morph controller and then a skin controller may deform. */
#include "datasets/formats/collada/collada_steps.h"

#include <string.h>

/* What a part or a morph costs however small, in numbers of the allowance. */
enum { OVERHEAD = 256 };

struct shown {
    xmlNode *element, *geometry, *morph;
    struct collada_skin skin;
    GArray *targets; /* struct source, of each morph's positions */
    uint32_t first_morph;
};

static bool follow_controllers(struct collada *document, struct shown *shown)
{
    xmlNode *link = shown->element;
    const char *attribute = "url";
    bool controlled = xml_is(link, "instance_controller");
    for (xmlNode *controller;
         controlled && (controller = collada_lookup(document, link, attribute, "controller"));) {
        xmlNode *skin = xml_child(controller, "skin"), *morph = xml_child(controller, "morph");
        if (shown->morph || (skin ? shown->skin.element != NULL : !morph))
            return COLLADA_FAIL(document, controller,
                                "only a skin, a morph, or a skin of a morph can be read");
        link = *(skin ? &shown->skin.element : &shown->morph) = skin ? skin : morph;
        attribute = "source";
        controlled = !collada_lookup(document, link, attribute, "geometry");
    }
    shown->geometry = collada_follow(document, link, attribute, "geometry");
    return shown->geometry;
}

static bool add_morphs(struct collada_import *import, struct shown *shown)
{
    struct collada *document = &import->document;
    xmlNode *targets = xml_child(shown->morph, "targets");
    struct source ids, weights, positions;
    if (!targets)
        return COLLADA_FAIL(document, shown->morph, "it has no <targets>");
    if (!collada_input(document, targets, "MORPH_TARGET", SOURCE_WORDS, &ids) ||
        !collada_input(document, targets, "MORPH_WEIGHT", 1, &weights) ||
        !collada_spend(document, targets, OVERHEAD * ids.count))
        return false;
    if (weights.count != ids.count || weights.length != ids.count)
        return COLLADA_FAIL(document, targets, "it has %zu weights for %zu targets", weights.length,
                            ids.count);
    size_t first = shown->first_morph = import->scene->morphs->len;
    collada_add_to(import->places, weights.element, &first, sizeof first);
    for (size_t i = 0; i < ids.count; i++) {
        const char *id = ids.words[i * ids.stride];
        xmlNode *geometry = collada_find(document, "geometry", id, NULL);
        xmlNode *vertices = xml_child(xml_child(geometry, "mesh"), "vertices");
        uint32_t number;
        if (!vertices)
            return COLLADA_FAIL(document, targets, "'%s' is no mesh of this file", id);
        if (!collada_input(document, vertices, "POSITION", 3, &positions) ||
            !scene_add_morph(import->scene, scene_name(collada_name(geometry), NULL, 0),
                             weights.floats[i], &number, document->error))
            return false;
        g_array_append_val(shown->targets, positions);
    }
    return true;
}

static bool add_targets(struct collada *document, const struct shown *shown,
                        struct collada_piece *piece)
{
    struct rig *mesh = &piece->part.mesh;
    bool relative = g_str_equal(xml_attribute(shown->morph, "method"), "RELATIVE");
    for (guint i = 0; i < shown->targets->len; i++) {
        const struct source *source = &g_array_index(shown->targets, struct source, i);
        if (!collada_spend(document, shown->morph, OVERHEAD + 4 * mesh->vertex_count))
            return false;
        struct morph_target *target =
            morphs_add_target(&mesh->morphs, shown->first_morph + i, mesh->vertex_count, false,
                              false, document->error);
        if (!target)
            return false;
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            size_t point = g_array_index(piece->points, uint32_t, vertex);
            if (point >= source->count)
                return COLLADA_FAIL(document, source->element,
                                    "a morph target with fewer positions than its mesh");
            target->vertices[vertex] = vertex;
            for (size_t k = 0; k < 3; k++)
                target->positions[3 * vertex + k] =
                    source->floats[point * source->stride + source->columns[k]] -
                    (relative ? 0 : mesh->positions[3 * vertex + k]);
        }
    }
    return true;
}

static bool add_piece(struct collada_import *import, const struct shown *shown, xmlNode *primitive,
                      struct collada_piece *piece)
{
    struct part *part = &piece->part;
    if (!collada_read_piece(import, primitive, piece) ||
        !collada_spend(&import->document, primitive, OVERHEAD))
        return false;
    if (!part->mesh.vertex_count)
        return true;
    if (!add_targets(&import->document, shown, piece))
        return false;
    double unit = import->unit;
    if (!shown->skin.element)
        mesh_transform(&part->mesh, &(struct affine){{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}});
    else if (!collada_apply_skin(import, &shown->skin, piece))
        return false;
    int32_t material =
        collada_material(import, shown->element, xml_attribute(primitive, "material"));
    part->triangle_materials = g_new(int32_t, part->mesh.triangle_count);
    for (size_t i = 0; i < part->mesh.triangle_count; i++)
        part->triangle_materials[i] = material;
    struct part given = *part;
    *part = (struct part){0};
    return scene_add_part(import->scene, given, import->document.error) ||
           error_prefix(import->document.error, "mesh '%s'", given.name);
}

static bool add_pieces(struct collada_import *import, size_t instance, struct shown *shown)
{
    static const char *const primitives[] = {"triangles", "polylist", "polygons",   "tristrips",
                                             "trifans",   "lines",    "linestrips", NULL};
    if (!follow_controllers(&import->document, shown) ||
        (shown->morph && !add_morphs(import, shown)) ||
        (shown->skin.element && !collada_read_skin(import, instance, shown->element, &shown->skin)))
        return false;
    xmlNode *mesh = xml_child(shown->geometry, "mesh");
    if (!mesh)
        scene_warn(import->scene, "geometries that are no mesh, such as splines, are left out");
    FOR_EACH_CHILD (primitive, mesh, NULL) {
        if (!collada_spend(&import->document, primitive, 1))
            return false;
        if (!g_strv_contains(primitives, (const char *)primitive->name))
            continue;
        struct collada_piece piece = {
            .part = {.name = scene_name(collada_name(shown->geometry), NULL, 0),
                     .node =
                         g_array_index(import->instances, struct collada_instance, instance).node}};
        bool added = add_piece(import, shown, primitive, &piece);
        collada_piece_clear(&piece);
        if (!added)
            return false;
    }
    return true;
}

bool collada_add_shown(struct collada_import *import, size_t instance, xmlNode *element)
{
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(struct source));
    struct shown shown = {.element = element, .targets = targets};
    bool added = add_pieces(import, instance, &shown);
    collada_skin_clear(&shown.skin);
    return added;
}
