#include "common/results/schema.h"

#define COLUMN(row, name, member, type, merge, when)                                               \
  {name,           PI_TYPE_##type, PI_MERGE_##merge,                                               \
   PI_WHEN_##when, false,          offsetof(struct pi_##row##_cells, member)},
#define SUBJECT(name, member)                                                                      \
  {name, PI_TYPE_TEXT, PI_MERGE_KEY, PI_WHEN_ALWAYS, true, offsetof(struct pi_subject, member)},

/* The lists do not know their own struct. */
#define function_column(...) COLUMN(function, __VA_ARGS__)
#define site_column(...) COLUMN(site, __VA_ARGS__)
#define callpath_column(...) COLUMN(callpath, __VA_ARGS__)
#define bucket_column(...) COLUMN(bucket, __VA_ARGS__)
#define value_column(...) COLUMN(value, __VA_ARGS__)
#define slow_call_column(...) COLUMN(slow_call, __VA_ARGS__)
#define recursion_column(...) COLUMN(recursion, __VA_ARGS__)
#define line_column(...) COLUMN(line, __VA_ARGS__)
#define node_column(...) COLUMN(node, __VA_ARGS__)
#define edge_column(...) COLUMN(edge, __VA_ARGS__)
#define path_column(...) COLUMN(path, __VA_ARGS__)
#define code_column(...) COLUMN(code, __VA_ARGS__)
#define source_column(...) COLUMN(source, __VA_ARGS__)
#define fact_column(...) COLUMN(fact, __VA_ARGS__)
#define trace_column(...) COLUMN(trace, __VA_ARGS__)

#define COLUMNS(id, name, row, LIST, when)                                                         \
  static const struct pi_column row##_columns[] = {LIST(row##_column, SUBJECT){0}};                \
  _Static_assert(sizeof row##_columns <= sizeof(struct pi_column[PI_MOST_COLUMNS]), "too many");
PI_FILES(COLUMNS)

#define SCHEMA(id, name, row, LIST, when)                                                          \
  {name, row##_columns, PI_WHEN_##when, sizeof(struct pi_##row##_cells)},
const struct pi_schema pi_schemas[PI_FILE_COUNT] = {PI_FILES(SCHEMA)};

#define FACT(id, key, value_type, rule)                                                            \
  {.name = (key), .type = PI_TYPE_##value_type, .merge = PI_MERGE_##rule},
const struct pi_column pi_facts[PI_FACT_COUNT] = {PI_FACTS(FACT)};

const char *const pi_time_measures[PI_TIME_MEASURES] = {"time_ns", "real_cycles", "off_cpu_ns",
                                                        "preempted_ns"};

const char *const pi_group_prefixes[PI_GROUP_COUNT] = {
    "", "self_", "error_", "error_self_", "bias_", "bias_self_"};

unsigned pi_measure_groups(const struct pi_column *column, bool sampled) {
  if (column->type == PI_TYPE_COST && sampled)
    return PI_GROUP_COUNT;
  return column->type >= PI_TYPE_SPREAD ? SCOPE_COUNT : column->type == PI_TYPE_VALUES;
}

void pi_clear_cells(enum pi_file_id file, void *cells) {
  PI_FOR_EACH_COLUMN(column, file) {
    if (pi_is_cost(column))
      PI_CELL(struct cost, cells, column) = (struct cost){0};
    else if (column->type == PI_TYPE_BALANCES)
      PI_CELL(struct pi_balances, cells, column) = (struct pi_balances){0};
    else if (column->type == PI_TYPE_BUCKETS)
      PI_CELL(struct pi_bucket_list, cells, column) = (struct pi_bucket_list){0};
    else if (!pi_is_text(column))
      PI_CELL(int64_t, cells, column) = column->type == PI_TYPE_FIGURE ? MISSING : 0;
    else if (!column->of_subject)
      PI_CELL(const char *, cells, column) = "";
  }
}
