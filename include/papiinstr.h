/* Named regions. Link with `pkg-config --libs papiinstr`; the plugin is optional.
 *
 * Regions nest with each other and with instrumented functions, and appear in the same result
 * files. Each thread has its own. */
#ifndef PAPIINSTR_H
#define PAPIINSTR_H

#ifdef __cplusplus
extern "C" {
#endif

/* The name is copied, so it need not outlive the call. */
void papiinstr_begin(const char *name);
void papiinstr_end(const char *name);

/* The region "Caliper 1", which `papiinstr run` shows in its report. */
void start_caliper(void);
void end_caliper(void);

#ifdef __cplusplus
}
#endif
#endif
