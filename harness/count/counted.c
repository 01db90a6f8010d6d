#include "harness/count/counted.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/measure/case.h"
#include "support/json_file.h"
#include "support/scratch.h"

/* Several frames, since a kernel's work may depend on the pose; but Valgrind is slow. */
#define MOST_FRAMES 4
#define ENOUGH_VERTICES 100000

/* How many times as long as the plan's timeout Valgrind may take. */
#define SLOWDOWN 100

enum { CALLGRIND_TOGGLE_COLLECT = 0x43540002, CALLGRIND_START_INSTRUMENTATION = 0x43540004 };

/* Valgrind takes these rotations, which change nothing, as a call. Spelling them out here keeps its
 * header out of the build, so that it can be installed at any time. */
static inline void ask_valgrind(uintptr_t request)
{
    volatile uintptr_t block[6] = {request};
#if defined(__x86_64__)
    uintptr_t answer = 0;
    __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi;"
                     "xchgq %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(block)
                     : "cc", "memory");
#elif defined(__aarch64__)
    __asm__ volatile("mov x4, %0; ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51;"
                     "ror x12, x12, #61; orr x10, x10, x10"
                     :
                     : "r"(block)
                     : "x3", "x4", "cc", "memory");
#else
    (void)block;
#endif
}

static void collect_in_kernel(enum frame_step step)
{
    static bool collecting;
    if (collecting != (step != STEP_HARNESS)) {
        collecting = !collecting;
        ask_valgrind(CALLGRIND_TOGGLE_COLLECT);
    }
}

const char *counted_request(const struct plan *plan, const struct group *group,
                            const struct catalogue_entry *kernel, struct error *error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "plan", plan_to_json(plan));
    cJSON_AddStringToObject(json, "group", group->name);
    cJSON_AddItemToObject(json, "kernel", catalogue_entry_to_json(kernel));
    g_autofree char *text = cJSON_PrintUnformatted(json);
    return scratch_write("counted.json", text, error);
}

static struct job_data *start_job(const cJSON *request, struct error *error)
{
    g_autoptr(Plan) plan = plan_from_json(cJSON_GetObjectItem(request, "plan"), NULL, error);
    g_autoptr(GPtrArray) groups = plan ? plan_groups(plan, error) : NULL;
    if (!groups)
        return NULL;
    const char *name = member_text(request, "group");
    error_set(error, "the plan lacks the group to count");
    struct job_data *data = NULL;
    for (guint i = 0; i < groups->len; i++)
        if (((struct group *)groups->pdata[i])->name == name)
            data = job_data_load(groups->pdata[i], plan, error);
    struct topology *topology = data ? topology_load(error) : NULL;
    if (!topology)
        return NULL;
    data->job.pin = PIN_NONE;
    return job_data_start(data, topology, 1, error) ? data : NULL;
}

static bool run_frames(const char *path, struct error *error)
{
    g_autoptr(cJSON) request = json_read_file(path, error);
    struct job_data *data = request ? start_job(request, error) : NULL;
    if (!data)
        return false;
    alarm((unsigned)fmin(SLOWDOWN * data->patience, G_MAXINT));
    struct catalogue_entry kernel =
        catalogue_entry_from_json(cJSON_GetObjectItem(request, "kernel"));
    struct planned_case planned = {&kernel, {.job = data->job, .workers = 1}};
    struct result_case *result;
    struct bound_case *bound =
        case_bind(data, &(struct case_request){.planned = &planned, .verified = true}, &result);
    if (!bound)
        return FAIL(error, "%s", result->reason);

    /* A first frame resolves symbols, and warms the models of cache and predictor, if they can
     * hold anything of it. */
    size_t vertices = data->vertices * data->job.instances;
    size_t frames = CLAMP(ENOUGH_VERTICES / vertices, 1, MOST_FRAMES);
    if (vertices <= ENOUGH_VERTICES)
        ask_valgrind(CALLGRIND_START_INSTRUMENTATION);
    case_rehearse(bound, 1, 1);
    ask_valgrind(CALLGRIND_START_INSTRUMENTATION);
    case_watch(bound, collect_in_kernel);
    for (size_t frame = 0; frame < frames; frame++)
        case_rehearse(bound, 2 + frame, 1);

    g_autofree char *text = g_strdup_printf("%zu", vertices * frames);
    return g_file_set_contents(path, text, -1, NULL) || FAIL(error, "cannot write %s", path);
}

int counted_main(const char *request)
{
    setenv("HWLOC_COMPONENTS", "-x86", 1); /* which only complains of Valgrind */
    struct error error;
    if (run_frames(request, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}

bool counted_answer(const char *request, double *vertices, struct error *error)
{
    g_autofree char *text = NULL;
    g_file_get_contents(request, &text, NULL, NULL);
    *vertices = text ? g_ascii_strtod(text, NULL) : 0;
    return *vertices > 0 || FAIL(error, "the kernel did not finish under Valgrind");
}
