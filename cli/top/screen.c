#include "cli/top/screen.h"

#include "cli/base/message.h"
#include "cli/base/terminal.h"

#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <unistd.h>

#define KEYS "q quit  < > sort  r reverse  t threads  arrows scroll"
#define OTHER_LINES                                                                                \
  6 /* two on the interval, two of headings, one on columns left out, the keys                     \
     */

static void draw_text(enum style style, const char *text) {
  attrset(style == STYLE_BOLD ? A_BOLD : style == STYLE_FAINT ? A_DIM : A_NORMAL);
  addstr(text);
}

/* A message would vanish with the screen. */
static void leave_screen(void) {
  if (!isendwin())
    endwin();
}

/* Returns how many rows there are. A full line would make curses wrap before the line break. */
static unsigned draw(const struct watch *watch, struct rates_view *view) {
  erase();
  terminal_redirect(draw_text, (size_t)MAX(COLS, 2) - 1);
  view->most = (unsigned)MAX(LINES - OTHER_LINES, 1);
  unsigned rows = watch->sum ? rates_print(watch, view) : 0;
  if (!watch->sum)
    terminal_line(STYLE_PLAIN, watch->has_ended ? "It ended within its first interval."
                                                : "Waiting for the first interval to end.");
  attrset(A_REVERSE);
  mvaddnstr(LINES - 1, 0, KEYS, COLS - 1);
  clrtoeol();
  refresh();
  return rows;
}

static void obey(const struct watch *watch, struct rates_view *view, int key, unsigned rows) {
  int first = (int)view->first, page = (int)view->most;
  if (key == 't' || key == 'r') {
    *(key == 't' ? &view->by_thread : &view->reverse) ^= true;
    first = 0;
  } else if (watch->sum && (key == '<' || key == '>' || key == KEY_LEFT || key == KEY_RIGHT)) {
    rates_move_sort(watch, view, key == '<' || key == KEY_LEFT ? -1 : 1);
    first = 0;
  } else if (key == KEY_UP || key == KEY_DOWN) {
    first += key == KEY_UP ? -1 : 1;
  } else if (key == KEY_PPAGE || key == KEY_NPAGE) {
    first += key == KEY_PPAGE ? -page : page;
  } else if (key == KEY_HOME || key == KEY_END) {
    first = key == KEY_HOME ? 0 : (int)rows;
  }
  view->first = (unsigned)MAX(MIN(first, (int)rows - page), 0);
}

static bool terminal_is_gone(void) {
  struct pollfd input = {.fd = STDIN_FILENO};
  return poll(&input, 1, 0) > 0;
}

bool screen_run(struct watch *watch, struct rates_view *view, unsigned count) {
  setlocale(LC_CTYPE, "");
  SCREEN *screen = isatty(STDIN_FILENO) ? newterm(NULL, stdout, stdin) : NULL;
  if (!screen)
    return false;
  bool can_draw = tigetstr("cup") != NULL;
  message_prepare_with(leave_screen);
  cbreak(), noecho(), curs_set(0), keypad(stdscr, TRUE), timeout(watch->poll_ms);
  unsigned shown = 0, rows = 0;
  for (int key = 0; can_draw && key != 'q' && !terminal_is_gone(); key = getch()) {
    bool had_ended = watch->has_ended, is_new = watch_poll(watch);
    if (is_new && !shown++)
      rates_check(watch, view);
    obey(watch, view, key, rows);
    if (is_new || key != ERR || had_ended != watch->has_ended || isendwin())
      rows = draw(watch, view);
    if (count && shown >= count)
      break;
  }
  endwin();
  message_prepare_with(NULL);
  terminal_redirect(NULL, (size_t)COLS);
  delscreen(screen);
  return can_draw;
}
