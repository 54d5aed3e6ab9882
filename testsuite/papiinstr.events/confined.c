/* Before its first region, it has the kernel kill it for sched_getcpu, which it never calls. */
#include "testsuite/lib/workload.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <papiinstr.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

int main(void) {
  struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                               BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getcpu, 0, 1),
                               BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
                               BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof code / sizeof *code, code};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    return 1;
  struct pages pages = fresh_pages(30);
  papiinstr_begin("pages");
  touch(&pages);
  papiinstr_end("pages");
  return 0;
}
