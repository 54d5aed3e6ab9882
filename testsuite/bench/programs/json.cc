// nlohmann/json builds, prints, parses and compares documents.
#include <nlohmann/json.hpp>

extern "C" long workload(int size) {
  long sum = 0;
  for (int round = 0; round < size; round++) {
    nlohmann::json document;
    for (int i = 0; i < 400; i++)
      document["items"].push_back({{"id", i * 7919 % 1009},
                                   {"name", "item" + std::to_string(i)},
                                   {"weight", i / 7.0},
                                   {"tags", {i, round, nullptr, true}}});
    const std::string text = document.dump(2);
    const nlohmann::json parsed = nlohmann::json::parse(text);
    sum += static_cast<long>(text.size() + nlohmann::json::to_cbor(parsed).size());
    sum += parsed == document;
  }
  return sum;
}
