#include "runtime/base/fork_page.h"

#include <sys/mman.h>

struct pi_fork_page pi_fork_page;

void pi_fork_page_mark(void) {
  madvise(&pi_fork_page, sizeof pi_fork_page, MADV_WIPEONFORK);
  pi_fork_page.mark = PI_OWN_PROCESS;
}

void pi_fork_page_wipe(void) {
  pi_fork_page.mark = 0;
  pi_fork_page.lock = 0;
}
