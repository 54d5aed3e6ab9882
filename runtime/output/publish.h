/* Puts the files of one snapshot into the run directory, so that they change all at once.
 *
 * The first results, if they are also the last, go straight into a directory that is still hidden,
 * or else are renamed into place with run.csv after the rest.
 * Otherwise each name is a link through `.latest` to the files in `.snapshot-N`, and one rename
 * moves that link. The last results then take the place of their own links. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_PUBLISH_H
#define PAPIINSTR_RUNTIME_OUTPUT_PUBLISH_H

#include "common/results/writer.h"
#include "runtime/output/folder.h"

struct pi_edition {
  bool is_last;
  const char *label; /* null unless the snapshot is also kept; see history.h */
  uint64_t elapsed_ns;
  bool is_draft; /* the directory is; see folder.h */
};

/* `write_rows` is called for each file that the writer has, with its pi_file_id as the context.
 * False, after a message, if one could not be written. For the writer. */
bool pi_publish(struct pi_directory directory, const struct pi_edition *edition,
                struct pi_writer *writer,
                void (*write_rows)(struct pi_writer *writer, void *context));
/* After `write_rows` has jumped out. */
void pi_publish_abandon(void);

#endif
