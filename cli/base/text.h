/* Names and figures as people read them. Every string returned is freed with g_free. */
#ifndef PAPIINSTR_CLI_BASE_TEXT_H
#define PAPIINSTR_CLI_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Valid UTF-8 on one line: control characters become escapes such as \x1b. */
char *text_printable(const char *text);
/* Terminal columns taken by printable text. */
size_t text_width(const char *text);
/* Printable text cut to `width` columns by replacing its middle with "..". */
char *text_shorten(const char *text, size_t width);

/* "name.c:12", without the directory; empty if there is no file. */
char *text_place(const char *file, int64_t line);

/* Three significant digits and a unit: "1.25 ms". NaN, which stands for not measured, is "-". */
char *text_duration(double nanoseconds);
/* Whole numbers are exact up to 99999; others are like "2.50" and "1.25M". */
char *text_count(double count);
/* Whether the column or measure of this name holds nanoseconds. */
bool text_is_time(const char *column);
/* One of text_duration and text_count, as suits the column or measure of this name. */
char *text_figure(const char *column, double value);

/* The size of the byte order mark that starts a file's text; 0 if there is none. */
size_t text_mark_size(const char *text);

#endif
