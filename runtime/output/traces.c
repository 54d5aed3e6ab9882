#include "runtime/output/traces.h"

#include "runtime/base/lock.h"
#include "runtime/base/identity.h"
#include "runtime/base/options.h"
#include "runtime/base/own_stack.h"
#include "runtime/output/measures.h"
#include "runtime/output/files.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static pi_trace_format *second_format;

const struct pi_traced_call *pi_batch_call(const struct pi_batch *batch, size_t index) {
  return (const void *)(batch->start + index * pi_traced_call_size());
}

/* The rate is the one fixed at the start, not the batch's better one: timestamps of different
 * batches and threads must keep their order. */
uint64_t pi_trace_wall_ns(const struct pi_batch *batch, uint64_t time) {
  return batch->clock.start_wall_ns +
         pi_scale_to_ns(pi_bucket_scale, time - batch->clock.start_time);
}

static void write_rows(struct pi_csv *csv, struct pi_trace *trace, const struct pi_batch *batch) {
  struct pi_output output;
  pi_output_start(&output, &batch->clock);
  output.writer.csv = csv;
  pi_writer_select(&output.writer, PI_FILE_TRACE);
  if (!trace->own.rows && batch->count)
    pi_write_header(&output.writer);
  for (size_t i = 0; i < batch->count; i++) {
    const struct pi_traced_call *call = pi_batch_call(batch, i);
    pi_write_row(&output.writer, &(struct pi_trace_cells){
                                     .timestamp_ns = (int64_t)pi_trace_wall_ns(batch, call->began),
                                     .function = call->site->function->description->name,
                                     .depth = (int64_t)call->depth,
                                     .cost = pi_cost_of_call(&output, call, batch->counting),
                                     .return_ns = (int64_t)pi_trace_wall_ns(batch, call->ended)});
  }
  trace->own.rows += batch->count;
}

static void append_rows(struct pi_csv *csv, struct pi_trace *trace, const struct pi_batch *batch) {
  struct pi_trace_file *file = &trace->own;
  if (!trace->adding_open_calls && file->rows != file->settled_rows) {
    if (ftruncate(csv->fd, file->settled_size) != 0)
      csv->error_number = errno;
    file->rows = file->settled_rows;
  }
  write_rows(csv, trace, batch);
  if (trace->adding_open_calls)
    return;
  pi_csv_flush(csv);
  file->settled_rows = file->rows;
  file->settled_size = lseek(csv->fd, 0, SEEK_END);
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
  /* An exec would cut the file off. If it fails, its thread is back at once. */
  while (!pi_holds_lock() && __atomic_load_n(&pi_process.handing_over, __ATOMIC_ACQUIRE))
    sched_yield();
  /* This may wait for the writer, which flushes this trace; so it comes before all else. */
  const char *directory = pi_run_directory();
  struct pi_batch batch = {
      .start = trace->start,
      .count = (size_t)(trace->next - trace->start) / pi_traced_call_size(),
      .clock = pi_clock_now(PI_QUICK_BASELINE_NS),
      .counting = flush->thread->counters.counting,
  };
  trace->next = trace->start;
  /* Other threads run on for a moment after the last results, and would be cut off in mid-row. */
  if (__atomic_load_n(&pi_process.finished, __ATOMIC_RELAXED))
    return;
  if (directory && pi_options.trace)
    write_own(trace, &batch, directory, flush->publish);
  /* Its rows cannot be taken back, so it gets open calls once only. */
  if (directory && second_format && !(trace->adding_open_calls && trace->has_open_calls))
    second_format(trace, &batch, flush->publish);
}

static void drain(struct pi_thread *thread, bool publish) {
  struct pi_guard guard;
  pi_guard_begin(&guard);
  pi_on_own_stack(write_buffer, &(struct flush){thread, publish});
  pi_guard_end(&guard);
}

void pi_traces_start(pi_trace_format *second) {
  second_format = second;
  pi_trace_sink.drain = drain;
}

void pi_traces_publish(const struct pi_snapshot *snapshot) {
  for (const struct pi_thread_copy *copy = snapshot->threads; copy; copy = copy->next) {
    struct pi_trace *trace = copy->thread->trace;
    if (!trace)
      continue;
    drain(copy->thread, false);
    trace->adding_open_calls = true;
    for (size_t i = 0; i < copy->open_call_count; i++) {
      trace->next = mempcpy(trace->next, pi_open_call(copy, i), pi_traced_call_size());
      if (trace->next >= trace->end)
        drain(copy->thread, false);
    }
    drain(copy->thread, true);
    trace->adding_open_calls = false;
    trace->has_open_calls = true;
  }
}
