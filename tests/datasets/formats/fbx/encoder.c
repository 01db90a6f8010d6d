#include "encoder.h"

#include <stdint.h>
#include <string.h>
#include <zlib.h>

static void append_integer(GString *bytes, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        g_string_append_c(bytes, (char)(i < 8 ? value >> 8 * i : 0));
}

static size_t count_size(const struct encoder *encoder)
{
    return encoder->version >= 7500 ? 8 : 4;
}

struct encoder encoder_start(enum encoding encoding)
{
    struct encoder encoder = {g_string_new(NULL), encoding != TEXT_7400 && encoding != TEXT_6100,
                              .version = (int[]){7400, 7400, 7500, 6100, 6100}[encoding]};
    if (encoder.binary) {
        g_string_append_len(encoder.bytes, "Kaydara FBX Binary  \0\x1a", 23);
        append_integer(encoder.bytes, (uint64_t)encoder.version, 4);
    }
    begin(&encoder, "FBXHeaderExtension", "");
    LEAF(&encoder, "FBXVersion", "I", encoder.version);
    end(&encoder);
    return encoder;
}

GBytes *encoder_finish(struct encoder *encoder)
{
    if (encoder->binary) {
        append_integer(encoder->bytes, 0, 3 * count_size(encoder) + 1);
        g_string_append(encoder->bytes, "the footer's code");
        g_string_truncate(encoder->bytes, encoder->bytes->len - 1);
        append_integer(encoder->bytes, 0, 20 - encoder->bytes->len % 16);
        append_integer(encoder->bytes, (uint64_t)encoder->version, 124);
        g_string_append(encoder->bytes, "the footer's end");
    }
    return g_string_free_to_bytes(encoder->bytes);
}

static void append_number(GString *bytes, char type, double number)
{
    union {
        double real64;
        uint64_t bits64;
        float real32;
        uint32_t bits32;
    } value = {number};
    if (type == 'F')
        value.real32 = (float)number;
    append_integer(bytes,
                   type == 'D'   ? value.bits64
                   : type == 'F' ? value.bits32
                                 : (uint64_t)(int64_t)number,
                   type == 'C'                  ? 1
                   : type == 'I' || type == 'F' ? 4
                                                : 8);
}

static void put_number(struct encoder *encoder, char type, double number)
{
    bool first = !encoder->open[encoder->depth - 1].count++;
    if (encoder->binary)
        append_number(g_string_append_c(encoder->bytes, type), type, number);
    else if (type == 'C')
        g_string_append_printf(encoder->bytes, "%c%c", first ? ' ' : ',', (char)number);
    else
        g_string_append_printf(encoder->bytes, "%c%.15g", first ? ' ' : ',', number);
}

static void put_text(struct encoder *encoder, const char *class, const char *text)
{
    bool first = !encoder->open[encoder->depth - 1].count++;
    GString *bytes = encoder->bytes;
    if (!encoder->binary) {
        g_string_append_printf(bytes, "%s \"%s%s%s\"", first ? "" : ",", class, *class ? "::" : "",
                               text);
        return;
    }
    append_integer(g_string_append_c(bytes, 'S'), strlen(text) + strlen(class) + (*class ? 2 : 0),
                   4);
    g_string_append_len(g_string_append(bytes, text), "\0\1", *class ? 2 : 0);
    g_string_append(bytes, class);
}

static void put_list(struct encoder *encoder, const char *types, va_list values)
{
    for (; *types; types++) {
        const char *class = *types == 'N' ? va_arg(values, const char *) : "";
        if (*types == 'N' || *types == 'S')
            put_text(encoder, class, va_arg(values, const char *));
        else if (*types == 'I' || *types == 'C')
            put_number(encoder, *types, va_arg(values, int));
        else
            put_number(encoder, *types, va_arg(values, double));
    }
}

void put(struct encoder *encoder, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    put_list(encoder, types, values);
    va_end(values);
}

static void set_count(struct encoder *encoder, size_t index, size_t value)
{
    char *at = encoder->bytes->str + encoder->open[encoder->depth - 1].start;
    for (size_t i = 0; i < 4; i++)
        at[index * count_size(encoder) + i] = (char)(value >> 8 * i);
}

static void end_values(struct encoder *encoder, const char *text)
{
    if (!encoder->binary) {
        g_string_append(encoder->bytes, text);
        return;
    }
    set_count(encoder, 1, encoder->open[encoder->depth - 1].count);
    set_count(encoder, 2, encoder->bytes->len - encoder->open[encoder->depth - 1].values);
}

void begin(struct encoder *encoder, const char *name, const char *types, ...)
{
    GString *bytes = encoder->bytes;
    if (encoder->depth && !encoder->open[encoder->depth - 1].has_children) {
        end_values(encoder, " {\n");
        encoder->open[encoder->depth - 1].has_children = true;
    }
    encoder->open[encoder->depth].start = bytes->len;
    if (encoder->binary) {
        append_integer(bytes, 0, 3 * count_size(encoder));
        g_string_append(g_string_append_c(bytes, (char)strlen(name)), name);
    } else {
        g_string_append_printf(bytes, "%*s%s:", 2 * encoder->depth, "", name);
    }
    encoder->open[encoder->depth].values = bytes->len;
    encoder->open[encoder->depth].count = 0;
    encoder->open[encoder->depth++].has_children = false;
    va_list values;
    va_start(values, types);
    put_list(encoder, types, values);
    va_end(values);
}

void end(struct encoder *encoder)
{
    if (!encoder->open[encoder->depth - 1].has_children)
        end_values(encoder, encoder->open[encoder->depth - 1].count ? "\n" : " {\n}\n");
    else if (encoder->binary)
        append_integer(encoder->bytes, 0, 3 * count_size(encoder) + 1);
    else
        g_string_append_printf(encoder->bytes, "%*s}\n", 2 * encoder->depth - 2, "");
    if (encoder->binary)
        set_count(encoder, 0, encoder->bytes->len);
    encoder->depth--;
}

static void put_packed(struct encoder *encoder, char type, const double *numbers, size_t count)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        append_number(plain, type, numbers[i]);
    uLongf size = compressBound(plain->len);
    g_autofree char *deflated = g_malloc(size);
    bool deflates = count > 8;
    if (deflates)
        compress2((Bytef *)deflated, &size, (Bytef *)plain->str, plain->len, 1);
    else
        size = plain->len;
    append_integer(g_string_append_c(encoder->bytes, g_ascii_tolower(type)), count, 4);
    append_integer(encoder->bytes, deflates, 4);
    append_integer(encoder->bytes, size, 4);
    g_string_append_len(encoder->bytes, deflates ? deflated : plain->str, (gssize)size);
    encoder->open[encoder->depth - 1].count++;
}

void array(struct encoder *encoder, const char *name, char type, const double *numbers,
           size_t count)
{
    bool modern = encoder->version >= 7000;
    begin(encoder, name, "");
    if (modern && encoder->binary) {
        put_packed(encoder, type, numbers, count);
    } else {
        if (modern) {
            g_string_append_printf(encoder->bytes, " *%zu", count);
            begin(encoder, "a", "");
        }
        for (size_t i = 0; i < count; i++)
            put_number(encoder, type, numbers[i]);
        encoder->open[encoder->depth - 1].count += !count && !encoder->binary;
        if (modern)
            end(encoder);
    }
    end(encoder);
}
