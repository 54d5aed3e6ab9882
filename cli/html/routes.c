#include "cli/html/routes.h"

#include "cli/base/order.h"

#include <stdlib.h>

#define NONE UINT_MAX

struct place {
  unsigned first_link; /* out of this node */
  unsigned unfollowed; /* the next of them for the search */
  bool seen;
  unsigned finished; /* position in the order in which the search left the nodes */
  unsigned rank;
  unsigned deepest_link; /* the link that gave it its rank */
};

struct ranking {
  const struct outline *outline;
  struct place *places;
  unsigned *next_link; /* with the same start */
  unsigned *finish_order, finish_count;
};

static void list_links(struct ranking *ranking) {
  const struct outline *outline = ranking->outline;
  for (unsigned node = 0; node < outline->node_count; node++)
    ranking->places[node] =
        (struct place){.first_link = NONE, .unfollowed = NONE, .deepest_link = NONE};
  for (unsigned link = outline->link_count; link-- > 0;) {
    if (is_left_out(outline, link))
      continue;
    struct place *from = &ranking->places[outline->links[link].from];
    ranking->next_link[link] = from->first_link;
    from->first_link = from->unfollowed = link;
  }
}

/* Depth first, without recursion: a chain can be as long as the graph. */
static void search_from(struct ranking *ranking, unsigned start, unsigned *stack) {
  unsigned depth = 0;
  stack[depth++] = start;
  while (depth > 0) {
    struct place *place = &ranking->places[stack[depth - 1]];
    unsigned link = place->unfollowed;
    place->seen = true;
    if (link == NONE) {
      place->finished = ranking->finish_count;
      ranking->finish_order[ranking->finish_count++] = stack[--depth];
      continue;
    }
    place->unfollowed = ranking->next_link[link];
    if (!ranking->places[ranking->outline->links[link].to].seen)
      stack[depth++] = ranking->outline->links[link].to;
  }
}

static enum route direction(const struct ranking *ranking, unsigned link) {
  const struct link *ends = &ranking->outline->links[link];
  return ranking->places[ends->to].finished > ranking->places[ends->from].finished ? UPWARD
                                                                                   : DOWNWARD;
}

/* A node's rank is the length of the longest way down to it. */
static void rank_nodes(struct ranking *ranking) {
  for (unsigned i = ranking->finish_count; i-- > 0;) {
    const struct place *from = &ranking->places[ranking->finish_order[i]];
    for (unsigned link = from->first_link; link != NONE; link = ranking->next_link[link]) {
      struct place *to = &ranking->places[ranking->outline->links[link].to];
      if (to != from && direction(ranking, link) == DOWNWARD && to->rank <= from->rank) {
        to->rank = from->rank + 1;
        to->deepest_link = link;
      }
    }
  }
}

/* 0 for a link that is always routed. */
static size_t price(const struct ranking *ranking, unsigned link) {
  const struct place *from = &ranking->places[ranking->outline->links[link].from];
  const struct place *to = &ranking->places[ranking->outline->links[link].to];
  return to->deepest_link == link ? 0 : MAX(1, labs((long)to->rank - (long)from->rank));
}

static int cheapest_first(const void *first, const void *second, void *ranking) {
  size_t a = price(ranking, *(const unsigned *)first),
         b = price(ranking, *(const unsigned *)second);
  return ASCENDING(a, b);
}

static enum route *spend(struct ranking *ranking, size_t budget) {
  const struct outline *outline = ranking->outline;
  g_autofree unsigned *links = g_new(unsigned, outline->link_count);
  unsigned count = 0;
  for (unsigned link = 0; link < outline->link_count; link++)
    if (!is_left_out(outline, link))
      links[count++] = link;
  g_qsort_with_data(links, (gint)count, sizeof *links, cheapest_first, ranking);
  enum route *routes = g_new0(enum route, outline->link_count);
  for (unsigned i = 0; i < count && price(ranking, links[i]) <= budget; i++) {
    budget -= price(ranking, links[i]);
    routes[links[i]] = direction(ranking, links[i]);
  }
  return routes;
}

enum route *choose_routes(const struct outline *outline, size_t budget) {
  g_autofree struct place *places = g_new(struct place, outline->node_count);
  g_autofree unsigned *next_link = g_new(unsigned, outline->link_count);
  g_autofree unsigned *finish_order = g_new(unsigned, outline->node_count);
  g_autofree unsigned *stack = g_new(unsigned, outline->node_count);
  struct ranking ranking = {outline, places, next_link, finish_order, 0};
  list_links(&ranking);
  for (unsigned node = 0; node < outline->node_count; node++)
    if (outline->numbers[node] == 0) /* the entry goes first, wherever its row was */
      search_from(&ranking, node, stack);
  for (unsigned node = 0; node < outline->node_count; node++)
    if (!places[node].seen)
      search_from(&ranking, node, stack);
  rank_nodes(&ranking);
  return spend(&ranking, budget);
}
