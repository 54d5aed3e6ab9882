/* Where results go: the folder that the user named, and this process's directory in it. Both are
 * opened for each use, until the program is about to put them out of reach. All needs the lock. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_FOLDER_H
#define PAPIINSTR_RUNTIME_OUTPUT_FOLDER_H

#include "runtime/output/files.h"

#include <sys/stat.h>

struct pi_folder {
  const char *path; /* absolute */
  bool is_our_own;  /* this process, or one that it was forked from, made it */
  struct pi_kept kept;
  struct pi_folder *next;
};

/* An open directory, with its path for messages. */
struct pi_directory {
  int fd; /* -1, after a message, if it cannot be opened */
  const char *path;
  bool is_kept;
};

/* Adds a further folder; before pi_folders_start. */
void pi_folder_add(struct pi_folder *folder);
/* Makes the folders, and says so if results cannot go there. */
void pi_folders_start(void);

/* Either is made if it is not there. */
struct pi_directory pi_open_folder(struct pi_folder *folder);
struct pi_directory pi_open_run_directory(void);
/* Makes the run directory under a hidden name, so that its files need none. The descriptor is -1,
 * without a message, if the process has a directory already or this cannot be done. */
struct pi_directory pi_open_draft(void);
/* Gives a draft its name, if there is one. False after a message. */
bool pi_reveal_draft(void);
/* As lstat. It opens nothing, so it takes no descriptor from the program, and needs no lock. */
bool pi_look_in_run_directory(const char *name, struct stat *status);
void pi_close_directory(struct pi_directory directory);
void pi_report_file(struct pi_directory directory, const char *name, int error_number);

/* Before the program changes its root or its user: keeps all of them open from now on, and gives
 * what this process made to `next_user`, who may be PI_SAME_USER. */
void pi_folder_hold(uid_t next_user);
/* In a forked child. */
void pi_forget_run_directory(void);

#endif
