/* Named regions, pauses and snapshots. Link with `pkg-config --libs papiinstr`; the plugin is
 * optional.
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

/* For the whole process. A call counts if it began while measuring. Pauses do not nest. */
void papiinstr_pause(void);
void papiinstr_resume(void);

/* Keeps the whole process's figures so far under this label, for --from and --to. It returns once
 * they are written, and that time is in no function's figures. */
void papiinstr_snapshot(const char *label);

/* The region "Caliper 1", which `papiinstr run` shows in its report. */
void start_caliper(void);
void end_caliper(void);

#ifdef __cplusplus
}
#endif
#endif
