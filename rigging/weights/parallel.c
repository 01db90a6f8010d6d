#include "rigging/weights/parallel.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

struct loop {
    loop_body *body;
    void *context;
    size_t count, batch;
    atomic_size_t next;
};

/* Returns where the batch ended, or 0 if none was left. */
static size_t run_batch(struct loop *loop)
{
    size_t begin = atomic_fetch_add(&loop->next, loop->batch);
    size_t end = MIN(begin + loop->batch, loop->count);
    for (size_t index = begin; index < end; index++)
        loop->body(loop->context, index);
    return begin < end ? end : 0;
}

static void *help(void *loop)
{
    while (run_batch(loop))
        continue;
    return NULL;
}

void parallel_for(struct crew crew, const char *stage, size_t count, loop_body *body, void *context)
{
    struct loop loop = {body, context, count, 1 + count / 256, 0};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (size_t thread = 1; thread < MIN(crew.threads, count); thread++) {
        GThread *helper = g_thread_try_new("solver", help, &loop, NULL);
        if (helper)
            g_ptr_array_add(helpers, helper);
    }
    for (size_t end; (end = run_batch(&loop));)
        if (crew.progress)
            crew.progress(stage, (double)end / (double)count);
    for (guint helper = 0; helper < helpers->len; helper++)
        g_thread_join(helpers->pdata[helper]);
}
