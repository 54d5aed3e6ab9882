// Parses, edits and prints JSON, some of it malformed.
#include <cstdio>
#include <nlohmann/json.hpp>

static void edit(const char *text) {
  nlohmann::json value = nlohmann::json::parse(text);
  value["sizes"].push_back(value.at("sizes").at(1).get<double>() / 3);
  value["name"] = "queue";
  std::puts(value.dump(2).c_str());
}

int main() {
  for (const char *text : {R"({"sizes": [1, 2.5e3, -7], "on": true, "text": "caf\u00e9"})",
                           R"({"sizes": [1]})", R"({"sizes": [1, "two"]})", R"({"sizes": [1, })"}) {
    try {
      edit(text);
    } catch (const std::exception &error) {
      std::puts(error.what());
    }
  }
}
