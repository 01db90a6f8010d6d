/* Holds what a kernel writes against the reference: before it is timed, meanwhile, and after.
 * Each check fails with what is wrong. */
#ifndef HARNESS_MEASURE_CHECK_H
#define HARNESS_MEASURE_CHECK_H

#include "datasets/generate/prng.h"
#include "harness/measure/frames.h"

/* Two whole frames, and the rules of the interface that whole frames do not try. Sets the worst
 * error of each attribute, over the standard tolerance. */
bool check_before_timing(struct frames *frames, double errors[ATTRIBUTE_COUNT],
                         struct error *reason);

/* Runs a frame over whatever the outputs hold, and checks all of it, or much of a large one. */
bool check_frame(struct frames *frames, uint64_t frame, struct error *reason);

/* One vertex of one frame. Choose it beforehand, fill it with outputs_read as soon as the frame is
 * done, and check it at leisure. */
struct probe {
    size_t part;
    struct written_vertex written;
};

/* Starts zeroed but for `prng`. */
struct prober {
    struct prng prng;
    struct reference **references; /* per part */
};

struct probe probe_choose(struct prober *prober, const struct job_data *data);

/* A uv is the same in every frame, so only its absence shows that a kernel left it out. */
void probe_erase_uv(const struct probe *probe, const struct job_data *data);

bool probe_check(struct prober *prober, const struct frames *frames, const struct probe *probe,
                 uint64_t frame, struct error *reason);

/* More probes of the frame that the outputs hold, as many as a frame that long makes up for. */
bool probe_outputs(struct prober *prober, const struct frames *frames, uint64_t frame,
                   double seconds, struct error *reason);

void prober_free(struct prober *prober, const struct job_data *data);

#endif
