/* What to record, as plugin arguments and a filter's `@` lines both say it. */
#ifndef PAPIINSTR_COMMON_FILTER_SETTINGS_H
#define PAPIINSTR_COMMON_FILTER_SETTINGS_H

#include "common/filter/error.h"
#include "common/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

enum pi_setting_result {
  PI_SETTING_APPLIED,
  PI_SETTING_UNKNOWN,
  PI_SETTING_INVALID,
};

/* Applies one setting to *profile. `value` is null if none was given. */
enum pi_setting_result pi_profile_apply(pi_settings *profile, const char *key, const char *value,
                                        struct pi_filter_error *error);

/* Refuses settings that were given together and contradict each other. `inherited` are those that
 * they were applied to. */
bool pi_settings_agree(pi_settings profile, pi_settings inherited, struct pi_filter_error *error);

#ifdef __cplusplus
}
#endif
#endif
