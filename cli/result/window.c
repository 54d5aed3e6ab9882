#include "cli/result/window.h"

#include "cli/base/message.h"

#include <math.h>
#include <string.h>

#define MOST_LABELS_LISTED 12
#define LONGEST_SECONDS 4e9

enum side {
  FROM,
  TO,
  SIDES
};

static const char *const option_names[SIDES] = {"--from", "--to"};
static const char *given[SIDES];
static GHashTable *spans;

struct choice {
  struct span span;
  int64_t wanted_ns[SIDES];
};

enum {
  OPTION_FROM = 0x7100
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  if (key != OPTION_FROM + FROM && key != OPTION_FROM + TO)
    return ARGP_ERR_UNKNOWN;
  if (!*argument)
    argp_error(state, "%s takes seconds or a label", option_names[key - OPTION_FROM]);
  given[key - OPTION_FROM] = argument;
  return 0;
}

const struct argp window_parser = {
    .options =
        (const struct argp_option[]){
            {"from", OPTION_FROM + FROM, "WHEN", 0,
             "Only what happened after this snapshot: a label, seconds since the start (or 5m, 2h, "
             "1d), -SECONDS before the end, or @NUMBER",
             0},
            {"to", OPTION_FROM + TO, "WHEN", 0, "Only what happened before this snapshot", 0},
            {0}},
    .parser = parse_option};

/* NaN if the text is no time. */
static double parse_seconds(const char *text) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  char *end;
  double number = g_ascii_strtod(text, &end);
  for (size_t i = 0; i < G_N_ELEMENTS(units) && end != text && isfinite(number); i++)
    if (strcmp(end, units[i].name) == 0)
      return CLAMP(number * units[i].seconds, -LONGEST_SECONDS, LONGEST_SECONDS);
  return NAN;
}

/* A label that was given several times stands for the first under --from, and else the last. */
static const struct moment *find_named(const struct history *history, enum side side,
                                       bool by_number) {
  gint64 number = -1;
  if (by_number && given[side][0] == '@')
    g_ascii_string_to_signed(given[side] + 1, 10, 1, G_MAXINT64, &number, NULL);
  const struct moment *found = NULL;
  for (const struct moment *moment = history->first; moment <= history->last; moment++)
    if ((moment->number == number || strcmp(moment->label, given[side]) == 0) &&
        (!found || side == TO))
      found = moment;
  return found;
}

static G_NORETURN void die_of_unknown_name(const GPtrArray *histories, enum side side) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GString *labels = g_string_new(NULL);
  for (unsigned i = 0; i < histories->len; i++) {
    const struct history *history = histories->pdata[i];
    for (const struct moment *moment = history->first; moment <= history->last; moment++)
      if (*moment->label && g_hash_table_add(seen, (char *)moment->label) &&
          g_hash_table_size(seen) <= MOST_LABELS_LISTED)
        g_string_append_printf(labels, "%s'%s'", labels->len ? ", " : "", moment->label);
  }
  die("%s '%s' is neither a time, such as 2.5, nor a snapshot that is kept; %s%s%s; 'papiinstr "
      "snapshots' lists them all",
      option_names[side], given[side], labels->len ? "the labels are " : "none has a label",
      labels->str, g_hash_table_size(seen) > MOST_LABELS_LISTED ? " and more" : "");
}

/* From each job to the moment that the option names in the first of its processes that has it. */
static GHashTable *find_in_jobs(const GPtrArray *histories, enum side side) {
  GHashTable *jobs = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < histories->len && given[side]; i++) {
    const struct history *history = histories->pdata[i];
    if (!g_hash_table_lookup(jobs, history->job) && find_named(history, side, true))
      g_hash_table_insert(jobs, (char *)history->job, (void *)find_named(history, side, true));
  }
  if (given[side] && !g_hash_table_size(jobs) && isnan(parse_seconds(given[side])))
    die_of_unknown_name(histories, side);
  return jobs;
}

/* A process that lacks the label takes the time at which another of its job has it. Returns whether
 * the moment is the very one that was named. */
static bool choose_side(struct choice *choice, enum side side, GHashTable *jobs) {
  const struct history *history = choice->span.history;
  const struct moment *own = given[side] ? find_named(history, side, false) : NULL;
  const struct moment *named = own ? own : g_hash_table_lookup(jobs, history->job);
  int64_t *wanted_ns = &choice->wanted_ns[side];
  if (named) {
    *wanted_ns = named->wall_ns;
  } else if (!given[side]) {
    *wanted_ns = side == FROM ? history->launch_ns : history->finish_ns;
  } else if (g_hash_table_size(jobs)) {
    die("no process of the job of %s has the snapshot '%s'; name one job's results",
        history->directory, given[side]);
  } else {
    *wanted_ns = (*given[side] == '-' ? history->finish_ns : history->launch_ns) +
                 llround(parse_seconds(given[side]) * 1e9);
  }
  *(side == FROM ? &choice->span.from : &choice->span.to) =
      own ? own : history_nearest(history, *wanted_ns);
  return own != NULL;
}

