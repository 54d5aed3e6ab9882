#include "plugin/graph/lines.h"

#include "plugin/sources.h"

namespace papiinstr {

pi_place graph_place(location_t location) {
  const place found = place_of(location);
  return {list_source(found.file), found.line};
}

pi_place graph_place(const gimple *statement) {
  location_t location = gimple_location(statement);
  /* gfortran puts a SELECT at the last statement of its last case. Its first case is closer. */
  const auto *choice = lang_GNU_Fortran() ? dyn_cast<const gswitch *>(statement) : nullptr;
  for (unsigned i = 0; choice && i < gimple_switch_num_labels(choice); i++)
    if (const location_t label = get_pure_location(EXPR_LOCATION(gimple_switch_label(choice, i))))
      location = std::min(get_pure_location(location), label);
  return graph_place(location);
}

void add_lines(std::vector<pi_place> &lines, const gimple *statement) {
  const location_t location = gimple_location(statement);
  const pi_place caret = graph_place(statement);
  if (!caret.line)
    return;
  lines.push_back(caret);
  /* A call's last arguments, or a sum's last terms, may need no statements of their own. The range
   * of a branch or a copy can be that of a whole ?: or loop, with parts that other nodes run. */
  if (!is_gimple_call(statement) &&
      (!is_gimple_assign(statement) || gimple_assign_single_p(statement)))
    return;
  const pi_place first = graph_place(get_start(location)), last = graph_place(get_finish(location));
  if (first.line && first.source == caret.source && last.source == caret.source)
    for (uint32_t line = first.line; line <= last.line; line++)
      lines.push_back({caret.source, line});
}

void set_lines(pi_arena *arena, pi_node &node, std::vector<pi_place> lines) {
  if (node.place.line)
    lines.push_back(node.place);
  const auto rank = [&](pi_place at) {
    return std::tuple(at.source != node.place.source, at.source, at.line);
  };
  std::sort(lines.begin(), lines.end(), [&](pi_place a, pi_place b) { return rank(a) < rank(b); });
  const auto end = std::unique(lines.begin(), lines.end(),
                               [&](pi_place a, pi_place b) { return rank(a) == rank(b); });
  node.line_count = end - lines.begin();
  pi_place *kept = PI_NEW(arena, pi_place, node.line_count);
  std::copy(lines.begin(), end, kept);
  node.lines = kept;
}

} // namespace papiinstr
