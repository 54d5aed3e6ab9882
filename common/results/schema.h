/* The result format, declared once; docs/results.md gives the meanings. The runtime's writer and
 * the command's reader, sums and writer all follow these lists.
 *
 *   COLUMN(name, member, type, merge, when)  a cell of the row's own struct
 *   SUBJECT(name, member)                    a cell of struct pi_subject, which many rows share
 *
 * A new column is one line here, which also gives every struct of that row its member, and the code
 * in runtime/output that fills the member. */
#ifndef PAPIINSTR_COMMON_RESULTS_SCHEMA_H
#define PAPIINSTR_COMMON_RESULTS_SCHEMA_H

#include "common/results/balance.h"

#include <stdbool.h>
#include <stddef.h>

enum {
  PI_FORMAT = 2,
  PI_MOST_COLUMNS = 32, /* lines in one list */
  /* A function keeps so many calls that were mostly preempted, and as many others, which a busy
   * machine would crowd out of one list. */
  PI_SLOWEST_CALLS = 10,
  PI_MOST_SLOW_CALLS = 2 * PI_SLOWEST_CALLS,
};

static inline bool pi_mostly_preempted(int64_t time_ns, int64_t preempted_ns) {
  return preempted_ns > time_ns / 2;
}

/* In a process's directory: that of its children, if they cannot write beside it. */
#define PI_CHILDREN "children"
/* Also there: its kept snapshots, each a result named by its number. */
#define PI_SNAPSHOTS "snapshots"
/* The root in callpaths.csv of the calls that have no figures. */
#define PI_UNMEASURED "[unmeasured]"

enum pi_type {
  PI_TYPE_TEXT,
  PI_TYPE_WORD,     /* one of the format's own, in lower case */
  PI_TYPE_LIST,     /* numbers and spaces, or "other" */
  PI_TYPE_NUMBER,   /* never empty */
  PI_TYPE_FIGURE,   /* a number, or MISSING */
  PI_TYPE_LINE,     /* a number whose 0 is written as an empty cell */
  PI_TYPE_FLAG,     /* yes or no; MISSING counts as no */
  PI_TYPE_DECIMAL,  /* facts only */
  PI_TYPE_BALANCES, /* the column's name is the prefix of all its cells */
  PI_TYPE_BUCKETS,  /* low_ns and count of each, as in "120x5 128x3" */
  /* A struct cost, of which these have ever more cells; see pi_measure_groups. */
  PI_TYPE_COUNT,
  PI_TYPE_VALUES, /* no count, and no self figures */
  PI_TYPE_SPREAD, /* the column's name is the prefix of all its cells */
  PI_TYPE_COST,
};

/* What a sum makes of two rows' cells. */
enum pi_merge {
  PI_MERGE_KEY,   /* the cell says which row it is, as the subject does */
  PI_MERGE_FIRST, /* the first that is not empty */
  PI_MERGE_SAME,  /* "mixed" if they differ */
  PI_MERGE_SUM,   /* this and the next two: empty if either is */
  PI_MERGE_LEAST,
  PI_MERGE_MOST,
  PI_MERGE_PERCENTILE, /* empty, until it is taken from the summed histogram */
  PI_MERGE_DERIVED,    /* follows from the other cells, so it is made anew */
  PI_MERGE_UNION,      /* facts only: comma-separated lists */
  PI_MERGE_MEAN,       /* facts only */
};

