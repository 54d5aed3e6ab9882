#include "cli/report/tree.h"

#define DEEPEST_INDENT 10

static char *indented_name(const struct line *line) {
  const struct callpath *callpath = line->item;
  if (callpath->depth <= DEEPEST_INDENT)
    return g_strdup_printf("%*s%s", 2 * (int)callpath->depth, "", line->function->label);
  return g_strdup_printf("%*s%u: %s", 2 * DEEPEST_INDENT, "", callpath->depth,
                         line->function->label);
}

static const struct callpath *callpath_at(const GArray *lines, unsigned index) {
  return g_array_index(lines, struct line, index).item;
}

static void append(GArray *lines, const struct callpath *callpath) {
  struct line line = {.function = callpath->function,
                      .cost = &callpath->cost,
                      .item = callpath,
                      .callpath = callpath};
  g_array_append_val(lines, line);
}

static void add_callers(struct listing *listing) {
  g_autofree bool *listed = g_new0(bool, listing->result->callpaths->len);
  for (unsigned i = 0; i < listing->lines->len; i++)
    listed[callpath_at(listing->lines, i)->index] = true;
  for (unsigned i = 0; i < listing->lines->len; i++) {
    const struct callpath *parent = callpath_at(listing->lines, i)->parent;
    if (parent && !listed[parent->index]) {
      listed[parent->index] = true;
      append(listing->lines, parent);
    }
  }
}

/* Siblings keep their order. */
static void order_depth_first(struct listing *listing) {
  g_autofree GSList **children = g_new0(GSList *, listing->result->callpaths->len);
  GSList *pending = NULL;
  for (unsigned i = listing->lines->len; i-- > 0;) {
    const struct callpath *callpath = callpath_at(listing->lines, i);
    GSList **siblings = callpath->parent ? &children[callpath->parent->index] : &pending;
    *siblings = g_slist_prepend(*siblings, (void *)callpath);
  }
  g_array_set_size(listing->lines, 0);
  while (pending) {
    const struct callpath *callpath = pending->data;
    append(listing->lines, callpath);
    pending = g_slist_concat(children[callpath->index], g_slist_delete_link(pending, pending));
  }
}

bool view_tree(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {
      .title = "Call tree", .inclusive = true, .of_callpaths = true, .name = indented_name};
  struct listing listing = listing_new(result, options, &kind);
  for (const struct callpath *row = result->first_root; row; row = callpath_next(row))
    listing_offer(&listing, row->function, &row->cost, row);
  listing_keep_top(&listing);
  add_callers(&listing);
  listing_sort(&listing);
  order_depth_first(&listing);
  return listing_finish(&listing, "");
}
