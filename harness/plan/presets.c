/* The built-in plans. They use generated datasets only, so they are the same on every machine. */
#include "harness/plan/presets.h"

/* clang-format off */
#define WITH(flag, ...) .values[SELECT_##flag] = (char *[]){__VA_ARGS__, NULL}
#define ON(axis, ...) .values[SELECT_AXES + AXIS(axis)] = (char *[]){__VA_ARGS__, NULL}

/* The kind of kernel that engines ship, and beside it the widest steps of the ladder. */
#if defined(__x86_64__)
#define ENGINE "sse"
#define LADDER_TOP "sse,fma,avx512,block-*"
#elif defined(__aarch64__)
#define ENGINE "neon"
#define LADDER_TOP "neon,block-*"
#else
#define ENGINE "padded"
#define LADDER_TOP "padded"
#endif
#define MAIN_KERNELS WITH(KERNEL, LADDER_TOP, "auto")

/* A plot needs cases that differ in one setting, so most sweeps vary the default humanoid. */
static const struct selection quick[] = {
    {WITH(DATASET, "humanoid", "humanoid:vertices=1k..4096k")},
    {WITH(DATASET, "humanoid"), ON(outputs, "normals")},
};

static const struct selection full[] = {
    {WITH(DATASET, "humanoid", "humanoid:vertices=1k..16M")},
    {WITH(DATASET, "humanoid:vertices=250..16M", "humanoid:vertices=2k..128k"),
     WITH(KERNEL, "auto"), WITH(THREADS, "1,max")},
    {WITH(DATASET, "humanoid:vertices=64k", "humanoid:vertices=4096k"), WITH(KERNEL, ENGINE, "auto"),
     WITH(THREADS, "1..max"), ON(pin, "cores,compact,spread,none")},
    {WITH(DATASET, "humanoid"), WITH(KERNEL, LADDER_TOP, "auto,threaded"),
     ON(instances, "10,100,1000")},
    {WITH(DATASET, "humanoid"), MAIN_KERNELS, ON(order, "clustered,shuffled,prepared")},
    {WITH(DATASET, "humanoid:influences=1", "humanoid:influences=2", "humanoid:influences=8",
          "tube", "random"), MAIN_KERNELS},
    {WITH(DATASET, "humanoid"), MAIN_KERNELS, ON(outputs, "positions,normals,tangents"),
     ON(layout, "packed,interleaved")},
    {WITH(DATASET, "humanoid"), MAIN_KERNELS, ON(cache, "cold")},
    {WITH(DATASET, "humanoid"), WITH(KERNEL, ENGINE, "auto,auto-unfused"), ON(outputs, "tangents"),
     ON(layout, "interleaved"), ON(directions, "float,snorm10,snorm16"), ON(bounds, "off,on")},
    {WITH(DATASET, "humanoid:morphs=50"), WITH(KERNEL, "auto"), ON(morphs, "off,on")},
};

static const struct selection survey[] = {
    {WITH(DATASET, "humanoid")},
    {WITH(DATASET, "humanoid:vertices=1k..16M"), WITH(KERNEL, ENGINE, "auto,threaded")},
    {WITH(DATASET, "humanoid"), WITH(KERNEL, "auto"), ON(instances, "1000"),
     WITH(THREADS, "1..max")},
    {WITH(DATASET, "humanoid"), MAIN_KERNELS, ON(outputs, "normals"),
     ON(layout, "packed,interleaved")},
    {WITH(DATASET, "random"), MAIN_KERNELS},
};
/* clang-format on */

const char *const preset_names[] = {"quick", "full", "survey", NULL};

const struct preset presets[] = {
    [PRESET_QUICK] = {quick, G_N_ELEMENTS(quick), 15, 0.01},
    [PRESET_FULL] = {full, G_N_ELEMENTS(full), 7, 0.025},
    [PRESET_SURVEY] = {survey, G_N_ELEMENTS(survey), 15, 0.02},
};
