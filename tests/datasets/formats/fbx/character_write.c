#include "character.h"

#include <string.h>

#define TICKS 46186158000.0

/* Ids. A model's, a cluster's and a curve's have their number added. */
enum {
    MESH = 1,
    SKIN,
    BLEND_SHAPE,
    CHANNEL,
    SHAPE,
    HALF_SHAPE,
    MATERIAL,
    TEXTURE,
    VIDEO,
    POSE,
    STACK,
    LAYER,
    MODEL = 100,
    CLUSTER = 200,
    CURVE = 1000,
    CURVE_NODE = 2000
};

static const char *const property_names[] = {
    "Lcl Translation", "Lcl Rotation",         "Lcl Scaling",       "PreRotation",
    "PostRotation",    "RotationOffset",       "RotationPivot",     "ScalingOffset",
    "ScalingPivot",    "GeometricTranslation", "GeometricRotation", "GeometricScaling",
    "DeformPercent"};

struct link {
    int source, target;
    const char *property;
};

struct writer {
    struct encoder *to;
    const struct character *character;
    bool old;
    GArray *links;
    const char *classes[CURVE], *names[CURVE]; /* by id, for the links of 6.1 */
};

static void link_to(struct writer *writer, int source, int target, const char *property)
{
    g_array_append_vals(writer->links, &(struct link){source, target, property}, 1);
}

/* With a link to `owner`, unless that is negative. */
static void begin_object(struct writer *writer, const char *element, int id, const char *class,
                         const char *name, const char *type, int owner)
{
    begin(writer->to, element, writer->old ? "" : "L", (double)id);
    put(writer->to, "NS", class, name, type);
    if (id < CURVE) {
        writer->classes[id] = class;
        writer->names[id] = name;
    }
    if (owner >= 0)
        link_to(writer, id, owner, NULL);
}

static void begin_properties(const struct writer *writer)
{
    begin(writer->to, writer->old ? "Properties60" : "Properties70", "");
}

/* `types` is I, L, D or DDD. Blender insists on the names of the types. */
static void property(const struct writer *writer, const char *name, const char *types,
                     const double *values)
{
    const char *type = *types == 'L' ? "KTime" : "Number", *label = "";
    if (types[1])
        type = g_str_has_prefix(name, "Lcl") ? name : "Vector3D";
    else if (*types == 'I')
        type = g_str_has_suffix(name, "Active") ? "bool" : "enum";
    else if (g_str_has_prefix(name, "Unit"))
        type = "double", label = "Number";
    begin(writer->to, writer->old ? "Property" : "P", writer->old ? "SSS" : "SSSS", name, type,
          label, *types == 'I' ? "" : "A");
    if (*types == 'I')
        put(writer->to, "I", (int)*values);
    else
        put(writer->to, types, values[0], values[types[1] ? 1 : 0], values[types[1] ? 2 : 0]);
    end(writer->to);
}

static void write_matrix(const struct writer *writer, const char *name, struct affine affine)
{
    double numbers[16] = {[15] = 1};
    for (size_t c = 0; c < 4; c++)
        memcpy(numbers + 4 * c, affine.columns[c], sizeof affine.columns[c]);
    array(writer->to, name, 'D', numbers, 16);
}

static void write_shape(const struct writer *writer, const double delta[3])
{
    array(writer->to, "Indexes", 'I', (double[]){0}, 1);
    array(writer->to, "Vertices", 'D', delta, 3);
    end(writer->to);
}

