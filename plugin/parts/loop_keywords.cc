#include "plugin/parts/loop_keywords.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

std::unordered_map<basic_block, location_t> keywords;

std::vector<tree> targets_of(const gimple *statement) {
  if (const auto *test = dyn_cast<const gcond *>(statement))
    return {gimple_cond_true_label(test), gimple_cond_false_label(test)};
  if (is_a<const ggoto *>(statement))
    return {gimple_goto_dest(statement)};
  return {};
}

const pass_data keyword_pass_data = {
    GIMPLE_PASS, "papiinstr-keywords", OPTGROUP_NONE, TV_NONE, PROP_gimple_leh, 0, 0, 0, 0};

class keyword_pass : public gimple_opt_pass {
public:
  keyword_pass() : gimple_opt_pass(keyword_pass_data, g) {}

  bool gate(function * /*body*/) override {
    return !seen_error();
  }

  /* The body is flat by now. Such a top is reached from above, and by a jump from below; other
   * loops of C begin with a jump to their test. */
  unsigned execute(function *body) override {
    gimple_seq code = gimple_body(body->decl);
    std::unordered_map<tree, gimple_stmt_iterator> tops;
    bool follows_jump = false;
    for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at)) {
      const gimple *statement = gsi_stmt(at);
      if (const auto *label = dyn_cast<const glabel *>(statement); label && !follows_jump)
        tops.emplace(gimple_label_label(label), at);
      for (tree target : targets_of(statement))
        if (auto top = tops.extract(target))
          mark(top.mapped(),
               lang_GNU_Fortran() ? gimple_location(statement) : DECL_SOURCE_LOCATION(target));
      if (!is_gimple_debug(statement))
        follows_jump = is_a<const ggoto *>(statement);
    }
    return 0;
  }

private:
  static void mark(gimple_stmt_iterator label, location_t keyword) {
    if (keyword == UNKNOWN_LOCATION)
      return;
    gimple *marker = gimple_build_nop();
    gimple_set_location(marker, keyword);
    gsi_insert_after_without_update(&label, marker, GSI_SAME_STMT);
  }
};

} // namespace

opt_pass *make_loop_keyword_pass() {
  return new keyword_pass;
}

void take_keyword_markers() {
  std::vector<gimple *> markers;
  for_each_statement([&](gimple *statement) {
    if (gimple_nop_p(statement) && gimple_has_location(statement))
      markers.push_back(statement);
  });
  for (gimple *marker : markers) {
    keywords.emplace(gimple_bb(marker), gimple_location(marker));
    remove_statement(marker);
  }
}

location_t keyword_of(basic_block top) {
  const auto found = keywords.find(top);
  return found == keywords.end() ? UNKNOWN_LOCATION : found->second;
}

} // namespace papiinstr
