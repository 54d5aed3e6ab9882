/* Runs a seccomp filter as the kernel would. */
#ifndef PAPIINSTR_RUNTIME_BASE_BPF_H
#define PAPIINSTR_RUNTIME_BASE_BPF_H

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>

/* The filter's verdict. A filter that the kernel would refuse to install gives 0, which kills. */
uint32_t pi_bpf_run(const struct sock_filter *code, size_t length, const struct seccomp_data *data);

#endif
