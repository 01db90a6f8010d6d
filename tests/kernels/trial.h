/* One kernel on one mesh, with its palette and outputs between pages that may not be touched. */
#ifndef TESTS_KERNELS_TRIAL_H
#define TESTS_KERNELS_TRIAL_H

#include "tests/kernels/meshes.h"

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A kernel under an ISA ceiling. */
struct subject {
    const skinlab_kernel *kernel;
    skinlab_isa max_isa;
};

/* Every kernel that this CPU runs, and those that choose under each lower ceiling too. The list
 * ends in a NULL kernel. */
const struct subject *subjects(void);

struct layout {
    size_t stride;      /* of every attribute, or 0 for no gaps */
    bool interleaved;   /* else an array each */
    size_t misaligned;  /* bytes after the first guard page */
    bool ends_on_guard; /* instead */
    bool unannounced;   /* bind is told to expect the other kind of stride */
};

struct guarded {
    char *mapping, *bytes;
    size_t mapped, size;
};

enum { UV = 3, FIELDS }; /* of a vertex: its three attributes, then its uv */

struct trial {
    const struct rig *rig; /* after any morphing */
    skinlab_mesh mesh;
    struct subject subject;
    skinlab_options options;
    skinlab_bound *bound;
    struct guarded palette, arrays[FIELDS];
    skinlab_output output; /* as the kernel is given it, with strides of 0 where those will do */
    char *firsts[FIELDS];
    size_t sizes[FIELDS], strides[FIELDS]; /* a size is 0 if the job lacks the field */
};

/* Binds and poses. The outputs start out as filler. */
struct trial trial_start(struct subject subject, const struct rig *rig, skinlab_outputs outputs,
                         skinlab_normal_rule rule, struct layout layout);
/* The same for any job. A kernel that cannot pack or bound is followed by the separate passes. */
struct trial trial_start_job(struct subject subject, const struct dressing *dressing,
                             skinlab_options job, struct layout layout);

/* Checks the box, if the job has one. */
void trial_skin(const struct trial *trial, size_t begin, size_t end, uint32_t flags);

/* The vertices of the range match the reference, and every other byte is still filler. Afterwards
 * they all are. */
void trial_check(const struct trial *trial, size_t begin, size_t end);
void trial_end(struct trial *trial);

/* The number before `word` in what bind chose. */
long chosen(const skinlab_bound *bound, const char *word);

#endif
