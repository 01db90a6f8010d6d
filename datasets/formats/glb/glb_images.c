#include "datasets/formats/glb/glb_images.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_SIDE = 16384 };

const char *image_type(GBytes *image)
{
    static const struct {
        size_t offset;
        const char *magic, *type;
    } types[] = {{1, "PNG", "image/png"},       {0, "\xff\xd8\xff", "image/jpeg"},
                 {8, "WEBP", "image/webp"},     {1, "KTX 20", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        size_t length = strlen(types[i].magic);
        const void *bytes = g_bytes_get_region(image, 1, types[i].offset, length);
        if (bytes && memcmp(bytes, types[i].magic, length) == 0)
            return types[i].type;
    }
    return NULL;
}

static void append(void *array, void *bytes, int size)
{
    g_byte_array_append(array, bytes, (guint)size);
}

GBytes *image_for_gltf(GBytes *image, struct error *error)
{
    const char *type = image_type(image);
    if (g_strcmp0(type, "image/png") == 0 || g_strcmp0(type, "image/jpeg") == 0)
        return g_bytes_ref(image);
    size_t size;
    const stbi_uc *bytes = g_bytes_get_data(image, &size);
    int width, height, channels;
    stbi_uc *pixels = NULL;
    if (size && size <= G_MAXINT &&
        stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) && width < MOST_SIDE &&
        abs(height) < MOST_SIDE)
        pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 0);
    g_autoptr(GByteArray) png = g_byte_array_new();
    bool converted =
        pixels && stbi_write_png_to_func(append, png, width, height, channels, pixels, 0);
    stbi_image_free(pixels);
    if (converted)
        return g_byte_array_free_to_bytes(g_steal_pointer(&png));
    error_set(error, "it is not PNG or JPEG, nor TGA, BMP, PSD or GIF of under %d pixels a side",
              MOST_SIDE);
    return NULL;
}
