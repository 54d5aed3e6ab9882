#include "common/results/writer.h"

#include <string.h>

static bool holds(const struct pi_writer *writer, enum pi_when when) {
  return when == PI_WHEN_ALWAYS || when == PI_WHEN_WRITTEN || (when & writer->has);
}

bool pi_writer_has_file(const struct pi_writer *writer, enum pi_file_id file) {
  return holds(writer, pi_schemas[file].when);
}

void pi_writer_select(struct pi_writer *writer, enum pi_file_id file) {
  const struct pi_column **next = writer->columns;
  writer->leading = 0;
  PI_FOR_EACH_COLUMN(column, file) {
    writer->leading += column->of_subject && next == writer->columns + writer->leading;
    if (holds(writer, column->when))
      *next++ = column;
  }
  *next = NULL;
}

static void write_cost_names(struct pi_writer *writer, const struct pi_column *column) {
  bool spread = column->type == PI_TYPE_SPREAD;
  if (column->type != PI_TYPE_VALUES)
    pi_csv_joined(writer->csv, column->name, spread ? "calls" : "", "");
  for (unsigned group = 0; group < pi_measure_groups(column, writer->has & PI_WHEN_SAMPLED);
       group++)
    for (unsigned measure = 0; measure < writer->measure_count; measure++)
      pi_csv_joined(writer->csv, spread ? column->name : "", pi_group_prefixes[group],
                    writer->measures[measure]);
}

static void write_balance_names(struct pi_writer *writer, const struct pi_column *column) {
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
    for (unsigned cell = 0; cell < PI_BALANCE_CELLS; cell++)
      pi_csv_joined(writer->csv, column->name, pi_group_prefixes[scope], pi_balance_cells[cell]);
}

void pi_write_header(struct pi_writer *writer) {
  for (const struct pi_column **column = writer->columns; *column; column++) {
    if (pi_is_cost(*column))
      write_cost_names(writer, *column);
    else if ((*column)->type == PI_TYPE_BALANCES)
      write_balance_names(writer, *column);
    else
      pi_csv_text(writer->csv, (*column)->name);
  }
  pi_csv_end_row(writer->csv);
}

void pi_writer_set_subject(struct pi_writer *writer, struct pi_subject subject) {
  writer->subject = subject;
  writer->repeat = (struct pi_csv_span){0};
}

static int64_t group_cell(const struct cost *cost, unsigned group, unsigned measure) {
  unsigned scope = group % SCOPE_COUNT;
  int64_t value = measure < cost->figure_count ? cost->figures[measure].value[scope] : MISSING;
  if (group < PI_ERROR_GROUPS || value == MISSING)
    return value;
  if (!cost->margins)
    return 0;
  const struct margin *margin = &cost->margins[measure][scope];
  return group < PI_BIAS_GROUPS ? margin->error : margin->bias;
}

static void write_cost(struct pi_writer *writer, const struct pi_column *column,
                       const struct cost *cost) {
  if (column->type != PI_TYPE_VALUES)
    pi_csv_number(writer->csv, cost->count);
  unsigned groups =
      writer->measure_count ? pi_measure_groups(column, writer->has & PI_WHEN_SAMPLED) : 0;
  for (unsigned group = 0; group < groups; group++)
    for (unsigned measure = 0; measure < writer->measure_count; measure++)
      pi_csv_number(writer->csv, group_cell(cost, group, measure));
}

static void write_balances(struct pi_writer *writer, const struct pi_balances *balances) {
  for (const union pi_balance *each = balances->of; each < balances->of + SCOPE_COUNT; each++)
    for (unsigned cell = 0; cell < PI_BALANCE_CELLS; cell++)
      pi_csv_number(writer->csv, each->count ? each->cells[cell] : MISSING);
}

static void write_buckets(struct pi_csv *csv, const struct pi_bucket_list *list) {
  pi_csv_number(csv, MISSING);
  for (unsigned i = 0; i < list->count; i++) {
    pi_csv_more(csv, i ? ' ' : '\0', (uint64_t)list->buckets[i].low_ns);
    pi_csv_more(csv, 'x', (uint64_t)list->buckets[i].count);
  }
}