/* Which results have a column or a file. A reader insists only on PI_WHEN_ALWAYS. */
enum pi_when {
  PI_WHEN_ALWAYS = 0,
  PI_WHEN_WRITTEN = 1 << 0, /* all that are written now, but older or edited ones may lack it */
  PI_WHEN_TIMED = 1 << 1,
  PI_WHEN_SAMPLED = 1 << 2,
  PI_WHEN_MERGED = 1 << 3,
  PI_WHEN_ITEMS = 1 << 4,
  PI_WHEN_NODES = 1 << 5,
  PI_WHEN_EDGES = 1 << 6,
  PI_WHEN_PATHS = 1 << 7,
  PI_WHEN_GRAPHS = 1 << 8,
  PI_WHEN_SIMULATED = 1 << 9,
  PI_WHEN_DECLARED = 1 << 10, /* some function's declaration says more than its name */
  PI_WHEN_THREADS = 1 << 11,  /* a timed process had several */
  PI_WHEN_RANKS = 1 << 12,    /* a sum of timed ranks */
  PI_WHEN_VALUES = 1 << 13,
  PI_WHEN_RECURSIVE = 1 << 14,
  PI_WHEN_KEPT = 1 << 15, /* the run keeps snapshots, which can be taken from each other */
};

struct pi_bucket_list {
  struct pi_bucket_cells *buckets; /* shortest first */
  unsigned count, capacity;
  bool lost; /* in a sum: some calls came without any, so it stays empty */
};

struct pi_subject {
  const char *name, *symbol, *file, *graph_hash;
};

/* clang-format off */
#define PI_FUNCTION_SUBJECT(SUBJECT)                                                               \
  SUBJECT("function", name) SUBJECT("symbol", symbol) SUBJECT("file", file)

#define PI_GRAPH_SUBJECT(SUBJECT) PI_FUNCTION_SUBJECT(SUBJECT) SUBJECT("graph_hash", graph_hash)

#define PI_CALLS_COLUMNS(COLUMN)                                                                   \
  COLUMN("calls",        cost,         COST,   SUM,        ALWAYS)                                 \
  COLUMN("min_ns",       min_ns,       FIGURE, LEAST,      TIMED)                                  \
  COLUMN("p50_ns",       p50_ns,       FIGURE, PERCENTILE, TIMED)                                  \
  COLUMN("p99_ns",       p99_ns,       FIGURE, PERCENTILE, TIMED)                                  \
  COLUMN("p999_ns",      p999_ns,      FIGURE, PERCENTILE, TIMED)                                  \
  COLUMN("max_ns",       max_ns,       FIGURE, MOST,       TIMED)                                  \
  COLUMN("sampled",      sampled,      FLAG,   MOST,       SAMPLED)                                \
  COLUMN("items",        items,        FIGURE, SUM,        ITEMS)

#define PI_BALANCE_COLUMNS(COLUMN)                                                                 \
  COLUMN("over_threads_", over_threads, BALANCES, MOST,    THREADS)                                \
  COLUMN("over_ranks_",  over_ranks,   BALANCES, SUM,      RANKS)

#define PI_FUNCTION_COLUMNS(COLUMN, SUBJECT)                                                       \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("line",         line,         LINE,   FIRST,      ALWAYS)                                 \
  PI_CALLS_COLUMNS(COLUMN)                                                                         \
  COLUMN("ranks",        processes,    FIGURE, SUM,        MERGED)                                 \
  COLUMN("rank_min_",    least,        SPREAD, LEAST,      MERGED)                                 \
  COLUMN("rank_mean_",   mean,         SPREAD, DERIVED,    MERGED)                                 \
  COLUMN("rank_max_",    most,         SPREAD, MOST,       MERGED)                                 \
  COLUMN("declaration",  declaration,  TEXT,   FIRST,      DECLARED)                               \
  COLUMN("named",        named,        FLAG,   MOST,       TIMED)                                  \
  PI_BALANCE_COLUMNS(COLUMN)

