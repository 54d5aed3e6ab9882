/* A seccomp filter from before the runtime was loaded, such as systemd's SystemCallFilter, cannot
 * be read. So a child of ours tries the system calls that such filters tend to kill for, and the
 * runtime obeys a filter that forbids those which proved fatal. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_INHERITED_FILTER_H
#define PAPIINSTR_RUNTIME_PROCESS_INHERITED_FILTER_H

void pi_learn_inherited_filter(void);

#endif