static void write_geometry(const struct writer *writer)
{
    const struct character *character = writer->character;
    size_t points = 4 * (size_t)character->rings, corners = 4 * (points - 4);
    g_autofree double *numbers = g_new0(double, 3 * corners);
    g_autofree double *indices = g_new0(double, corners);
    for (size_t point = 0; point < points; point++)
        character_point(character, (int)point, numbers + 3 * point);
    array(writer->to, "Vertices", 'D', numbers, 3 * points);
    for (size_t i = 0; i < corners; i++) {
        size_t quad = i / 4, next = quad - quad % 4 + (quad + 1) % 4;
        size_t point = (size_t[]){quad, quad + 4, next + 4, next}[i % 4];
        double own[3], other[3];
        character_point(character, (int)(character->flat ? quad : point), own);
        character_point(character, (int)(character->flat ? next : point), other);
        for (size_t k = 0; k < 3; k++)
            numbers[3 * i + k] = k == 1 ? 0 : own[k] + other[k];
        indices[i] = i % 4 == 3 ? -1 - (double)point : (double)point;
    }
    array(writer->to, "PolygonVertexIndex", 'I', indices, corners);
    begin(writer->to, "LayerElementNormal", "I", 0);
    LEAF(writer->to, "Name", "S", "");
    LEAF(writer->to, "MappingInformationType", "S", "ByPolygonVertex");
    LEAF(writer->to, "ReferenceInformationType", "S", "Direct");
    array(writer->to, "Normals", 'D', numbers, 3 * corners);
    end(writer->to);

    for (size_t i = 0; i < 2 * points; i++)
        numbers[i] = i % 2 ? floor((double)i / 8) / character->rings : (double)(i % 8) / 8;
    for (size_t i = 3; i < corners; i += 4)
        indices[i] = -1 - indices[i];
    begin(writer->to, "LayerElementUV", "I", 0);
    LEAF(writer->to, "Name", "S", "map");
    LEAF(writer->to, "MappingInformationType", "S", "ByPolygonVertex");
    LEAF(writer->to, "ReferenceInformationType", "S", "IndexToDirect");
    array(writer->to, "UV", 'D', numbers, 2 * points);
    array(writer->to, "UVIndex", 'I', indices, corners);
    end(writer->to);

    begin(writer->to, "Layer", "I", 0);
    for (int i = 0; i < 2; i++) {
        begin(writer->to, "LayerElement", "");
        LEAF(writer->to, "Type", "S", i ? "LayerElementUV" : "LayerElementNormal");
        LEAF(writer->to, "TypedIndex", "I", 0);
        end(writer->to);
    }
    end(writer->to);
    if (writer->old && character->texture) {
        begin(writer->to, "LayerElementTexture", "I", 0);
        LEAF(writer->to, "TextureId", "I", 0);
        end(writer->to);
    }
    if (writer->old && character->shape) {
        begin(writer->to, "Shape", "S", "DeformPercent");
        write_shape(writer, (double[]){4, 0, 0});
    }
}

/* As exporters do, it leaves out the properties that have their default. */
static void write_model(struct writer *writer, int number)
{
    const struct character *character = writer->character;
    const struct model *model = &character->models[number];
    bool shows = !number && !character->without_mesh;
    begin_object(writer, "Model", MODEL + number, "Model", model->name,
                 number  ? "LimbNode"
                 : shows ? "Mesh"
                         : "Null",
                 model->parent < 0 ? 0 : MODEL + model->parent);
    begin_properties(writer);
    property(writer, "RotationActive", "I", &(double){1});
    property(writer, "RotationOrder", "I", &(double){model->order});
    property(writer, "InheritType", "I", &(double){model->inheritance});
    for (enum property i = 0; i < PROPERTIES; i++) {
        double plain = i == SCALING || i == GEOMETRIC_SCALING;
        const double *values = model->values[i];
        if (values[0] != plain || values[1] != plain || values[2] != plain)
            property(writer, property_names[i], "DDD", values);
    }
    if (shows && writer->old && character->shape)
        property(writer, "DeformPercent", "D", &character->percent);
    end(writer->to);
    if (shows && !writer->old) {
        end(writer->to);
        begin_object(writer, "Geometry", MESH, "Geometry", "tube", "Mesh", MODEL);
    }
    if (shows)
        write_geometry(writer);
    end(writer->to);
}

