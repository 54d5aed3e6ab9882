/* Files in a directory that another user may be able to write to. Every name is one component under
 * a descriptor, and no link is followed. Nothing here says anything, and errors are in errno. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_FILES_H
#define PAPIINSTR_RUNTIME_OUTPUT_FILES_H

#include <stdbool.h>
#include <sys/types.h>

enum {
  PI_FILE_NAME_SIZE = 256,
};

#define PI_SAME_USER ((uid_t)-1)

/* On while a snapshot is written beside the running program, which may close every descriptor and
 * reuse the low ones. Ours are then high and rising, so that a number that was closed names no
 * other file of ours. It only fails, and costs that snapshot. */
void pi_write_beside_program(bool is_on);
bool pi_was_closed_by_program(int error_number);

/* A descriptor that stays open. The program may close it and reuse its number, so it is known by
 * its file as well. All zeros is none. */
struct pi_kept {
  bool is_open;
  int fd;
  dev_t device;
  ino_t inode;
};

/* Takes over `fd`, and moves it out of the program's way. */
void pi_keep(struct pi_kept *kept, int fd);
bool pi_is_kept_file(const struct pi_kept *kept, int fd);
/* -1 unless it is still ours. One system call. */
int pi_kept_fd(const struct pi_kept *kept);
/* False if closing it failed. */
bool pi_kept_close(struct pi_kept *kept);

/* From now on, what is made belongs to this user. */
void pi_files_give_to(uid_t user);
/* Gives that user a file that was made before, and returns `fd`, which may be -1. */
int pi_given(int fd);

/* The user names this one, so links are followed. */
int pi_open_directory(const char *path);
int pi_open_subdirectory(int directory, const char *name);
/* Makes it and opens it. It fails if the name is taken. */
int pi_make_subdirectory(int directory, const char *name);
int pi_open_or_make_subdirectory(int directory, const char *name);

/* A file is written under this name until it is whole. */
const char *pi_hidden_name(char *buffer, const char *name);
/* These open a new file in place of anything that has the name, or its hidden one. */
int pi_create(int directory, const char *name);
int pi_create_hidden(int directory, const char *name);
/* Gives a file a new name in another directory, or copies it where there are no hard links. */
bool pi_link_or_copy(int directory, const char *name, int new_directory, const char *new_name);
/* Opens for writing the very file that `kept` had. */
int pi_reopen(int directory, const char *name, const struct pi_kept *kept);

#endif
