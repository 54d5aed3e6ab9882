#include "plugin/source_text.h"

#include "md5.h"

namespace papiinstr {
namespace {

std::string hash_of(const std::string &bytes) {
  md5_uint32 digest[4];
  md5_buffer(bytes.data(), bytes.size(), digest);
  std::string text = "m";
  for (const unsigned char byte : std::string_view(reinterpret_cast<char *>(digest), sizeof digest))
    text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

/* Skips blanks, and then `word` if that follows. */
bool take(const char *&text, std::string_view word) {
  text += strspn(text, " \t");
  const bool found = strncmp(text, word.data(), word.size()) == 0;
  text += found ? word.size() : 0;
  return found;
}

/* `# [line] NUMBER ["NAME"]`, where a macro may stand for NUMBER, or for both. */
void read_directive(const char *text, source_text &file) {
  if (!take(text, "#"))
    return;
  const bool has_macro = take(text, "line") && ISBLANK(*text) && take(text, "") && ISIDST(*text);
  if (!has_macro && (!take(text, "") || !ISDIGIT(*text)))
    return;
  line_directive found = {has_macro ? "" : file.directives.back().name,
                          unsigned(strtoul(text, nullptr, 10)),
                          unsigned(file.line_starts.size() + 1), 0, has_macro};
  text += strcspn(text, " \t\"\r\n");
  if (take(text, "\"")) {
    found.name.clear();
    for (; !strchr("\"\r\n", *text); text++)
      found.name += *(text += text[0] == '\\' && text[1]);
  }
  file.directives.push_back(found);
}

std::optional<source_text> read_source(const std::string &name) {
  std::error_code ignored;
  std::ifstream stream;
  if (std::filesystem::is_regular_file(name, ignored))
    stream.open(name);
  if (!stream.is_open())
    return std::nullopt;
  std::ostringstream buffer;
  buffer << stream.rdbuf();

  source_text file = {buffer.str(), "", {}, {{name, 1, 1, 0, false}}};
  const std::string &bytes = file.bytes;
  file.hash = hash_of(bytes);
  const char *text = bytes.c_str();
  take(text, "\xef\xbb\xbf");
  while (text < bytes.c_str() + bytes.size()) {
    file.line_starts.push_back(text - bytes.c_str());
    file.directives.back().length++;
    read_directive(text, file);
    text += strcspn(text, "\r\n");
    text += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
  }
  return file;
}

} // namespace

const source_text *text_of(const std::string &name) {
  static std::unordered_map<std::string, std::optional<source_text>> known;
  const auto [entry, added] = known.try_emplace(name);
  if (added)
    entry->second = read_source(name);
  return entry->second ? &*entry->second : nullptr;
}

std::string find_named_file(const std::string &named, const std::string &compiled) {
  return text_of(named) ? named : (std::filesystem::path(compiled).parent_path() / named).string();
}

} // namespace papiinstr
