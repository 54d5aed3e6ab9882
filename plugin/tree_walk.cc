#include "plugin/tree_walk.h"

namespace papiinstr {

void for_each_tree(tree code, std::function<void(tree)> visit) {
  const auto step = [](tree *at, int * /*descend*/, void *visitor) {
    (*static_cast<std::function<void(tree)> *>(visitor))(*at);
    return NULL_TREE;
  };
  walk_tree_without_duplicates(&code, step, &visit);
}

} // namespace papiinstr
