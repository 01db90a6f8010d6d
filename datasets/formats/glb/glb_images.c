#include "datasets/formats/glb/glb_images.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdbool.h>
#include <stdio.h>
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

/* stb takes a file that is cut short for whole, and leaves the missing pixels unset. Such a file
 * shows by having the bytes after its end read. */
static stbi_uc *decode(const stbi_uc *bytes, size_t size, int *width, int *height, int *channels,
                       bool *cut)
{
    enum { SPARE_BYTES = 16 };
    g_autofree void *padded = memcpy(g_malloc0(size + SPARE_BYTES), bytes, size);
    FILE *stream = fmemopen(padded, size + SPARE_BYTES, "r");
    if (!stream)
        return NULL;
    stbi_uc *pixels = stbi_load_from_file(stream, width, height, channels, 0);
    *cut = pixels && ftell(stream) > (long)size;
    fclose(stream);
    return pixels;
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
    bool cut = false;
    if (size && size <= G_MAXINT &&
        stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) && width < MOST_SIDE &&
        abs(height) < MOST_SIDE)
        pixels = decode(bytes, size, &width, &height, &channels, &cut);
    g_autoptr(GByteArray) png = g_byte_array_new();
    bool converted =
        pixels && !cut && stbi_write_png_to_func(append, png, width, height, channels, pixels, 0);
    stbi_image_free(pixels);
    if (converted)
        return g_byte_array_free_to_bytes(g_steal_pointer(&png));
    if (cut)
        error_set(error, "it is cut short");
    else
        error_set(error,
                  "it is not PNG or JPEG, nor TGA, BMP, PSD or GIF of under %d pixels a side",
                  MOST_SIDE);
    return NULL;
}
