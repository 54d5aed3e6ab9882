/* Result files and their directories. A file is written under a hidden name and renamed once it is
 * whole. No descriptor stays open, so the program cannot close or reuse one of ours. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_FILES_H
#define PAPIINSTR_RUNTIME_OUTPUT_FILES_H

#include "common/arena.h"
#include "common/results/csv.h"

enum {
  PI_FILE_NAME_SIZE = 200
};

/* Makes PAPIINSTR_DIR, and says so if results cannot go there. */
void pi_check_directories(void);
/* This process's directory, made on first use. Null, with a message, if it cannot be. */
const char *pi_run_directory(void);
/* In a forked child. */
void pi_forget_run_directory(void);

enum pi_opening {
  PI_CREATE_HIDDEN,
  PI_APPEND_HIDDEN,
  PI_APPEND,
};

enum pi_closing {
  PI_KEEP_NAME,
  PI_REPLACE, /* the hidden file takes the real name */
};

struct pi_file {
  struct pi_csv csv;
  const char *directory, *name;
  enum pi_opening opening;
  struct pi_arena arena;
};

/* pi_file_close must follow either way. It gives false, with a message, if anything failed; the
 * file is then gone. */
bool pi_file_open(struct pi_file *file, const char *directory, const char *name,
                  enum pi_opening opening);
bool pi_file_close(struct pi_file *file, enum pi_closing closing);

enum pi_move {
  PI_MOVED,
  PI_NAME_TAKEN,
  PI_NOT_MOVED, /* with a message */
};

/* Gives the hidden file of `name` the name `new_name`, unless a file has that already. */
enum pi_move pi_file_publish_as(const char *directory, const char *name, const char *new_name);
/* A name that no other thread, process or host uses. */
void pi_unique_file_name(char *name, const char *prefix, uint64_t thread);

#endif
