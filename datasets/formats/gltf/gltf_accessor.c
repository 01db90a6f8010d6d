#include "datasets/formats/gltf/gltf_accessor.h"

#include "datasets/formats/gltf/gltf_compression.h"

#include <math.h>
#include <string.h>

/* An array of elements that lies wholly inside its buffer. */
struct span {
    const uint8_t *bytes;
    size_t stride;
    size_t component_size;
};

static bool is_unsigned(size_t type)
{
    return type == COMPONENT_UINT8 || type == COMPONENT_UINT16 || type == COMPONENT_UINT32;
}

static bool locate(struct gltf_file *file, struct gltf_array array, size_t width, struct span *span,
                   struct error *error)
{
    size_t type = array.component_type;
    if (!is_unsigned(type) && type != COMPONENT_INT8 && type != COMPONENT_INT16 &&
        type != COMPONENT_FLOAT)
        return FAIL(error, "%zu is no componentType", type);
    size_t component_size = type <= COMPONENT_UINT8 ? 1 : type <= COMPONENT_UINT16 ? 2 : 4;
    size_t element_size = component_size * width;
    struct gltf_range view = file->document.views.items[array.view].plain;
    size_t stride = view.stride ? view.stride : element_size;
    const uint8_t *bytes = gltf_view_bytes(file, array.view, error);
    if (!bytes)
        return false;
    if (view.stride % 4)
        return FAIL(error, "bufferViews[%d].byteStride must be a multiple of 4", array.view);
    if (stride < element_size)
        return FAIL(error, "its elements take %zu bytes, but bufferViews[%d].byteStride is %zu",
                    element_size, array.view, stride);
    size_t end = array.offset + (array.count - 1) * stride + element_size;
    if (end > view.length)
        return FAIL(error, "its %zu elements end at byte %zu, but bufferViews[%d] has %zu",
                    array.count, end, array.view, view.length);
    *span = (struct span){bytes + array.offset, stride, component_size};
    return true;
}

/* Little-endian, and not always aligned. */
static uint32_t bits_at(const struct span *span, size_t element, size_t component)
{
    const uint8_t *bytes = span->bytes + element * span->stride + component * span->component_size;
    uint32_t bits = 0;
    for (size_t i = 0; i < span->component_size; i++)
        bits |= (uint32_t)bytes[i] << 8 * i;
    return bits;
}

static float to_float(uint32_t bits, size_t type, bool normalised)
{
    float value;
    switch (type) {
    case COMPONENT_INT8:
        return normalised ? fmaxf((int8_t)bits / 127.0f, -1) : (int8_t)bits;
    case COMPONENT_INT16:
        return normalised ? fmaxf((int16_t)bits / 32767.0f, -1) : (int16_t)bits;
    case COMPONENT_UINT8:
        return (float)bits / (normalised ? 255 : 1);
    case COMPONENT_UINT16:
        return (float)bits / (normalised ? 65535 : 1);
    case COMPONENT_UINT32:
        return (float)bits / (normalised ? 0x1p32f : 1);
    default:
        memcpy(&value, &bits, sizeof value);
        return value;
    }
}

static bool apply_sparse(struct gltf_file *file, const struct gltf_accessor *accessor,
                         uint32_t *bits, struct error *error)
{
    struct span indices, values;
    struct gltf_array stored = accessor->sparse_values;
    stored.count = accessor->sparse_indices.count;
    stored.component_type = accessor->base.component_type;
    size_t width = gltf_width(accessor);
    if (!is_unsigned(accessor->sparse_indices.component_type))
        return FAIL(error, "its indices must be unsigned integers");
    if (!locate(file, accessor->sparse_indices, 1, &indices, error) ||
        !locate(file, stored, width, &values, error))
        return false;
    for (size_t i = 0, least = 0; i < accessor->sparse_indices.count; i++) {
        size_t element = bits_at(&indices, i, 0);
        if (element < least || element >= accessor->base.count)
            return FAIL(error, "index %zu is %zu, but they must increase and stay below %zu", i,
                        element, accessor->base.count);
        least = element + 1;
        for (size_t j = 0; j < width; j++)
            bits[element * width + j] = bits_at(&values, i, j);
    }
    return true;
}

/* Each component as it is stored, widened to 32 bits. */
static bool read_bits(struct gltf_file *file, int index, size_t width, size_t *count,
                      uint32_t **bits, struct error *error)
{
    const struct gltf_accessor *accessor = &file->document.accessors.items[index];
    if (gltf_width(accessor) != width)
        return FAIL(error, "its type must have %zu components", width);
    if (!accessor->base.count)
        return FAIL(error, "its count is 0");
    if (*count && accessor->base.count != *count)
        return FAIL(error, "it has %zu elements, but %zu are needed", accessor->base.count, *count);
    *count = accessor->base.count;
    struct span span = {0};
    if (file->unpacked_accessors->pdata[index])
        span = (struct span){file->unpacked_accessors->pdata[index], 4 * width, 4};
    if ((!span.bytes && accessor->base.view >= 0 &&
         !locate(file, accessor->base, width, &span, error)) ||
        !gltf_spend(file, *count * width, error))
        return false;
    *bits = g_try_new0(uint32_t, *count * width);
    if (!*bits)
        return FAIL(error, "out of memory for its %zu elements", *count);
    for (size_t i = 0; span.bytes && i < *count; i++)
        for (size_t j = 0; j < width; j++)
            (*bits)[i * width + j] = bits_at(&span, i, j);
    return !accessor->sparse_indices.count || apply_sparse(file, accessor, *bits, error) ||
           error_prefix(error, "sparse");
}

static void *fail_accessor(int accessor, void *bits, struct error *error)
{
    g_free(bits);
    error_prefix(error, "accessors[%d]", accessor);
    return NULL;
}

uint32_t *gltf_read_integers(struct gltf_file *file, int accessor, size_t width, size_t *count,
                             struct error *error)
{
    struct gltf_accessor source = file->document.accessors.items[accessor];
    uint32_t *bits = NULL;
    if (!is_unsigned(source.base.component_type))
        error_set(error, "it must hold unsigned integers");
    else if (read_bits(file, accessor, width, count, &bits, error))
        return bits;
    return fail_accessor(accessor, bits, error);
}

float *gltf_read_floats(struct gltf_file *file, int accessor, size_t width, size_t *count,
                        struct error *error)
{
    struct gltf_accessor source = file->document.accessors.items[accessor];
    uint32_t *bits = NULL;
    if (!read_bits(file, accessor, width, count, &bits, error))
        return fail_accessor(accessor, bits, error);
    float *values = (void *)bits;
    for (size_t i = 0; i < *count * width; i++)
        values[i] = to_float(bits[i], source.base.component_type, source.normalised);
    return values;
}
