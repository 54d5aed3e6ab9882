/* papiinstr snapshots */
#include "cli/snapshots.h"

#include "cli/base/message.h"
#include "cli/base/table.h"
#include "cli/result/find.h"
#include "cli/result/history.h"
#include "cli/view/selection.h"

static const struct argp parser = {
    .args_doc = "[PATH]...",
    .doc = "List the kept snapshots, which --from and --to can name.\v" PATH_HELP,
    .children = (const struct argp_child[]){{.argp = &terminal_parser}, {0}}};

static char *time_of_day(int64_t wall_ns) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(wall_ns / 1000000000);
  return time ? g_date_time_format(time, "%F %T") : g_strdup("");
}

static void list(const struct history *history) {
  terminal_line(STYLE_BOLD, "%s", history->directory);
  struct table *table = table_new();
  table_add_column(table, (struct table_column){.heading = "number", .need = NEED_ALWAYS});
  table_add_column(table, (struct table_column){.heading = "seconds", .need = NEED_ALWAYS});
  table_add_column(table, (struct table_column){.heading = "time of day", .need = NEED_SOME});
  table_add_column(table, (struct table_column){NULL, "label", NEED_ALWAYS, .is_text = true});
  for (const struct moment *moment = history->first; moment <= history->last; moment++) {
    if (!moment->number)
      continue;
    table_add_cell(table, STYLE_PLAIN, g_strdup_printf("@%" G_GINT64_FORMAT, moment->number));
    table_add_cell(table, STYLE_PLAIN, g_strdup_printf("%.3f", history_seconds(history, moment)));
    table_add_cell(table, STYLE_PLAIN, time_of_day(moment->wall_ns));
    table_add_cell(table, STYLE_PLAIN, g_strdup(moment->label));
  }
  table_finish(table);
}

int command_snapshots(int argc, char **argv) {
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, NULL);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  g_autoptr(GPtrArray) histories = histories_read(directories);
  unsigned listed = 0;
  for (unsigned i = 0; i < histories->len; i++) {
    if (!history_has_snapshots(histories->pdata[i]))
      continue;
    if (listed++)
      putchar('\n');
    list(histories->pdata[i]);
  }
  if (!listed)
    die("no snapshots were kept; run with PAPIINSTR_INTERVAL, or call papiinstr_snapshot");
  return 0;
}