static void write_cluster(struct writer *writer, int bone)
{
    const struct character *character = writer->character;
    size_t count = 0, points = 4 * (size_t)character->rings;
    g_autofree double *numbers = g_new(double, 2 * points);
    for (size_t point = 0; point < points; point++) {
        numbers[count] = (double)point;
        numbers[points + count] = character_weight(character, (int)point, bone);
        count += numbers[points + count] > 0;
    }
    begin_object(writer, "Deformer", CLUSTER + bone, "SubDeformer", character->models[bone].name,
                 "Cluster", SKIN);
    link_to(writer, MODEL + bone, CLUSTER + bone, NULL);
    if (count) {
        array(writer->to, "Indexes", 'I', numbers, count);
        array(writer->to, "Weights", 'D', numbers + points, count);
    }
    struct affine link = character_global(character, bone, NAN), to_bone = affine_inverse(&link);
    struct affine mesh = character_global(character, 0, NAN);
    write_matrix(writer, "Transform", affine_multiply(&to_bone, &mesh));
    write_matrix(writer, "TransformLink", link);
    end(writer->to);
}

static void put_object(const struct writer *writer, int id)
{
    if (writer->old)
        put(writer->to, "N", id ? writer->classes[id] : "Model", id ? writer->names[id] : "Scene");
    else
        put(writer->to, "L", (double)id);
}

static void write_skin(struct writer *writer)
{
    const struct character *character = writer->character;
    begin_object(writer, "Deformer", SKIN, "Deformer", "skin", "Skin", writer->old ? MODEL : MESH);
    LEAF(writer->to, "SkinningType", "S", character->skinning ? character->skinning : "Linear");
    if (g_strcmp0(character->skinning, "Blend") == 0) {
        size_t points = 4 * (size_t)character->rings;
        g_autofree double *numbers = g_new(double, 2 * points);
        for (size_t i = 0; i < 2 * points; i++)
            numbers[i] = i < points ? (double)i : 0.25;
        array(writer->to, "Indexes", 'I', numbers, points);
        array(writer->to, "BlendWeights", 'D', numbers + points, points);
    }
    end(writer->to);
    for (int bone = 1; bone < character->model_count; bone++)
        write_cluster(writer, bone);
    begin_object(writer, "Pose", POSE, "Pose", "bind", "BindPose", -1);
    for (int i = 0; i < character->model_count; i++) {
        begin(writer->to, "PoseNode", "");
        begin(writer->to, "Node", "");
        put_object(writer, MODEL + i);
        end(writer->to);
        write_matrix(writer, "Matrix", character_global(character, i, NAN));
        end(writer->to);
    }
    end(writer->to);
}

static void write_blend_shape(struct writer *writer)
{
    begin_object(writer, "Deformer", BLEND_SHAPE, "Deformer", "face", "BlendShape", MESH);
    end(writer->to);
    begin_object(writer, "Deformer", CHANNEL, "SubDeformer", "bulge", "BlendShapeChannel",
                 BLEND_SHAPE);
    LEAF(writer->to, "DeformPercent", "D", writer->character->percent);
    array(writer->to, "FullWeights", 'D', (double[]){50, 100}, 2);
    end(writer->to);
    begin_object(writer, "Geometry", HALF_SHAPE, "Geometry", "half", "Shape", CHANNEL);
    write_shape(writer, (double[]){0, 0, 1});
    begin_object(writer, "Geometry", SHAPE, "Geometry", "full", "Shape", CHANNEL);
    write_shape(writer, (double[]){4, 0, 0});
}

static void write_material(struct writer *writer)
{
    const struct character *character = writer->character;
    begin_object(writer, "Material", MATERIAL, "Material", "cloth", "", MODEL);
    begin_properties(writer);
    property(writer, "EmissiveColor", "DDD", (double[]){1, 0.5, 0});
    property(writer, "EmissiveFactor", "D", &(double){0.5});
    end(writer->to);
    end(writer->to);
    begin_object(writer, "Texture", TEXTURE, "Texture", "weave", "", -1);
    link_to(writer, TEXTURE, writer->old ? MODEL : MATERIAL, writer->old ? NULL : "DiffuseColor");
    LEAF(writer->to, "RelativeFilename", "S", character->texture);
    end(writer->to);
    begin_object(writer, "Video", VIDEO, "Video", "weave", "Clip", TEXTURE);
    LEAF(writer->to, "RelativeFilename", "S", character->texture);
    if (character->image)
        LEAF(writer->to, "Content", "S", character->image);
    end(writer->to);
}

