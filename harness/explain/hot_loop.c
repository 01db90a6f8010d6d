#include "harness/explain/hot_loop.h"

#include "harness/count/callgrind.h"

/* Hits further apart than this many bytes are in different loops. */
#define MOST_GAP 2048

/* A loop that fits on a few screens is shown whole, with the loops inside it. */
#define READABLE_INSTRUCTIONS 160

static const struct hit *hit_at(const GArray *hits, size_t index)
{
    return &g_array_index(hits, struct hit, index);
}

static struct span hottest_cluster(const GArray *hits)
{
    struct span best = {0};
    double most = 0;
    for (size_t begin = 0, end; begin < hits->len; begin = end) {
        double share = hit_at(hits, begin)->share;
        for (end = begin + 1;
             end < hits->len && hit_at(hits, end)->object == hit_at(hits, begin)->object &&
             hit_at(hits, end)->address - hit_at(hits, end - 1)->address <= MOST_GAP;
             end++)
            share += hit_at(hits, end)->share;
        if (share > most && *hit_at(hits, begin)->object) {
            most = share;
            best = (struct span){begin, end};
        }
    }
    return best;
}

/* Reading can start only where an instruction does: at a hit, or where a jump leads. */
static GArray *read_around(const struct hit *first, const struct hit *last, struct error *reason)
{
    uint64_t begin = first->address, end = last->address + MOST_GAP;
    g_autoptr(GArray) code = assembly_read(first->object, begin, end, reason);
    for (guint i = 0; code && i < code->len; i++) {
        uint64_t target = instruction_at(code, i)->target;
        if (target && target + MOST_GAP >= first->address)
            begin = MIN(begin, target);
    }
    return begin == first->address ? g_steal_pointer(&code)
                                   : assembly_read(first->object, begin, end, reason);
}

/* The index of the instruction at that address, or the length of the array. */
static size_t index_of(const GArray *code, uint64_t address)
{
    size_t low = 0, high = code->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (instruction_at(code, middle)->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->len && instruction_at(code, low)->address == address ? low : code->len;
}

static void add_figures(GArray *code, const char *object, const GArray *hits,
                        const GArray *executed)
{
    for (guint i = 0; i < hits->len; i++) {
        size_t index = index_of(code, hit_at(hits, i)->address);
        if (hit_at(hits, i)->object == object && index < code->len)
            instruction_at(code, index)->share = hit_at(hits, i)->share;
    }
    for (guint i = 0; executed && i < code->len; i++)
        instruction_at(code, i)->runs = 0;
    for (guint i = 0; executed && i < executed->len; i++) {
        const struct executed *place = &g_array_index(executed, struct executed, i);
        size_t index = index_of(code, place->address);
        if (place->object == object && index < code->len)
            instruction_at(code, index)->runs += place->times;
    }
}

static double share_of(const GArray *code, struct span span)
{
    double share = 0;
    for (size_t i = span.begin; i < span.end; i++)
        share += instruction_at(code, i)->share;
    return share;
}

static size_t length_of(struct span span)
{
    return span.end - span.begin;
}

static struct span hottest_function(const GArray *code)
{
    struct span best = {0};
    for (struct span span = {0}; span.begin < code->len; span.begin = span.end) {
        while (span.end < code->len && instruction_at(code, span.end)->function ==
                                           instruction_at(code, span.begin)->function)
            span.end++;
        if (share_of(code, span) > share_of(code, best))
            best = span;
    }
    return best;
}

/* An array of struct span: from each jump back, to where it leads. */
static GArray *loops_within(const GArray *code, struct span span)
{
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(struct span));
    for (size_t i = span.begin; i < span.end; i++) {
        struct span loop = {index_of(code, instruction_at(code, i)->target), i + 1};
        if (loop.begin >= span.begin && loop.begin < i)
            g_array_append_val(loops, loop);
    }
    return loops;
}

/* The shortest loop that has nearly all that a readable one can have; or, if the readable ones have
 * little, half of what any has. Empty if the time is not in a loop. */
static struct span choose_loop(const GArray *code, struct span function)
{
    g_autoptr(GArray) loops = loops_within(code, function);
    double readable = 0, any = 0;
    for (guint i = 0; i < loops->len; i++) {
        struct span loop = g_array_index(loops, struct span, i);
        any = MAX(any, share_of(code, loop));
        if (length_of(loop) <= READABLE_INSTRUCTIONS)
            readable = MAX(readable, share_of(code, loop));
    }
    double enough =
        MAX(readable >= any / 4 ? 0.95 * readable : any / 2, share_of(code, function) / 20);
    struct span best = {0};
    for (guint i = 0; i < loops->len; i++) {
        struct span loop = g_array_index(loops, struct span, i);
        if (share_of(code, loop) >= enough && (!best.end || length_of(loop) < length_of(best)))
            best = loop;
    }
    return best;
}

static struct span choose_core(const GArray *code)
{
    struct span whole = {0, code->len};
    g_autoptr(GArray) loops = loops_within(code, whole);
    for (guint i = 0; i < loops->len; i++) {
        struct span loop = g_array_index(loops, struct span, i);
        g_autoptr(GArray) inside = loops_within(code, loop);
        if (inside->len == 1 && share_of(code, loop) > share_of(code, whole) / 2)
            return loop;
    }
    return whole;
}

bool hot_loop_find(const GArray *hits, const GArray *executed, struct hot_loop *loop,
                   struct error *reason)
{
    struct span cluster = hottest_cluster(hits);
    if (!cluster.end)
        return FAIL(reason, "no sample fell in code that a file holds");
    g_autoptr(GArray) code =
        read_around(hit_at(hits, cluster.begin), hit_at(hits, cluster.end - 1), reason);
    if (!code)
        return false;
    add_figures(code, hit_at(hits, cluster.begin)->object, hits, executed);
    struct span function = hottest_function(code), shown = choose_loop(code, function);
    if (!function.end)
        return FAIL(reason, "objdump shows no code where the samples fell");
    bool is_loop = shown.end;
    if (!is_loop)
        for (shown = function; instruction_at(code, shown.end - 1)->share == 0;)
            shown.end--;
    loop->share = share_of(code, shown);
    loop->instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    g_array_append_vals(loop->instructions, instruction_at(code, shown.begin),
                        (guint)length_of(shown));
    loop->core = is_loop ? choose_core(loop->instructions) : (struct span){0};
    return true;
}
