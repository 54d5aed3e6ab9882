/* The PCM_* interface of the ETH hash-join code, on any CPU. One thread at a time may call these;
 * they count other threads too. Link with `pkg-config --libs papiinstr`.
 *
 * The include guard is that of the original header, so `-include perf_counters.h` replaces a
 * project's own copy. */
#ifndef PERF_COUNTERS_H
#define PERF_COUNTERS_H

/* What is counted where CPU-wide counting is permitted: CPU 0, else socket 0, else all CPUs.
 * Elsewhere it is every thread of this process. */
#ifndef PER_CORE
#define PER_CORE 0
#endif
#ifndef PER_SOCKET
#define PER_SOCKET 1
#endif
#ifndef PER_SYSTEM
#define PER_SYSTEM 0
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The file of events, and the file that output is appended to. Null means the default events, and
 * standard output. */
extern char *PCM_CONFIG;
extern char *PCM_OUT;

/* Opens the counters. Each argument that is not null is copied into the variable above. */
void PCM_initPerformanceMonitor(const char *pcmcfg, const char *pcmout);
void PCM_start(void);
void PCM_stop(void);
/* Prints the counts between the last PCM_start and PCM_stop. */
void PCM_printResults(void);
/* Adds those counts to the sums that PCM_printAccumulators prints. */
void PCM_accumulate(void);
void PCM_printAccumulators(void);
/* Prints one line. */
void PCM_log(char *msg);
void PCM_cleanup(void);

/* Brings the caller's PER_CORE and PER_SOCKET to the library. */
void papiinstr_pcm_init(const char *pcmcfg, const char *pcmout, int per_core, int per_socket);
#define PCM_initPerformanceMonitor(pcmcfg, pcmout)                                                 \
  papiinstr_pcm_init(pcmcfg, pcmout, PER_CORE, PER_SOCKET)

#pragma GCC visibility pop
#ifdef __cplusplus
}

inline void PCM_log(const char *msg) {
  PCM_log(const_cast<char *>(msg));
}
#endif

#endif
