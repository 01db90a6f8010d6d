#include "datasets/formats/collada/collada_values.h"

#include "support/number.h"

#include <math.h>
#include <string.h>

static const char spaces[] = " \t\r\n";

static bool parse_word(const char *word, const char *end, bool whole, GArray *numbers)
{
    float real = 0;
    int64_t integer = 0;
    if (whole ? number_parse_integer(word, end, &integer) != end || integer != (int32_t)integer
              : number_parse_float(word, end, &real) != end)
        return false;
    g_array_append_vals(numbers, whole ? (void *)&(int32_t){(int32_t)integer} : &real, 1);
    return true;
}

static const GArray *read_numbers(struct collada *document, xmlNode *element, bool whole)
{
    static const GArray none;
    if (!element || element->_private)
        return element ? element->_private : &none;
    GArray *numbers = g_array_new(false, false, sizeof(float));
    g_ptr_array_add(document->arrays, numbers);
    char *text = (char *)xmlNodeGetContent(element);
    /* Some exporters write decimals as the user's locale does. */
    const char *word = g_strdelimit(text, ",", '.');
    for (const char *end; *(word += strspn(word, spaces)); word = end) {
        end = word + strcspn(word, spaces);
        if (!parse_word(word, end, whole, numbers)) {
            collada_error(document, element, "'%.*s' is not a %snumber", (int)MIN(end - word, 40),
                          word, whole ? "whole " : "");
            numbers = NULL;
            break;
        }
    }
    xmlFree(text);
    return element->_private = numbers;
}

const GArray *collada_floats(struct collada *document, xmlNode *element)
{
    return read_numbers(document, element, false);
}

const GArray *collada_integers(struct collada *document, xmlNode *element)
{
    return read_numbers(document, element, true);
}

static const GPtrArray *read_words(struct collada *document, xmlNode *element)
{
    if (element->_private)
        return element->_private;
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(document->word_lists, words);
    char *text = (char *)xmlNodeGetContent(element), *rest;
    for (char *word = strtok_r(text, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest))
        g_ptr_array_add(words, g_string_chunk_insert_const(document->texts, word));
    xmlFree(text);
    return element->_private = words;
}

const float *collada_fixed(struct collada *document, xmlNode *element, size_t count)
{
    const GArray *numbers = collada_floats(document, element);
    if (!numbers)
        return NULL;
    bool fits = numbers->len == count;
    for (size_t i = 0; fits && i < count; i++)
        fits = isfinite(g_array_index(numbers, float, i));
    if (!fits)
        collada_error(document, element, "it must hold %zu finite numbers", count);
    return fits ? (void *)numbers->data : NULL;
}

bool collada_real(struct collada *document, const xmlNode *element, const char *attribute,
                  double *value)
{
    g_autofree char *text = g_strstrip(g_strdup(xml_attribute(element, attribute)));
    if (!*text)
        return true;
    char *end;
    *value = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    return (!*end && isfinite((float)*value)) ||
           COLLADA_FAIL(document, element, "its %s must be a finite number", attribute);
}

bool collada_whole(struct collada *document, const xmlNode *element, const char *attribute,
                   size_t *value)
{
    double number = (double)*value;
    if (!collada_real(document, element, attribute, &number) || number < 0 || number > G_MAXINT ||
        number != floor(number))
        return COLLADA_FAIL(document, element, "its %s must be a whole number from 0 to %d",
                            attribute, G_MAXINT);
    *value = (size_t)number;
    return true;
}

/* A parameter with no name is there to be skipped. */
static void find_columns(const xmlNode *accessor, size_t width, struct source *source)
{
    size_t column = 0, named = 0;
    FOR_EACH_CHILD (parameter, accessor, "param") {
        if (column == source->stride || named == G_N_ELEMENTS(source->columns))
            break;
        if (*xml_attribute(parameter, "name"))
            source->columns[named++] = column;
        column++;
    }
    for (size_t i = 0; named < width && i < G_N_ELEMENTS(source->columns); i++)
        source->columns[i] = i;
}

static bool find_array(struct collada *document, xmlNode *accessor, size_t width,
                       struct source *source, size_t *length)
{
    xmlNode *array = source->array = collada_lookup(document, accessor, "source", "_array");
    if (width && (xml_is(array, "float_array") || xml_is(array, "int_array"))) {
        const GArray *floats = collada_floats(document, array);
        source->floats = floats ? (void *)floats->data : NULL;
        *length = floats ? floats->len : 0;
        return floats;
    }
    if (width || !array || xml_is(array, "float_array") || xml_is(array, "int_array"))
        return COLLADA_FAIL(document, source->element, "it has no <accessor> of an array of %s",
                            width ? "numbers" : "names");
    const GPtrArray *words = read_words(document, array);
    source->words = (char *const *)words->pdata;
    *length = words->len;
    return true;
}

bool collada_source(struct collada *document, xmlNode *input, size_t width, struct source *source)
{
    *source = (struct source){.element = collada_follow(document, input, "source", "source"),
                              .stride = MAX(width, 1)};
    xmlNode *accessor = xml_child(xml_child(source->element, "technique_common"), "accessor");
    size_t length = 0, offset = 0;
    if (!source->element || !find_array(document, accessor, width, source, &length) ||
        !collada_whole(document, accessor, "stride", &source->stride) ||
        !collada_whole(document, accessor, "offset", &offset))
        return false;
    if (source->stride < MAX(width, 1))
        return COLLADA_FAIL(document, accessor, "its stride is %zu, but %s needs %zu",
                            source->stride, xml_attribute(input, "semantic"), MAX(width, 1));
    find_columns(accessor, width, source);
    /* The last item need not be padded to the stride. Exporters often overstate the count, which
     * is harmless until an index reaches past the array. */
    size_t needed =
        offset + (width == 2 || width == 3 ? source->columns[width - 1] + 1 : source->stride);
    size_t held = length < needed ? 0 : (length - needed) / source->stride + 1;
    source->count = held;
    if (!collada_whole(document, accessor, "count", &source->count))
        return false;
    source->count = MIN(source->count, held);
    source->length = held ? length - offset : 0;
    if (held && width)
        source->floats += offset;
    else if (held)
        source->words += offset;
    return true;
}

bool collada_input(struct collada *document, xmlNode *parent, const char *semantic, size_t width,
                   struct source *source)
{
    xmlNode *input = xml_find(parent, "input", "semantic", semantic);
    return input ? collada_source(document, input, width, source)
                 : COLLADA_FAIL(document, parent, "it has no %s <input>", semantic);
}
