/* A confidence sequence from a sign test, by Robbins's method of mixtures. A gambler bets that each
 * value will fall above some bound. If the median is not above it, the game is at best fair, and by
 * Ville's inequality the stake grows 1/p-fold with a chance of at most p, however long they play.
 * So the interval leaves out every bound against which it has grown that much. */
#include "harness/compare/statistics.h"

#include <glib.h>
#include <math.h>

#include "support/quantile.h"

/* The stake is split between bets on how often a value falls above. The bold ones settle a clear
 * case in few values, and the timid ones a close case in the end. The shares sum to 1. */
static const struct {
    double chance, share;
} bets[] = {{0.999, 0.3}, {0.92, 0.25}, {0.82, 0.2}, {0.72, 0.15}, {0.62, 0.07}, {0.55, 0.03}};

struct interval interval_percent(struct interval log_ratio)
{
    return (struct interval){100 * expm1(log_ratio.centre), 100 * expm1(log_ratio.low),
                             100 * expm1(log_ratio.high)};
}

static bool rules_out(size_t wins, size_t losses, double error_rate)
{
    double growth = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(bets); i++)
        growth += bets[i].share * exp((double)wins * log(2 * bets[i].chance) +
                                      (double)losses * log(2 * (1 - bets[i].chance)));
    return growth >= 2 / error_rate; /* half the rate for each end */
}

struct interval median_interval(double *values, size_t count, double error_rate)
{
    struct interval interval = {quantile(values, count, 0.5), -INFINITY, INFINITY};
    for (size_t outside = 0; rules_out(count - outside, outside, error_rate); outside++) {
        interval.low = values[outside];
        interval.high = values[count - 1 - outside];
    }
    return interval;
}

/* The same game, for a mean: the stake is a mixture of normal likelihood ratios that does not
 * depend on the scale. A mean that is several deviations away is told from about five values. */
#define MIXTURE_PRECISION 0.1

struct interval mean_interval(struct values values, double error_rate)
{
    double count = (double)values.count, mean = 0, squares = 0;
    for (size_t i = 0; i < values.count; i++)
        mean += values.at[i] / count;
    for (size_t i = 0; i < values.count; i++)
        squares += (values.at[i] - mean) * (values.at[i] - mean);
    double weight = count + MIXTURE_PRECISION;
    double needed =
        weight * (1 - pow(error_rate * error_rate * MIXTURE_PRECISION / weight, 1 / count));
    double reach = needed < count ? sqrt(needed * squares / (count * (count - needed))) : INFINITY;
    return (struct interval){mean, mean - reach, mean + reach};
}

#define RARE_SHARE 0.1 /* of the error rate */

/* A quantile this far above the middle, over the root of the count, is one and a half standard
 * errors above the median. Of two values it is the greater. */
#define DOUBT 0.75

struct interval change_interval(struct values steady, struct values rare, double error_rate)
{
    struct interval usual = median_interval(steady.at, steady.count, (1 - RARE_SHARE) * error_rate);
    if (rare.count == 0)
        return usual;
    struct interval extra = mean_interval(rare, RARE_SHARE * error_rate);
    if (usual.centre + extra.low > usual.high || usual.centre + extra.high < usual.low)
        return (struct interval){usual.centre + extra.centre, usual.low + extra.low,
                                 usual.high + extra.high};
    double feared = quantile(rare.at, rare.count, fmin(1, 0.5 + DOUBT / sqrt((double)rare.count)));
    return (struct interval){usual.centre,
                             fmin(usual.low, usual.centre + quantile(rare.at, rare.count, 0.5)),
                             fmax(usual.high, usual.centre + feared)};
}

size_t change_interval_least_count(double error_rate)
{
    size_t count = 1;
    while (!rules_out(count, 0, (1 - RARE_SHARE) * error_rate))
        count++;
    return count;
}

/* An interrupt takes longer than this. Work that a kernel does only in some calls counts here if
 * it adds less, and otherwise as a rare cost. As a share of a sample it is kept within bounds. */
#define INTERRUPT_SECONDS 5e-6
#define LEAST_SHARE 0.03
#define MOST_SHARE 0.1
/* Half the pairs may be disturbed, so the scale is from the third that lie closest to the median.
 */
#define CALM_SHARE 0.33
#define DISTURBANCE_DEVIATIONS 9 /* about four standard ones */

double undisturbed_mean(double *log_ratios, size_t count, double sample_seconds)
{
    double median = quantile(log_ratios, count, 0.5);
    g_autofree double *deviations = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        deviations[i] = fabs(log_ratios[i] - median);
    double limit = fmax(CLAMP(INTERRUPT_SECONDS / sample_seconds, LEAST_SHARE, MOST_SHARE),
                        DISTURBANCE_DEVIATIONS * quantile(deviations, count, CALM_SHARE));
    double sum = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(log_ratios[i] - median) <= limit) {
            sum += log_ratios[i];
            kept++;
        }
    }
    return sum / kept;
}
