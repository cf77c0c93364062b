// Runs the fuzz targets on the corpus, and on each input cut short at many places, without libFuzzer.

#include "targets.hpp"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "../support/files.hpp"

namespace {

/// Returns the number of inputs.
int replay(const char* name, void (*target)(std::string_view)) {
  constexpr std::size_t cuts = 24;
  int inputs = 0;
  for (const auto& file :
       std::filesystem::directory_iterator{test::source_folder() / "tests/fuzz/corpus" / name}) {
    std::printf("%s\n", file.path().c_str());
    std::ostringstream bytes;
    bytes << std::ifstream{file.path(), std::ios::binary}.rdbuf();
    const std::string text = bytes.str();
    for (std::size_t cut = 0; cut <= cuts; ++cut) target(text.substr(0, text.size() * cut / cuts));
    ++inputs;
  }
  return inputs;
}

}  // namespace

int main() {
  const bool found_inputs = replay("formula", fuzz::formula) > 0 && replay("metrics", fuzz::metrics) > 0 &&
                            replay("csv", fuzz::csv) > 0 && replay("annotations", fuzz::annotations) > 0;
  return found_inputs ? 0 : 1;
}
