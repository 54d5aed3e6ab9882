/* The process's side of `papiinstr ctl`; see common/request.h. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_REQUESTS_H
#define PAPIINSTR_RUNTIME_PROCESS_REQUESTS_H

/* Carries out the request that is waiting. While there is none, it opens nothing. */
void pi_serve_request(void);

#endif
