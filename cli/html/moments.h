/* What the views over time share: when and where a call ran, and which functions get a lane. */
#ifndef PAPIINSTR_CLI_HTML_MOMENTS_H
#define PAPIINSTR_CLI_HTML_MOMENTS_H

#include "cli/html/block.h"
#include "cli/result/result.h"

/* Since 1970; 0 if the result does not say. The page's moments count from here. */
int64_t run_start_ns(const struct result *result);
/* As text, because JavaScript's numbers lack the digits. */
void put_start(json_object *object, int64_t start_ns);
/* Such as "thread 2 (worker) of rank 3". A process with no rank is named by its `pid`, in a sum.
 * Free with g_free. */
char *thread_label(const struct result *result, const char *thread, const char *name,
                   const char *rank, int64_t pid);
/* Orders an array of struct function * by each one's slowest call, the slowest first. */
gint slowest_first(gconstpointer first, gconstpointer second);
/* Those with the most self time, or calls, and then those with the slowest calls. Free with
 * g_ptr_array_unref. */
GPtrArray *functions_with_lanes(const struct result *result);

#endif