static void write_repeat(const struct writer *writer, const struct curve *curve)
{
    if (!curve->repeats)
        return;
    begin(writer->to, "Post-Extrapolation", "");
    LEAF(writer->to, "Type", "C", 'R');
    LEAF(writer->to, "Repetition", "I", -1);
    end(writer->to);
}

/* Keys with the same flags and slopes share one run. */
static void write_curve(struct writer *writer, const struct curve *curve, int id)
{
    struct encoder *to = writer->to;
    size_t count = curve->key_count, runs = 0;
    g_autofree double *times = g_new0(double, 8 * count);
    double *values = times + count, *flags = values + count, *lengths = flags + count;
    double *data = lengths + count;
    for (size_t i = 0; i < count; i++) {
        const struct key *key = &curve->keys[i];
        times[i] = round(key->seconds * TICKS);
        values[i] = key->value;
        runs += !i || key->kind != key[-1].kind || key->kind == 'U';
        flags[runs - 1] = key->kind == 'L'   ? 0x4
                          : key->kind == 'C' ? 0x2
                          : key->kind == 'U' ? 0xc08
                                             : 0x108;
        lengths[runs - 1]++;
        for (size_t k = 0; k < 2 && key->kind == 'U'; k++) {
            gint32 bits;
            memcpy(&bits, &key->slopes[k], sizeof bits);
            data[4 * runs - 4 + k] = to->binary ? (double)key->slopes[k] : bits;
        }
    }
    begin_object(writer, "AnimationCurve", id, "AnimCurve", "", "", -1);
    array(to, "KeyTime", 'L', times, count);
    array(to, "KeyValueFloat", 'F', values, count);
    array(to, "KeyAttrFlags", 'I', flags, runs);
    array(to, "KeyAttrDataFloat", 'F', data, 4 * runs);
    array(to, "KeyAttrRefCount", 'I', lengths, runs);
    write_repeat(writer, curve);
    end(to);
}

static bool same_property(const struct curve *a, const struct curve *b)
{
    return a->model == b->model && a->property == b->property && a->layer == b->layer;
}

static void write_curve_node(struct writer *writer, const struct curve *curve, int id)
{
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    const struct character *character = writer->character;
    bool shape = curve->property == SHAPE_PERCENT;
    begin_object(writer, "AnimationCurveNode", id, "AnimCurveNode", "", "", LAYER + curve->layer);
    link_to(writer, id, shape ? CHANNEL : MODEL + curve->model, property_names[curve->property]);
    begin_properties(writer);
    for (int k = 0; k < 3 && !shape; k++)
        property(writer, axes[k], "D",
                 curve->layer ? &(double){curve->property == SCALING}
                              : &character->models[curve->model].values[curve->property][k]);
    end(writer->to);
    end(writer->to);
    for (int i = 0; i < character->curve_count; i++)
        if (same_property(curve, &character->curves[i]))
            link_to(writer, CURVE + i, id,
                    shape ? "d|DeformPercent" : axes[character->curves[i].axis]);
}

static void write_stack(struct writer *writer)
{
    const struct character *character = writer->character;
    begin_object(writer, "AnimationStack", STACK, "AnimStack", "wave", "", -1);
    begin_properties(writer);
    property(writer, "LocalStart", "L", &(double){character->start * TICKS});
    property(writer, "LocalStop", "L", &(double){character->stop * TICKS});
    end(writer->to);
    end(writer->to);
    for (int layer = 0; layer < 1 + (character->layer_weight > 0); layer++) {
        begin_object(writer, "AnimationLayer", LAYER + layer, "AnimLayer", "", "", STACK);
        begin_properties(writer);
        property(writer, "BlendMode", "I", &(double){layer * character->blend_mode});
        property(writer, "Weight", "D", &(double){layer ? character->layer_weight : 100});
        end(writer->to);
        end(writer->to);
    }
    for (int i = 0; i < character->curve_count; i++) {
        int first = 0;
        while (!same_property(&character->curves[first], &character->curves[i]))
            first++;
        if (first == i)
            write_curve_node(writer, &character->curves[i], CURVE_NODE + i);
        write_curve(writer, &character->curves[i], CURVE + i);
    }
}

