/* run.csv. */
#ifndef PAPIINSTR_CLI_RESULT_FACTS_H
#define PAPIINSTR_CLI_RESULT_FACTS_H

#include "cli/result/sheet.h"
#include "cli/result/store.h"

/* A result that has only the facts, notes and number of processes of `directory`. */
struct result *facts_read(const char *directory);
/* One fact of `directory`, or "". The caller frees it. */
char *facts_read_one(const char *directory, const char *key);
/* False if its run.csv lacks the text. It parses nothing, so damage to an old run stops nothing. */
bool facts_may_mention(const char *directory, const char *text);
/* `file` is as in struct sheet_handler. */
struct result *facts_read_file(const char *path, FILE *file);
/* What the facts of one directory say of its file `name`. Sums do not keep these facts. */
struct sheet_extent facts_extent(const struct result *facts, const char *name);
/* PI_FACT_COUNT for a key that the schema lacks. */
enum pi_fact_id facts_identify(const char *key);
/* Adds the facts of further processes. */
void facts_add(struct result *total, const struct result *part);
/* Makes the facts of a snapshot those of the time since an earlier one. */
void facts_subtract(struct result *later, const struct result *earlier);
/* MISSING if there is none. */
int64_t facts_number(const struct result *facts, enum pi_fact_id fact);
/* Adds what a repeat of the same run says of its own events. */
void facts_join(struct result *result, const struct result *repeat);

#endif
