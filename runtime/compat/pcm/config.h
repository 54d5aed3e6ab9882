/* PCM's file of events. A line holds `label event umask`, in hexadecimal, or PAPI event names. */
#ifndef PAPIINSTR_RUNTIME_COMPAT_PCM_CONFIG_H
#define PAPIINSTR_RUNTIME_COMPAT_PCM_CONFIG_H

#include <stdbool.h>

/* `label` is null for an event that goes by its name. */
typedef void pi_pcm_entry(const char *label, const char *event, void *context);

/* Reports bad lines and skips them. False if the file has no entry at all. */
bool pi_pcm_read_config(const char *path, pi_pcm_entry *entry, void *context);

#endif
