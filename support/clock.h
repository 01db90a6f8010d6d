#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

/* From an arbitrary start; never goes back. */
double seconds_now(void);

#endif
