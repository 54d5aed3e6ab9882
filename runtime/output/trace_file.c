#include "runtime/output/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void own_name(char *name, const struct pi_trace_file *file) {
  snprintf(name, PI_FILE_NAME_SIZE, "%s%llu.csv", pi_schemas[PI_FILE_TRACE].name,
           (unsigned long long)file->trace->thread);
}

static bool own_publish(struct pi_trace_file *file, int directory, const char *hidden,
                        const char *name) {
  (void)file;
  return renameat(directory, hidden, directory, name) == 0;
}

const struct pi_trace_format pi_own_trace_format = {.has_header = true,
                                                    .open_directory = pi_open_run_directory,
                                                    .name = own_name,
                                                    .write_row = pi_write_row,
                                                    .publish = own_publish};

static void write_rows(const struct pi_trace_file *file, struct pi_csv *csv,
                       const struct pi_batch *batch, size_t end) {
  struct pi_clock clock = pi_clock_now(PI_QUICK_BASELINE_NS);
  struct pi_output output;
  pi_output_start(&output, &clock);
  output.writer.csv = csv;
  pi_writer_select(&output.writer, PI_FILE_TRACE);
  if (file->format->has_header && !file->written.bytes)
    pi_write_header(&output.writer);
  for (size_t i = file->done; i < end; i++) {
    const struct pi_traced_call *call = (const void *)(batch->calls + i * pi_traced_call_size());
    file->format->write_row(
        &output.writer,
        &(struct pi_trace_cells){.timestamp_ns = pi_time_of_day_ns(&clock, call->began),
                                 .function = call->site->function->description->name,
                                 .depth = (int64_t)call->depth,
                                 .cost = pi_cost_of_call(&output, call->elapsed, batch->counting),
                                 .return_ns = pi_time_of_day_ns(&clock, call->ended)});
  }
  pi_csv_flush(csv);
}

static uint64_t room(const struct pi_trace_file *file) {
  return file->format->most_rows ? file->format->most_rows - file->written.rows : UINT64_MAX;
}

/* Whatever lies past the rows that count. */
static bool cut_off(struct pi_trace_file *file) {
  off_t size = (off_t)file->written.bytes;
  file->has_preview = false;
  return ftruncate(file->kept.fd, size) == 0 && lseek(file->kept.fd, size, SEEK_SET) >= 0;
}

bool pi_trace_file_write(struct pi_trace_file *file, const struct pi_batch *batch, char *buffer) {
  if (file->has_failed || file->done == batch->count)
    return true;
  struct pi_csv csv = {pi_kept_fd(&file->kept), .next = buffer, .buffer = buffer};
  if (csv.fd < 0 || file->error_number || !room(file))
    return false;
  if (file->has_preview && !cut_off(file)) {
    file->error_number = errno;
    return false;
  }
  size_t count = batch->count - file->done < room(file) ? batch->count - file->done : room(file);
  write_rows(file, &csv, batch, file->done + count);
  if ((file->error_number = csv.error_number))
    return false;
  file->done += count;
  file->written.rows += count;
  file->written.bytes += csv.bytes;
  return file->done == batch->count;
}

static bool open_file(struct pi_trace_file *file, int directory, const char *name,
                      const char *present_name) {
  int fd = file->exists ? pi_reopen(directory, present_name, &file->kept)
                        : pi_create_hidden(directory, name);
  if (fd < 0)
    return false;
  pi_keep(&file->kept, fd);
  bool is_new = !file->exists;
  file->exists = true;
  return is_new || cut_off(file);
}

static bool give_name(struct pi_trace_file *file, int directory, const char *name,
                      const char *hidden) {
  if (!pi_kept_close(&file->kept))
    return false;
  if (!file->written.bytes)
    unlinkat(directory, hidden, 0);
  else if (!file->is_published && !file->format->publish(file, directory, hidden, name))
    return false;
  file->is_published = true;
  if (file->format->most_rows) {
    file->exists = file->is_published = false;
    file->written = (struct pi_trace_extent){0};
  }
  return true;
}

static void attend(struct pi_trace_file *file, bool publishes, bool opens) {
  char name[PI_FILE_NAME_SIZE], hidden[PI_FILE_NAME_SIZE];
  file->format->name(name, file);
  pi_hidden_name(hidden, name);
  bool is_whole = file->is_published && !file->error_number;
  struct pi_directory directory = file->format->open_directory();
  if (directory.fd >= 0 && !file->error_number &&
      ((publishes && !give_name(file, directory.fd, name, hidden)) ||
       (opens && !open_file(file, directory.fd, name, file->is_published ? name : hidden))))
    file->error_number = errno;
  file->has_failed = directory.fd < 0 || file->error_number;
  if (file->has_failed)
    pi_kept_close(&file->kept);
  if (file->error_number && directory.fd >= 0) {
    if (!is_whole)
      unlinkat(directory.fd, file->is_published ? name : hidden, 0);
    pi_report_file(directory, name, file->error_number);
  }
  pi_close_directory(directory);
}

void pi_trace_file_prepare(struct pi_trace_file *file) {
  if (file->error_number == EBADF && !file->has_failed) { /* the program closed it in mid-write */
    file->error_number = 0;
    file->kept.is_open = false;
  }
  if (!file->has_failed && (file->error_number || !room(file) || pi_kept_fd(&file->kept) < 0))
    attend(file, !room(file), true);
}

void pi_trace_file_publish(struct pi_trace_file *file, const struct pi_batch *open_calls,
                           char *buffer) {
  struct pi_trace_extent settled = file->written;
  bool is_final = file->format->most_rows;
  /* Opening it again cuts off the open calls of an earlier time. */
  if (file->is_published)
    pi_trace_file_prepare(file);
  while (!(is_final && file->has_open_calls) && !pi_trace_file_write(file, open_calls, buffer))
    pi_trace_file_prepare(file);
  file->done = 0;
  file->has_open_calls = true;
  if (file->exists && !file->has_failed)
    attend(file, true, false);
  if (!is_final)
    file->written = settled;
}

void pi_trace_file_preview(struct pi_trace_file *file, const struct pi_batch *calls, char *buffer) {
  if (file->format->most_rows)
    return;
  struct pi_trace_extent settled = file->written;
  while (!pi_trace_file_write(file, calls, buffer))
    pi_trace_file_prepare(file);
  file->done = 0;
  if (file->written.bytes && !file->is_published && !file->has_failed)
    attend(file, true, true);
  file->has_preview |= file->written.bytes > settled.bytes;
  file->written = settled;
}
