/* How `papiinstr ctl` steers a process. It makes a file in the process's directory, with one line:
 * a verb from below, and after `snapshot` the label. The process looks for that name ten times a
 * second. It takes the name away, and appends PI_REQUEST_TAKEN and later one more line. */
#ifndef PAPIINSTR_COMMON_REQUEST_H
#define PAPIINSTR_COMMON_REQUEST_H

#define PI_REQUEST_FILE ".request"

#define PI_REQUEST_PREFIX "papiinstr "
#define PI_REQUEST_PAUSE PI_REQUEST_PREFIX "pause"
#define PI_REQUEST_RESUME PI_REQUEST_PREFIX "resume"
#define PI_REQUEST_SNAPSHOT PI_REQUEST_PREFIX "snapshot "

#define PI_REQUEST_TAKEN "taken\n"
#define PI_REQUEST_DONE "done\n"
#define PI_REQUEST_FAILED "failed\n"

enum {
  PI_LONGEST_LABEL = 1023,
  PI_REQUEST_SIZE = PI_LONGEST_LABEL + 64, /* with the answer */
  PI_REQUEST_PERIOD_NS = 100000000,
};

#endif
