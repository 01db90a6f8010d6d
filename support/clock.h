#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

/* From an arbitrary start; never goes back. */
double seconds_now(void);

/* The time for which the calling thread has had a CPU. Reading it costs a system call. */
double thread_seconds_now(void);

#endif
