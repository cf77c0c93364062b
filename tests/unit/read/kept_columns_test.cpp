// A wide file whose needed counters are parsed as it is loaded.

#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/formats/any_file.hpp>

#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace {

using namespace wavemeter::detail;

/// Column 4 has text in row 6000; the others have counts, decimals and blanks.
class wide_file {
 public:
  wide_file() {
    std::mt19937 random{5};
    std::string text = "Dispatch_ID,Kernel_Name,A_sum,B[0],FAULTY,b[1],C,D,UNUSED\n";
    for (std::size_t row = 0; row < rows; ++row) {
      const auto count = [&] { return concat(random() >> random() % 32, random() % 2 == 0 ? ".0" : ""); };
      text += concat(row, ",\"k<", random() % 9, ", 2>\",", count(), ',', count(), ',',
                     row == 6000 ? "oops" : count(), ',', row % 7 == 0 ? "" : count(), ',', count(), ',',
                     random() % 99, ".25,", count(), '\n');
    }
    path_ = folder_.write("pmc_perf.csv", text);
  }

  pass_data read(bool knows_job, std::size_t room = max_packed_bytes) {
    wavemeter::load_options options{.run = {.threads = 3}};
    if (knows_job)
      options.needs = [](auto) { return wavemeter::counter_needs{{"a", "B_sum", "FAULTY", "C", "D"}}; };
    column_keeper keeper{options, room};
    return read_any_file(input_text::of_file(path_, false), file_origin::named_by_user, options, keeper)
        .passes.at(0);
  }

  static std::vector<std::vector<double>> values(const pass_data& pass,
                                                 const std::vector<column_id>& columns) {
    auto found = whole_columns(*pass.source, columns, rows);
    for (std::vector<double>& column : found) std::ranges::replace_if(column, is_missing, -1);
    return found;
  }

  void cut_short() { std::filesystem::resize_file(path_, 1000); }

 private:
  static constexpr std::size_t rows = 9000;

  test::scratch_folder folder_;
  std::filesystem::path path_;
};

}  // namespace

TEST_CASE("needed counters have the file's values, and need the file no more") {
  wide_file file;
  const std::vector<column_id> needed{2, 3, 5, 6, 7};
  const pass_data plain = file.read(false);
  const pass_data kept = file.read(true);
  const pass_data too_large = file.read(true, 1000);
  const auto expected = wide_file::values(plain, needed);
  CHECK(wide_file::values(too_large, needed) == expected);
  CHECK(wide_file::values(kept, {8, 2}) == wide_file::values(plain, {8, 2}));
  CHECK_THROWS_WITH(wide_file::values(kept, {4}),
                    Catch::Matchers::Matches(".*pmc_perf.csv:6002:5: .*'oops'.*"));

  file.cut_short();
  CHECK(wide_file::values(kept, needed) == expected);
  const auto says_changed = Catch::Matchers::EndsWith("the file changed while it was in use; load it again");
  CHECK_THROWS_WITH(wide_file::values(kept, {8}), says_changed);
  CHECK_THROWS_WITH(wide_file::values(too_large, needed), says_changed);
}
