#include "files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

namespace test {

std::filesystem::path source_folder() { return WAVEMETER_SOURCE_DIR; }

scratch_folder::scratch_folder() {
  std::string name = std::filesystem::temp_directory_path() / "wavemeter-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot make " + name};
  path_ = name;
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path scratch_folder::write(const std::filesystem::path& name, std::string_view content) {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream{file, std::ios::binary} << content;
  return file;
}

}  // namespace test