static void write_old_channel(const struct writer *writer, int model, enum property kind, int axis)
{
    const struct character *character = writer->character;
    bool shape = kind == SHAPE_PERCENT;
    begin(writer->to, "Channel", "S",
          shape ? "DeformPercent" : (const char *[]){"X", "Y", "Z"}[axis]);
    LEAF(writer->to, "Default", "D",
         shape ? character->percent : character->models[model].values[kind][axis]);
    for (const struct curve *curve = character->curves;
         curve < character->curves + character->curve_count; curve++) {
        if (curve->model != model || curve->property != kind || curve->axis != axis)
            continue;
        LEAF(writer->to, "KeyVer", "I", 4005);
        LEAF(writer->to, "KeyCount", "I", (int)curve->key_count);
        begin(writer->to, "Key", "");
        for (const struct key *key = curve->keys; key < curve->keys + curve->key_count; key++) {
            put(writer->to, "LDC", round(key->seconds * TICKS), key->value,
                key->kind == 'A' ? 'U' : key->kind);
            if (key->kind == 'U')
                put(writer->to, "CDDC", 's', key->slopes[0], key->slopes[1], 'n');
            else if (key->kind != 'L')
                put(writer->to, key->kind == 'C' ? "C" : "CC", key->kind == 'C' ? 's' : 'a', 'n');
        }
        end(writer->to);
        write_repeat(writer, curve);
    }
    end(writer->to);
}

static void write_old_take(const struct writer *writer)
{
    const struct character *character = writer->character;
    begin(writer->to, "Takes", "");
    begin(writer->to, "Take", "S", "wave");
    LEAF(writer->to, "LocalTime", "LL", character->start * TICKS, character->stop * TICKS);
    for (int model = 0; model < character->model_count; model++) {
        begin(writer->to, "Model", "N", "Model", character->models[model].name);
        begin(writer->to, "Channel", "S", "Transform");
        for (enum property kind = TRANSLATION; kind <= SCALING; kind++) {
            begin(writer->to, "Channel", "S", (const char *[]){"T", "R", "S"}[kind]);
            for (int axis = 0; axis < 3; axis++)
                write_old_channel(writer, model, kind, axis);
            end(writer->to);
        }
        end(writer->to);
        if (!model && character->shape)
            write_old_channel(writer, model, SHAPE_PERCENT, 0);
        end(writer->to);
    }
    end(writer->to);
    end(writer->to);
}

GBytes *character_write(const struct character *character, enum encoding encoding)
{
    struct encoder to = encoder_start(encoding);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(struct link));
    struct writer writer = {&to, character, to.version < 7000, .links = links};
    begin(&to, "GlobalSettings", "");
    begin_properties(&writer);
    property(&writer, "UnitScaleFactor", "D", &(double){1});
    end(&to);
    end(&to);
    begin(&to, "Definitions", "");
    LEAF(&to, "Count", "I", 0);
    end(&to);
    begin(&to, "Objects", "");
    for (int i = 0; i < character->model_count; i++)
        write_model(&writer, i);
    if (!character->without_mesh && !character->without_skin)
        write_skin(&writer);
    if (character->shape && !writer.old)
        write_blend_shape(&writer);
    if (character->texture)
        write_material(&writer);
    if (character->curve_count && !writer.old)
        write_stack(&writer);
    end(&to);
    begin(&to, "Connections", "");
    for (guint i = 0; i < links->len; i++) {
        struct link link = g_array_index(links, struct link, i);
        begin(&to, writer.old ? "Connect" : "C", "S", link.property ? "OP" : "OO");
        put_object(&writer, link.source);
        put_object(&writer, link.target);
        put(&to, link.property ? "S" : "", link.property);
        end(&to);
    }
    end(&to);
    if (character->curve_count && writer.old)
        write_old_take(&writer);
    return encoder_finish(&to);
}