/* A window that lies between two snapshots grows to them. False if it misses the process. */
static bool choose_span(struct choice *choice, GHashTable *const *jobs) {
  struct span *span = &choice->span;
  const struct history *history = span->history;
  bool from_is_named = choose_side(choice, FROM, jobs[FROM]);
  bool to_is_named = choose_side(choice, TO, jobs[TO]);
  int64_t from_ns = choice->wanted_ns[FROM], to_ns = choice->wanted_ns[TO];
  if (given[FROM] && given[TO] && from_ns >= to_ns)
    die("--from '%s' is not before --to '%s'", given[FROM], given[TO]);
  if (from_ns >= history->last->wall_ns || to_ns <= history->first->wall_ns)
    return false;
  if (span->from == span->to && history_has_snapshots(history)) {
    span->from -= !from_is_named && span->from->wall_ns > from_ns;
    span->to += !to_is_named && span->to->wall_ns < to_ns;
  } else if (span->from == span->to && span->from->wall_ns > from_ns) {
    span->from -= from_ns <= history->first->wall_ns;
  }
  return span->from >= history->first && span->from < span->to && span->to <= history->last;
}

void window_choose(GPtrArray *directories) {
  if (!given[FROM] && !given[TO])
    return;
  g_autoptr(GPtrArray) histories = histories_read(directories);
  bool has_snapshots = false;
  for (unsigned i = 0; i < histories->len; i++)
    has_snapshots |= history_has_snapshots(histories->pdata[i]);
  const struct history *example = histories->pdata[0];
  if (!has_snapshots)
    die("%s has no snapshots for %s; run with PAPIINSTR_INTERVAL, or call papiinstr_snapshot",
        example->directory, option_names[given[FROM] ? FROM : TO]);
  spans = spans ? spans : g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  GHashTable *jobs[SIDES] = {find_in_jobs(histories, FROM), find_in_jobs(histories, TO)};
  for (unsigned i = histories->len; i-- > 0;) {
    struct choice choice = {.span.history = histories->pdata[i]};
    const struct history *history = choice.span.history;
    if (choose_span(&choice, jobs)) {
      g_hash_table_insert(spans, (char *)history->directory, g_memdup2(&choice, sizeof choice));
      continue;
    }
    if (choice.wanted_ns[FROM] < history->last->wall_ns &&
        choice.wanted_ns[TO] > history->first->wall_ns)
      say("%s is left out: it ran in the window, but has no snapshot near", history->directory);
    g_ptr_array_remove_index(directories, i);
  }
  for (enum side side = FROM; side < SIDES; side++)
    g_hash_table_unref(jobs[side]);
  if (!directories->len)
    die("nothing lies in that window: the results end %.3f s after the start",
        (double)(example->finish_ns - example->launch_ns) / 1e9);
}

GHashTable *window_spans(void) {
  return spans;
}

static const struct moment *moment_on(const struct choice *choice, enum side side) {
  return side == FROM ? choice->span.from : choice->span.to;
}

static void describe_moment(GString *text, const struct choice *choice, enum side side) {
  const struct moment *moment = moment_on(choice, side);
  if (moment->number)
    g_string_append_printf(text, "snapshot %" G_GINT64_FORMAT, moment->number);
  else
    g_string_append(text, moment->directory ? "the end" : "the start");
  if (*moment->label)
    g_string_append_printf(text, " '%s'", moment->label);
  g_string_append_printf(text, " at %.3f s", history_seconds(choice->span.history, moment));
}

/* Only the processes that ran at the time which was asked for can have missed it. */
static void describe_side(GString *text, const GPtrArray *directories, enum side side) {
  const struct choice *example = g_hash_table_lookup(spans, directories->pdata[0]);
  double earliest = INFINITY, latest = -INFINITY;
  unsigned count = 0, labelled = 0;
  for (unsigned i = 0; i < directories->len && given[side]; i++) {
    const struct choice *choice = g_hash_table_lookup(spans, directories->pdata[i]);
    const struct history *history = choice->span.history;
    if (choice->wanted_ns[side] < history->first->wall_ns ||
        choice->wanted_ns[side] > history->last->wall_ns)
      continue;
    example = choice;
    count++;
    labelled += strcmp(moment_on(choice, side)->label, given[side]) == 0;
    earliest = fmin(earliest, history_seconds(history, moment_on(choice, side)));
    latest = fmax(latest, history_seconds(history, moment_on(choice, side)));
  }
  if (count == 1 || directories->len == 1)
    describe_moment(text, example, side);
  else if (!count)
    g_string_append(text, side == FROM ? "the start" : "the end");
  else if (labelled == count)
    g_string_append_printf(text, "'%s' in %u processes (%.3f to %.3f s)", given[side], count,
                           earliest, latest);
  else
    g_string_append_printf(text, "what is nearest to '%s' in %u processes (%.3f to %.3f s)",
                           given[side], count, earliest, latest);
}

char *window_description(const GPtrArray *directories) {
  if (!spans)
    return NULL;
  GString *text = g_string_new("only what happened from ");
  describe_side(text, directories, FROM);
  g_string_append(text, " to ");
  describe_side(text, directories, TO);
  return g_string_free(text, FALSE);
}

void window_say(const GPtrArray *directories) {
  g_autofree char *description = window_description(directories);
  if (description)
    say("%s", description);
}
