#include "harness/budget/formats.h"

#include "harness/results/fields.h"
#include "support/columns.h"
#include "support/text.h"

#define BAR "########################################"

static const char *milliseconds(double seconds)
{
    return phrase("%s ms", text_figure(seconds * 1e3));
}

const char *trial_text(const struct question *question, const struct trial *trial)
{
    const char *crowd = text_plural(trial->instances, "character");
    if (trial->frames < question->frames)
        return phrase("%s: %zu of the first %zu frames were late", crowd, trial->late,
                      trial->frames);
    return phrase("%s: %s at p%g of %zu frames", crowd, milliseconds(trial->at_percentile),
                  question->percentile, trial->frames);
}

/* In seconds; the last bin has none. */
static double bin_end(const struct question *question, size_t bin)
{
    return question->seconds * (bin < 10 ? (double)(bin + 1) / 10 : 2);
}

static void print_histogram(const struct question *question, const struct trial *trial,
                            FILE *stream)
{
    size_t first = 0, last = HISTOGRAM_BINS - 1, fullest = 0;
    while (!trial->histogram[first])
        first++;
    while (!trial->histogram[last])
        last--;
    for (size_t bin = first; bin <= last; bin++)
        fullest = MAX(fullest, trial->histogram[bin]);
    struct columns *table = columns_create(">frame time\t>frames\t ");
    for (size_t bin = first; bin <= last; bin++) {
        size_t count = trial->histogram[bin];
        columns_cell(table, "%s %s", bin + 1 < HISTOGRAM_BINS ? "up to" : "over",
                     milliseconds(bin_end(question, bin)));
        columns_cell(table, "%zu", count);
        columns_cell(table, "%.*s%s", (int)((count * strlen(BAR) + fullest - 1) / fullest), BAR,
                     bin >= 10 && count ? " late" : "");
    }
    columns_print(table, "  ", stream);
}

static void print_cause(const struct budget *budget, FILE *stream)
{
    const struct answer *answer = &budget->answer;
    const struct trial *trial = budget_trial(budget);
    double tail = trial->at_percentile - trial->median;
    if (!answer->fails.instances)
        fprintf(stream,
                "No larger crowd was tried: it would not fit in memory, or is past the limit.\n");
    else if (answer->fits.instances)
        fprintf(stream, "Too many: %s.\n", trial_text(&budget->question, &answer->fails));
    if (answer->noise_limited)
        fprintf(stream,
                "This machine's noise sets the answer: other programs, interrupts or its host "
                "delay the\n"
                "slow frames. On a quiet machine, about %zu would fit.\n",
                answer->quiet_instances);
    else if (tail > trial->median && trial->noise < tail / 2)
        fprintf(stream,
                "The slow frames are the kernel's own: other work beside them was steady.\n");
}

void budget_print(const struct budget *budget, FILE *stream)
{
    const struct question *question = &budget->question;
    const struct trial *trial = budget_trial(budget);
    size_t instances = budget->answer.fits.instances;
    fprintf(stream, "%s in %g ms at p%g.\n",
            instances > 1 ? phrase("%zu characters fit", instances)
            : instances   ? "1 character fits"
                          : "Not one character fits",
            question->seconds * 1e3, question->percentile);
    fprintf(stream, "%s on %s (%zu vertices), with %s of other memory traffic between frames.\n\n",
            single_title(&budget->keys), text_visible(budget->keys.group), trial->vertices,
            text_bytes((double)question->traffic));
    print_histogram(question, trial, stream);
    const char *tail = phrase("p%g %s, ", question->percentile, milliseconds(trial->at_percentile));
    fprintf(stream, "\n%zu frames of %s: least %s, median %s, %s%smost %s.\n", trial->frames,
            text_plural(trial->instances, "character"), milliseconds(trial->least),
            milliseconds(trial->median),
            question->percentile > 90 ? phrase("p90 %s, ", milliseconds(trial->p90)) : "",
            question->percentile > 50 ? tail : "", milliseconds(trial->most));
    print_cause(budget, stream);
}

static cJSON *distribution_json(const struct question *question, const struct trial *trial)
{
    cJSON *json = cJSON_CreateObject();
    figure_write(json, "least_ms", trial->least * 1e3);
    figure_write(json, "median_ms", trial->median * 1e3);
    figure_write(json, "p90_ms", trial->p90 * 1e3);
    figure_write(json, "most_ms", trial->most * 1e3);
    cJSON *bins = cJSON_AddArrayToObject(json, "histogram");
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToArray(bins, item);
        if (bin + 1 < HISTOGRAM_BINS)
            figure_write(item, "up_to_ms", bin_end(question, bin) * 1e3);
        cJSON_AddNumberToObject(item, "count", (double)trial->histogram[bin]);
    }
    return json;
}

cJSON *budget_json(const struct budget *budget)
{
    const struct question *question = &budget->question;
    const struct answer *answer = &budget->answer;
    const struct trial *trial = budget_trial(budget);
    cJSON *json = cJSON_CreateObject();
    case_keys_to_json(&budget->keys, json); /* with `instances` */
    figure_write(json, "frame_ms", trial->at_percentile * 1e3);
    figure_write(json, "budget_ms", question->seconds * 1e3);
    cJSON_AddNumberToObject(json, "percentile", question->percentile);
    cJSON_AddNumberToObject(json, "frames", (double)trial->frames);
    cJSON_AddNumberToObject(json, "late_frames", (double)trial->late);
    cJSON_AddNumberToObject(json, "traffic_bytes", (double)question->traffic);
    if (answer->fails.instances)
        cJSON_AddNumberToObject(json, "too_many", (double)answer->fails.instances);
    cJSON_AddBoolToObject(json, "noise_limited", answer->noise_limited);
    if (answer->noise_limited)
        cJSON_AddNumberToObject(json, "quiet_instances", (double)answer->quiet_instances);
    cJSON_AddItemToObject(json, "distribution", distribution_json(question, trial));
    return json;
}
