#include "runtime/trace/trace.h"

#include "runtime/guard.h"
#include "runtime/measuring.h"
#include "runtime/options.h"
#include "runtime/output/columns.h"
#include "runtime/output/files.h"
#include "runtime/own_stack.h"
#include "runtime/process/process.h"
#include "runtime/trace/odp.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum {
  /* Enough to make the cost of opening the file small, and still in the second-level cache. */
  BUFFER_SIZE = 256 << 10,
  CALIBRATION_BUFFER_SIZE = 16 << 10,
};

struct pi_trace *pi_trace_new(bool kept, uint64_t thread) {
  struct pi_arena arena = {0};
  size_t size = kept ? BUFFER_SIZE : CALIBRATION_BUFFER_SIZE;
  struct pi_trace *trace = pi_alloc_touched(&arena, sizeof *trace + size);
  if (!trace)
    return NULL;
  char *start = (char *)(trace + 1);
  *trace = (struct pi_trace){
      .next = start,
      .end = start + size - pi_traced_call_size(pi_measuring.width),
      .start = start,
      .seeks_odp_thread = kept && pi_options.odp_directory,
      .kept = kept,
      .thread = thread,
      .odp_thread = thread,
      .arena = arena,
  };
  return trace;
}

void pi_trace_free(struct pi_trace *trace) {
  struct pi_arena arena = trace->arena;
  pi_arena_release(&arena);
}

const struct pi_traced_call *pi_batch_call(const struct pi_batch *batch, size_t index) {
  return (const void *)(batch->start + index * pi_traced_call_size(pi_measuring.width));
}

/* The rate is the one fixed at the start, not the batch's better one: timestamps of different
 * batches and threads must keep their order. */
uint64_t pi_trace_wall_ns(const struct pi_batch *batch, uint64_t time) {
  return batch->clock.start_wall_ns +
         pi_scale_to_ns(pi_bucket_scale, time - batch->clock.start_time);
}

static void write_rows(struct pi_csv *csv, struct pi_trace *trace, const struct pi_batch *batch) {
  if (!trace->own.rows && batch->count) {
    pi_csv_names(csv, "timestamp_ns,function,depth");
    pi_measure_names(csv, "");
    pi_csv_names(csv, "return_ns");
    pi_csv_end_row(csv);
  }
  for (size_t i = 0; i < batch->count; i++) {
    const struct pi_traced_call *call = pi_batch_call(batch, i);
    pi_csv_number(csv, pi_trace_wall_ns(batch, call->began));
    pi_csv_text(csv, call->function->description->name);
    pi_csv_number(csv, call->depth);
    pi_time_cells(csv, &batch->clock, pi_duration(call->elapsed[0]));
    pi_event_cells(csv, (const int64_t *)call->elapsed + 1, batch->counting);
    pi_csv_number(csv, pi_trace_wall_ns(batch, call->ended));
    pi_csv_end_row(csv);
  }
  trace->own.rows += batch->count;
}

static void append_rows(struct pi_csv *csv, struct pi_trace *trace, const struct pi_batch *batch) {
  struct pi_trace_file *file = &trace->own;
  if (!trace->adding_open_calls && file->rows != file->settled_rows) {
    if (ftruncate(csv->descriptor, file->settled_size) != 0)
      csv->error_number = errno;
    file->rows = file->settled_rows;
  }
  write_rows(csv, trace, batch);
  if (trace->adding_open_calls)
    return;
  pi_csv_flush(csv);
  file->settled_rows = file->rows;
  file->settled_size = lseek(csv->descriptor, 0, SEEK_END);
}

static void write_own(struct pi_trace *trace, const struct pi_batch *batch, const char *directory,
                      bool publish) {
  struct pi_trace_file *file = &trace->own;
  if (file->failed || !(file->rows + batch->count))
    return;
  char name[PI_FILE_NAME_SIZE];
  snprintf(name, sizeof name, "trace-%llu.csv", (unsigned long long)trace->thread);
  struct pi_file out;
  enum pi_opening opening = file->published ? PI_APPEND
                            : file->rows    ? PI_APPEND_HIDDEN
                                            : PI_CREATE_HIDDEN;
  if (pi_file_open(&out, directory, name, opening))
    append_rows(&out.csv, trace, batch);
  file->failed = !pi_file_close(&out, publish ? PI_REPLACE : PI_KEEP_NAME);
  file->published |= publish;
}

struct flush {
  struct pi_thread *thread;
  bool publish;
};

static void write_buffer(void *argument) {
  const struct flush *flush = argument;
  struct pi_trace *trace = flush->thread->trace;
  /* This may wait for the writer, which flushes this trace; so it comes before all else. */
  const char *directory = pi_run_directory();
  struct pi_batch batch = {
      .start = trace->start,
      .count = (size_t)(trace->next - trace->start) / pi_traced_call_size(pi_measuring.width),
      .clock = pi_clock_now(PI_QUICK_BASELINE_NS),
      .counting = flush->thread->counters.counting,
  };
  trace->next = trace->start;
  /* Other threads run on for a moment after the last results, and would be cut off in mid-row. */
  if (__atomic_load_n(&pi_process.finished, __ATOMIC_RELAXED))
    return;
  if (directory && pi_options.trace)
    write_own(trace, &batch, directory, flush->publish);
  /* ODP's chunks cannot be taken back, so they get open calls once only. */
  if (directory && pi_options.odp_directory && !(trace->adding_open_calls && trace->has_open_calls))
    pi_odp_write(trace, &batch, flush->publish);
}

void pi_trace_flush(struct pi_thread *thread, bool publish) {
  if (!thread->trace->kept) {
    thread->trace->next = thread->trace->start;
    return;
  }
  struct pi_guard guard;
  pi_guard_begin(&guard);
  pi_on_own_stack(write_buffer, &(struct flush){thread, publish});
  pi_guard_end(&guard);
}