#define PI_SITE_COLUMNS(COLUMN, SUBJECT)                                                           \
  SUBJECT("function", name) SUBJECT("symbol", symbol)                                              \
  COLUMN("kind",         kind,         WORD,   KEY,        ALWAYS)                                 \
  COLUMN("file",         file,         TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("line",         line,         LINE,   KEY,        ALWAYS)                                 \
  COLUMN("thread",       thread,       TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("thread_name",  thread_name,  TEXT,   SAME,       ALWAYS)                                 \
  PI_CALLS_COLUMNS(COLUMN)                                                                         \
  SUBJECT("function_file", file)                                                                   \
  COLUMN("histogram",    histogram,    BUCKETS, SUM,       TIMED)

/* A row is known by its function and by the row that `parent` names. */
#define PI_CALLPATH_COLUMNS(COLUMN, SUBJECT)                                                       \
  COLUMN("callpath",     text,         TEXT,   DERIVED,    WRITTEN)                                \
  COLUMN("calls",        cost,         COST,   SUM,        ALWAYS)                                 \
  COLUMN("id",           id,           NUMBER, DERIVED,    ALWAYS)                                 \
  COLUMN("parent",       parent_id,    FIGURE, DERIVED,    ALWAYS)                                 \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("recursive_calls", recursive_calls, LINE, SUM,    WRITTEN)                                \
  PI_BALANCE_COLUMNS(COLUMN)

#define PI_BUCKET_COLUMNS(COLUMN, SUBJECT)                                                         \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("low_ns",       low_ns,       NUMBER, KEY,        ALWAYS)                                 \
  COLUMN("high_ns",      high_ns,      NUMBER, KEY,        ALWAYS)                                 \
  COLUMN("count",        count,        NUMBER, SUM,        ALWAYS)

#define PI_VALUE_COLUMNS(COLUMN, SUBJECT)                                                          \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("value",        value,        TEXT,   KEY,        ALWAYS)                                 \
  PI_CALLS_COLUMNS(COLUMN)                                                                         \
  COLUMN("histogram",    histogram,    BUCKETS, SUM,       WRITTEN)

/* Rows are never added to each other: a sum keeps the slowest. */
#define PI_SLOW_CALL_COLUMNS(COLUMN, SUBJECT)                                                      \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("timestamp_ns", timestamp_ns, NUMBER, FIRST,      ALWAYS)                                 \
  COLUMN("thread",       thread,       TEXT,   FIRST,      ALWAYS)                                 \
  COLUMN("callpath",     callpath,     TEXT,   FIRST,      ALWAYS)                                 \
  COLUMN("",             cost,         VALUES, SUM,        ALWAYS)                                 \
  COLUMN("thread_name",  thread_name,  TEXT,   FIRST,      WRITTEN)                                \
  COLUMN("pid",          pid,          FIGURE, FIRST,      WRITTEN)                                \
  COLUMN("rank",         rank,         TEXT,   FIRST,      WRITTEN)                                \
  COLUMN("value",        value,        TEXT,   FIRST,      VALUES)                                 \
  COLUMN("items",        items,        FIGURE, FIRST,      ITEMS)

#define PI_RECURSION_COLUMNS(COLUMN, SUBJECT)                                                      \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("caller",       caller,       TEXT,   FIRST,      ALWAYS)                                 \
  COLUMN("caller_symbol", caller_symbol, TEXT, KEY,        ALWAYS)                                 \
  COLUMN("caller_file",  caller_file,  TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("calls",        cost,         COUNT,  SUM,        ALWAYS)

#define PI_LINE_COLUMNS(COLUMN, SUBJECT)                                                           \
  PI_FUNCTION_SUBJECT(SUBJECT)                                                                     \
  COLUMN("source_file",  source_file,  TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("line",         line,         LINE,   KEY,        ALWAYS)                                 \
  COLUMN("",             cost,         VALUES, SUM,        ALWAYS)

#define PI_NODE_COLUMNS(COLUMN, SUBJECT)                                                           \
  PI_GRAPH_SUBJECT(SUBJECT)                                                                        \
  COLUMN("node",         number,       NUMBER, KEY,        ALWAYS)                                 \
  COLUMN("kind",         kind,         WORD,   FIRST,      ALWAYS)                                 \
  COLUMN("line",         line,         LINE,   FIRST,      ALWAYS)                                 \
  COLUMN("count",        cost,         COST,   SUM,        ALWAYS)                                 \
  COLUMN("source_file",  source_file,  TEXT,   FIRST,      WRITTEN)

#define PI_EDGE_COLUMNS(COLUMN, SUBJECT)                                                           \
  PI_GRAPH_SUBJECT(SUBJECT)                                                                        \
  COLUMN("from",         from,         NUMBER, KEY,        ALWAYS)                                 \
  COLUMN("to",           to,           NUMBER, KEY,        ALWAYS)                                 \
  COLUMN("kind",         kind,         WORD,   KEY,        ALWAYS)                                 \
  COLUMN("count",        cost,         COUNT,  SUM,        ALWAYS)                                 \
  COLUMN("from_line",    from_line,    LINE,   FIRST,      WRITTEN)                                \
  COLUMN("to_line",      to_line,      LINE,   FIRST,      WRITTEN)                                \
  COLUMN("label",        label,        TEXT,   FIRST,      WRITTEN)

#define PI_PATH_COLUMNS(COLUMN, SUBJECT)                                                           \
  PI_GRAPH_SUBJECT(SUBJECT)                                                                        \
  COLUMN("path",         number,       LIST,   KEY,        ALWAYS)                                 \
  COLUMN("start",        start,        WORD,   KEY,        ALWAYS)                                 \
  COLUMN("end",          end,          WORD,   KEY,        ALWAYS)                                 \
  COLUMN("nodes",        nodes,        LIST,   KEY,        ALWAYS)                                 \
  COLUMN("lines",        lines,        LIST,   FIRST,      ALWAYS)                                 \
  COLUMN("count",        cost,         COST,   SUM,        ALWAYS)                                 \
  COLUMN("source_files", source_files, TEXT,   FIRST,      WRITTEN)

#define PI_CODE_COLUMNS(COLUMN, SUBJECT)                                                           \
  PI_GRAPH_SUBJECT(SUBJECT)                                                                        \
  COLUMN("node",         node,         NUMBER, KEY,        ALWAYS)                                 \
  COLUMN("source_file",  source_file,  TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("lines",        lines,        LIST,   FIRST,      ALWAYS)

#define PI_SOURCE_COLUMNS(COLUMN, SUBJECT)                                                         \
  COLUMN("source_file",  file,         TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("source_hash",  hash,         WORD,   KEY,        ALWAYS)

#define PI_FACT_COLUMNS(COLUMN, SUBJECT)                                                           \
  COLUMN("key",          key,          TEXT,   KEY,        ALWAYS)                                 \
  COLUMN("value",        value,        TEXT,   DERIVED,    ALWAYS)

#define PI_TRACE_COLUMNS(COLUMN, SUBJECT)                                                          \
  COLUMN("timestamp_ns", timestamp_ns, NUMBER, DERIVED,    ALWAYS)                                 \
  COLUMN("function",     function,     TEXT,   DERIVED,    ALWAYS)                                 \
  COLUMN("depth",        depth,        NUMBER, DERIVED,    ALWAYS)                                 \
  COLUMN("",             cost,         VALUES, DERIVED,    ALWAYS)                                 \
  COLUMN("return_ns",    return_ns,    FIGURE, DERIVED,    WRITTEN)

/* In the order of writing. Those up to run.csv are one snapshot. */
#define PI_FILES(FILE)                                                                             \
  FILE(FUNCTIONS,  "functions.csv",  function, PI_FUNCTION_COLUMNS, ALWAYS)                        \
  FILE(SITES,      "sites.csv",      site,     PI_SITE_COLUMNS,     ALWAYS)                        \
  FILE(CALLPATHS,  "callpaths.csv",  callpath, PI_CALLPATH_COLUMNS, ALWAYS)                        \
  FILE(HISTOGRAMS, "histograms.csv", bucket,   PI_BUCKET_COLUMNS,   ALWAYS)                        \
  FILE(VALUES,     "values.csv",     value,    PI_VALUE_COLUMNS,    VALUES)                        \
  FILE(SLOWEST,    "slowest.csv",    slow_call, PI_SLOW_CALL_COLUMNS, TIMED)                       \
  FILE(RECURSIONS, "recursions.csv", recursion, PI_RECURSION_COLUMNS, RECURSIVE)                   \
  FILE(LINES,      "lines.csv",      line,     PI_LINE_COLUMNS,     SIMULATED)                     \
  FILE(NODES,      "nodes.csv",      node,     PI_NODE_COLUMNS,     NODES)                         \
  FILE(EDGES,      "edges.csv",      edge,     PI_EDGE_COLUMNS,     EDGES)                         \
  FILE(PATHS,      "paths.csv",      path,     PI_PATH_COLUMNS,     PATHS)                         \
  FILE(CODE,       "code.csv",       code,     PI_CODE_COLUMNS,     GRAPHS)                        \
  FILE(SOURCES,    "sources.csv",    source,   PI_SOURCE_COLUMNS,   WRITTEN)                       \
  FILE(RUN,        "run.csv",        fact,     PI_FACT_COLUMNS,     ALWAYS)                        \
  FILE(TRACE,      "trace-",         trace,    PI_TRACE_COLUMNS,    ALWAYS)

/* The keys of run.csv. One that ends in a colon is a prefix. */
#define PI_FACTS(FACT)                                                                             \
  FACT(FORMAT,             "format",             NUMBER,  MOST)                                    \
  FACT(VERSION,            "version",            TEXT,    SAME)                                    \
  FACT(COMMAND,            "command",            TEXT,    SAME)                                    \
  FACT(HOST,               "host",               TEXT,    SAME)                                    \
  FACT(JOB,                "job",                TEXT,    SAME)                                    \
  FACT(RANK,               "rank",               TEXT,    SAME)                                    \
  FACT(PID,                "pid",                TEXT,    SAME)                                    \
  FACT(CPU,                "cpu",                TEXT,    SAME)                                    \
  FACT(START_NS,           "start_ns",           FIGURE,  LEAST)                                   \
  FACT(ELAPSED_NS,         "elapsed_ns",         FIGURE,  MOST)                                    \
  FACT(PAUSED_NS,          "paused_ns",          FIGURE,  MOST)                                    \
  FACT(INTERVAL_NS,        "interval_ns",        FIGURE,  SAME)                                    \
  FACT(SNAPSHOT,           "snapshot",           FIGURE,  DERIVED)                                 \
  FACT(LABEL,              "label",              TEXT,    DERIVED)                                 \
  FACT(CONTROL,            "control",            TEXT,    DERIVED)                                 \
  FACT(TRACE_ABOVE_NS,     "trace_above_ns",     FIGURE,  SAME)                                    \
  FACT(TIMER_HZ,           "timer_hz",           FIGURE,  SAME)                                    \
  FACT(THREADS,            "threads",            FIGURE,  MOST)                                    \
  FACT(EVENTS,             "events",             TEXT,    UNION)                                   \
  FACT(READER,             "reader:",            TEXT,    SAME)                                    \
  FACT(MODEL,              "model",              TEXT,    SAME)                                    \
  FACT(UNSEEN_PERCENT,     "unseen_percent",     FIGURE,  MOST)                                    \
  FACT(FILTER,             "filter",             TEXT,    SAME)                                    \
  FACT(SWITCHED_OFF_CALLS, "switched_off_calls", FIGURE,  SUM)                                     \
  FACT(PROBES_NS,          "probes_ns",          FIGURE,  SUM)                                     \
  FACT(MOST_PROBES_NS,     "most_probes_ns",     FIGURE,  MOST)                                    \
  FACT(PROBES_CURE,        "probes_cure",        TEXT,    SAME)                                    \
  FACT(CLAMPS,             "clamps:",            FIGURE,  SUM)                                     \
  FACT(COMPENSATED,        "compensated",        TEXT,    SAME)                                    \
  FACT(PROBE_INNER,        "probe_inner:",       DECIMAL, MEAN)                                    \
  FACT(PROBE_OUTER,        "probe_outer:",       DECIMAL, MEAN)                                    \
  FACT(SAMPLE,             "sample",             TEXT,    SAME)                                    \
  FACT(SEED,               "seed",               TEXT,    SAME)                                    \
  FACT(PROCESSES,          "processes",          NUMBER,  DERIVED)                                 \
  FACT(RANKS,              "ranks",              NUMBER,  DERIVED)                                 \
  FACT(ROWS,               "rows:",              FIGURE,  DERIVED)                                 \
  FACT(BYTES,              "bytes:",             FIGURE,  DERIVED)                                 \
  FACT(ENDED,              "ended",              TEXT,    UNION)                                   \
  FACT(NOTE,               "note:",              TEXT,    DERIVED)
/* clang-format on */

#define PI_MEMBER_TEXT const char *
#define PI_MEMBER_WORD const char *
#define PI_MEMBER_LIST const char *
#define PI_MEMBER_NUMBER int64_t
#define PI_MEMBER_FIGURE int64_t
#define PI_MEMBER_LINE int64_t
#define PI_MEMBER_FLAG int64_t
#define PI_MEMBER_BALANCES struct pi_balances
#define PI_MEMBER_BUCKETS struct pi_bucket_list
#define PI_MEMBER_COUNT struct cost
#define PI_MEMBER_VALUES struct cost
#define PI_MEMBER_SPREAD struct cost
#define PI_MEMBER_COST struct cost
#define PI_MEMBER(name, member, type, merge, when) PI_MEMBER_##type member;
#define PI_NO_MEMBER(name, member)

/* The members for a list of columns. A struct that begins with them can stand for the row. */
#define PI_CELLS(COLUMNS) COLUMNS(PI_MEMBER, PI_NO_MEMBER)

#define PI_CELLS_STRUCT(id, name, row, COLUMNS, when)                                              \
  struct pi_##row##_cells {                                                                        \
    PI_CELLS(COLUMNS)                                                                              \
  };
PI_FILES(PI_CELLS_STRUCT)

#define PI_FILE_ID(id, ...) PI_FILE_##id,
enum pi_file_id {
  PI_FILES(PI_FILE_ID) PI_FILE_COUNT
};

#define PI_FACT_ID(id, ...) PI_FACT_##id,
enum pi_fact_id {
  PI_FACTS(PI_FACT_ID) PI_FACT_COUNT
};

struct pi_column {
  const char *name;
  enum pi_type type;
  enum pi_merge merge;
  enum pi_when when;
  bool of_subject;
  unsigned short offset;
};

struct pi_schema {
  const char *name;
  const struct pi_column *columns; /* up to one with no name */
  enum pi_when when;
  size_t size; /* of its cells */
};

extern const struct pi_schema pi_schemas[PI_FILE_COUNT];
extern const struct pi_column pi_facts[PI_FACT_COUNT];

#define PI_FOR_EACH_COLUMN(column, file)                                                           \
  for (const struct pi_column *(column) = pi_schemas[file].columns; (column)->name; (column)++)

#define PI_CELL(type, row, column) (*(type *)((char *)(row) + (column)->offset))

static inline bool pi_is_text(const struct pi_column *column) {
  return column->type <= PI_TYPE_LIST;
}

static inline bool pi_is_cost(const struct pi_column *column) {
  return column->type >= PI_TYPE_COUNT;
}

/* Sets every cell to what is written as empty, or as no calls. */
void pi_clear_cells(enum pi_file_id file, void *cells);

/* MEASURES begin with these; the events follow. */
enum pi_time_measure {
  PI_TIME_NS,
  PI_REAL_CYCLES,
  PI_OFF_CPU_NS,
  PI_PREEMPTED_NS,
  PI_TIME_MEASURES
};

extern const char *const pi_time_measures[PI_TIME_MEASURES];

/* After its count, a cost has groups of one cell for each measure. Group g is of scope
 * g % SCOPE_COUNT, and its names have prefix g. */
enum {
  PI_ERROR_GROUPS = SCOPE_COUNT,
  PI_BIAS_GROUPS = 2 * SCOPE_COUNT,
  PI_GROUP_COUNT = 3 * SCOPE_COUNT,
};

extern const char *const pi_group_prefixes[PI_GROUP_COUNT];
unsigned pi_measure_groups(const struct pi_column *column, bool sampled);

#endif
