#include "plugin/file_names.h"

namespace papiinstr {
namespace {

using std::filesystem::path;

path spelled_path(const char *name) {
  return path(get_src_pwd()) / name;
}

path real_path(const path &spelled) {
  std::error_code error;
  const path real = std::filesystem::weakly_canonical(spelled, error);
  return error ? spelled.lexically_normal() : real;
}

/* A prefix map may name a directory through a link, as $PWD does. So the file is also tried below
 * each directory of the path that the compiler took to it. */
std::string mapped_path(const path &real, const path &spelled) {
  for (path directory = spelled.lexically_normal(); directory.has_relative_path();) {
    directory = directory.parent_path();
    const path below = real.lexically_relative(real_path(directory));
    if (below.empty() || *below.begin() == "..")
      continue;
    const std::string candidate = directory / below;
    if (std::string mapped = remap_debug_filename(candidate.c_str()); mapped != candidate)
      return mapped;
  }
  return real;
}

} // namespace

const std::string &absolute_file(const char *name) {
  static std::unordered_map<std::string, std::string> known = {{"", ""}, {"<built-in>", ""}};
  const auto [entry, added] = known.try_emplace(name ? name : "");
  if (added)
    entry->second = real_path(spelled_path(name));
  return entry->second;
}

std::string recorded_file(const char *name) {
  static std::unordered_map<std::string, std::string> known = {{"", ""}, {"<built-in>", ""}};
  const auto [entry, added] = known.try_emplace(name ? name : "");
  if (added)
    entry->second = mapped_path(absolute_file(name), spelled_path(name));
  return entry->second;
}

} // namespace papiinstr
