/* Runs one job for each argument, and prints the products and then the jobs that had none. */
#include "cli/result/parallel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void run(gpointer job, GString *output, void *context) {
  (void)context;
  if (strcmp(job, "crash") == 0)
    abort();
  for (volatile gboolean endless = strcmp(job, "spin") == 0; endless;)
    ;
  if (strcmp(job, "fail") != 0)
    g_string_append_printf(output, "<%s>", (char *)job);
}

int main(int argc, char **argv) {
  g_autoptr(GPtrArray) jobs = g_ptr_array_new();
  g_autoptr(GString) output = g_string_new(NULL);
  for (int i = 1; i < argc; i++)
    g_ptr_array_add(jobs, argv[i]);
  parallel_run(&(struct work){.activity = "testing", .seconds = 1, .run = run}, jobs, output);
  printf("%s", output->str);
  for (unsigned i = 0; i < jobs->len; i++)
    printf(" %s", (char *)jobs->pdata[i]);
  return 0;
}