static void write_cell(struct pi_writer *writer, const struct pi_column *column, const void *row) {
  if (pi_is_cost(column)) {
    write_cost(writer, column, &PI_CELL(const struct cost, row, column));
  } else if (column->type == PI_TYPE_BALANCES) {
    write_balances(writer, &PI_CELL(const struct pi_balances, row, column));
  } else if (column->type == PI_TYPE_BUCKETS) {
    write_buckets(writer->csv, &PI_CELL(const struct pi_bucket_list, row, column));
  } else if (pi_is_text(column)) {
    pi_csv_text(writer->csv,
                PI_CELL(const char *, column->of_subject ? &writer->subject : row, column));
  } else {
    int64_t number = PI_CELL(int64_t, row, column);
    if (column->type == PI_TYPE_FLAG)
      pi_csv_text(writer->csv, number > 0 ? "yes" : "no");
    else
      pi_csv_number(writer->csv, column->type == PI_TYPE_LINE && !number ? MISSING : number);
  }
}

void pi_write_row(struct pi_writer *writer, const void *cells) {
  if (writer->leading && !pi_csv_repeat(writer->csv, writer->repeat)) {
    writer->repeat.start = pi_csv_position(writer->csv);
    for (unsigned i = 0; i < writer->leading; i++)
      pi_csv_text(writer->csv, PI_CELL(const char *, &writer->subject, writer->columns[i]));
    writer->repeat.end = pi_csv_position(writer->csv);
  }
  for (const struct pi_column **column = writer->columns + writer->leading; *column; column++)
    write_cell(writer, *column, cells);
  pi_csv_end_row(writer->csv);
}

void pi_write_file(struct pi_writer *writer, enum pi_file_id file,
                   void (*write_rows)(struct pi_writer *writer, void *context), void *context) {
  pi_writer_select(writer, file);
  pi_write_header(writer);
  if (file == PI_FILE_RUN)
    pi_write_number_fact(writer, PI_FACT_FORMAT, "", PI_FORMAT);
  write_rows(writer, context);
  if (file < PI_FILE_RUN) {
    writer->written[file].rows = writer->csv->rows - 1;
    writer->written[file].bytes = pi_csv_position(writer->csv);
  }
}

void pi_write_fact(struct pi_writer *writer, enum pi_fact_id fact, const char *suffix,
                   const char *value) {
  pi_csv_joined(writer->csv, pi_facts[fact].name, suffix, "");
  pi_csv_text(writer->csv, value);
  pi_csv_end_row(writer->csv);
}

void pi_write_number_fact(struct pi_writer *writer, enum pi_fact_id fact, const char *suffix,
                          uint64_t value) {
  char text[PI_NUMBER_SIZE + 1];
  *pi_format_number(text, value) = '\0';
  pi_write_fact(writer, fact, suffix, text);
}

void pi_write_last_facts(struct pi_writer *writer, const char *ended) {
  for (enum pi_file_id file = 0; file < PI_FILE_RUN; file++) {
    if (!writer->written[file].bytes)
      continue;
    pi_write_number_fact(writer, PI_FACT_ROWS, pi_schemas[file].name, writer->written[file].rows);
    pi_write_number_fact(writer, PI_FACT_BYTES, pi_schemas[file].name, writer->written[file].bytes);
  }
  pi_write_fact(writer, PI_FACT_ENDED, "", ended);
}

void pi_write_note(struct pi_writer *writer, unsigned number, const char *note) {
  char suffix[PI_NUMBER_SIZE + 1];
  *pi_format_number(suffix, number) = '\0';
  pi_write_fact(writer, PI_FACT_NOTE, suffix, note);
}

const char *pi_callpath_text(char *buffer, const void *row, const char *(*step)(const void **row)) {
  static const char cut[] = {'.', '.', '.'};
  char *start = buffer + PI_CALLPATH_SIZE - 1;
  *start = '\0';
  for (;;) {
    const char *name = step(&row);
    size_t length = strlen(name);
    if (length + sizeof cut >= (size_t)(start - buffer))
      return memcpy(start - sizeof cut, cut, sizeof cut);
    start = memcpy(start - length, name, length);
    if (!row)
      return start;
    *--start = ';';
  }
}
