// Each fast path gives what the plain one beside it gives.

#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/cell.hpp>
#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace {

using namespace wavemeter::detail;

std::string random_text(std::mt19937& random, std::size_t size, std::string_view alphabet) {
  std::string text(size, ' ');
  for (char& c : text) c = alphabet[random() % alphabet.size()];
  return text;
}

/// Puts `text` among bytes that would change the result if they were looked at.
std::string_view surrounded(padded_buffer& buffer, const std::string& text, char around) {
  buffer.reserve(text.size());
  std::fill_n(buffer.data() - text_padding, text.size() + 2 * text_padding, around);
  text.copy(buffer.data(), text.size());
  return {buffer.data(), text.size()};
}

/// The counts that AVX2 must take.
std::int64_t short_count(std::string_view field) {
  return field.size() <= 16 ? quick_count(field) : not_a_count;
}

std::vector<std::string> fields_of(const csv_row& row) {
  std::vector<std::string> fields;
  fields.reserve(row.fields);
  for (std::size_t i = 0; i < row.fields; ++i) fields.emplace_back(row.field(i));
  return fields;
}

using text_rows = std::vector<std::vector<std::string>>;

class row_collector final : public chunk_parser {
 public:
  explicit row_collector(text_rows& all) : all_{&all} {}
  void take(const csv_row& row) override { rows_.push_back(fields_of(row)); }
  void hand_over() override { all_->insert(all_->end(), rows_.begin(), rows_.end()); }

 private:
  text_rows* all_;
  text_rows rows_;
};

text_rows scanned(const std::string& text, unsigned threads, std::uint64_t chunk_bytes) {
  const auto file = open_csv({"t.csv", text}, [](auto) { return true; });
  text_rows rows;
  scan_in_chunks(
      *file, {}, {.threads = threads}, [&](unsigned) { return std::make_unique<row_collector>(rows); },
      chunk_bytes);
  return rows;
}

}  // namespace

TEST_CASE("the vectorised splitter agrees with the plain one, and takes every ordinary row") {
  std::mt19937 random{1};
  padded_buffer buffer;
  csv_row plain;
  csv_row quick{.starts = std::vector<std::uint32_t>(1000)};
  const instruction_set with =
      std::min(GENERATE(instruction_set::avx2, instruction_set::avx512), best_instruction_set());
  const bool has_fast_path = with != instruction_set::portable;
  const std::string alphabet =
      std::string(90, 'x') + std::string(GENERATE(8U, 30U, 120U), ',') + "\"\"\"\"\r\n\xFF";
  for (int round = 0; round < 1500; ++round) {
    const auto text = surrounded(buffer, random_text(random, random() % 400, alphabet), ",\n\""[round % 3]);
    const bool ordinary = split_plainly(text, ',', plain) == split_end::at_newline && !plain.spans_lines;
    REQUIRE(split_quickly(text, ',', {}, quick, with) == (ordinary && has_fast_path));
    if (!ordinary || !has_fast_path) continue;
    REQUIRE(quick.text == plain.text);
    REQUIRE(fields_of(quick) == fields_of(plain));

    const auto field = static_cast<std::uint32_t>(random() % plain.fields);
    std::ranges::fill(quick.starts, 0);
    REQUIRE(split_quickly(text, ',', {std::span{&field, 1}, plain.fields}, quick, with));
    REQUIRE(quick.fields == plain.fields);
    REQUIRE(quick.field(field) == plain.field(field));
  }
}

TEST_CASE("a count read eight digits at a time is the number that the plain reader gives") {
  std::mt19937 random{2};
  padded_buffer buffer;
  const std::string alphabet = "01234567890123456789012345678901234567890123456789./: -e\xB0";
  for (int round = 0; round < 20000; ++round) {
    const std::string digits = random_text(random, random() % 19, alphabet);
    const auto text = surrounded(buffer, digits + (round % 2 == 0 ? ".0" : ""), "7.\xFF"[round % 3]);
    const std::int64_t count = quick_count(text);
    if (!digits.empty() && digits.size() <= 16 && std::ranges::all_of(digits, is_digit)) REQUIRE(count >= 0);
    if (count == not_a_count) continue;
    REQUIRE(static_cast<double>(count) == read_cell(text, {.decimal_mark = '.'}).value);
    REQUIRE(static_cast<double>(count) == read_cell(text, {.decimal_mark = ','}).value);
  }
}

TEST_CASE("a tile's counts are those that are read one by one") {
  std::mt19937 random{4};
  std::array<padded_buffer, std::tuple_size_v<row_tile>> buffers;
  const std::vector<column_id> fields{3, 0, 1};
  block_buffer values{fields.size()};
  std::vector<column_id> declined;
  row_tile tile;
  csv_row probe{.starts = std::vector<std::uint32_t>(100)};
  const bool has_fast_path = split_quickly(surrounded(buffers[0], "a\n", ' '), ',', {}, probe);
  std::string alphabet = "./: e\xB0";
  for (int i = 0; i < 100; ++i) alphabet += "0123456789";
  for (int round = 0; round < 3000; ++round) {
    for (std::size_t i = 0; i < tile.size(); ++i) {
      std::string line;
      for (int field = 0; field < 4; ++field) {
        const std::size_t size = random() % 40 == 0 ? random() % 40 : 1 + random() % 16;
        line += concat(random_text(random, size, alphabet), random() % 3 == 0 ? ".0" : "",
                       field < 3 ? ',' : '\n');
      }
      split_plainly(surrounded(buffers.at(i), line, "7\n\xFF"[round % 3]), ',', tile.at(i));
    }
    quick_counts(tile, fields, values, 8, declined);
    for (column_id column = 0; column < fields.size(); ++column) {
      const auto count_in = [&](const csv_row& row) { return short_count(row.field(fields[column])); };
      const bool are_counts = std::ranges::count(tile, not_a_count, count_in) == 0 && has_fast_path;
      REQUIRE(std::ranges::count(declined, column) == (are_counts ? 0 : 1));
      for (std::size_t i = 0; i < tile.size() && are_counts; ++i)
        REQUIRE(values.column(column)[8 + i] == static_cast<double>(count_in(tile.at(i))));
    }
  }
}

TEST_CASE("a few fields of a very long row are found") {
  std::mt19937 random{6};
  padded_buffer buffer;
  const instruction_set with =
      std::min(GENERATE(instruction_set::avx2, instruction_set::avx512), best_instruction_set());
  const auto text = surrounded(buffer, random_text(random, 40'000, "0123456789,") + '\n', ',');
  csv_row plain;
  split_plainly(text, ',', plain);
  std::vector<std::uint32_t> wanted;
  for (std::uint32_t field = 0; field < plain.fields; field += static_cast<std::uint32_t>(1 + random() % 30))
    wanted.push_back(field);
  const field_filter filter{wanted, plain.fields};
  REQUIRE(filter.is_sparse());
  csv_row quick{.starts = std::vector<std::uint32_t>(plain.starts.size())};
  REQUIRE(split_quickly(text, ',', filter, quick, with) == (with != instruction_set::portable));
  for (std::size_t i = 0; i < wanted.size() && with != instruction_set::portable; ++i)
    REQUIRE(quick.field(wanted[i]) == plain.field(wanted[i]));
}

TEST_CASE("a row's counts are those that are read one by one") {
  std::mt19937 random{5};
  padded_buffer buffer;
  const instruction_set with =
      std::min(GENERATE(instruction_set::avx2, instruction_set::avx512), best_instruction_set());
  csv_row row;
  for (int round = 0; round < 600; ++round) {
    const bool is_clean = round % 3 == 0;
    const std::size_t longest = round % 2 == 0 ? 7 : 16;
    std::string line;
    std::vector<column_id> fields;
    for (column_id field = 0, count = static_cast<column_id>(random() % 200); field < count; ++field) {
      const bool is_odd = !is_clean && random() % 15 == 0;
      const std::string text = is_odd ? random_text(random, random() % 20, "111111./: e\xB0")
                                      : random_text(random, 1 + random() % longest, "0123456789");
      // AVX2 may decline a field of over 16 bytes.
      line += concat(text, random() % 3 == 0 && (!is_clean || text.size() <= 14) ? ".0" : "", ',');
      if (field % 100 < 60 && random() % 4 != 0) fields.push_back(field);
    }
    if (round % 10 == 1) std::ranges::shuffle(fields, random);
    split_plainly(surrounded(buffer, line, "7\n\xFF"[round % 3]), ',', row);
    std::vector<double> values(fields.size());
    std::vector<column_id> declined(fields.size());
    declined.resize(quick_counts(row, fields, values.data(), declined.data(), with));
    if (is_clean && with != instruction_set::portable) REQUIRE(declined.size() == fields.size() % 4);
    for (column_id i = 0; i < fields.size(); ++i) {
      const std::int64_t count = quick_count(row.field(fields[i]));
      if (std::ranges::count(declined, i) != 1)
        REQUIRE((count >= 0 && values[i] == static_cast<double>(count)));
    }
  }
}

TEST_CASE("eight fields are taken together if each is a count") {
  std::mt19937 random{7};
  padded_buffer buffer;
  const instruction_set with =
      std::min(GENERATE(instruction_set::portable, instruction_set::avx2), best_instruction_set());
  const eight_fields fields{7, 0, 2, 3, 1, 6, 5, 4};
  const std::array<std::string, 8> odd{
      "", ".0", "0", "0.", "9007199254740993", "1.5", "-1", std::string(257, '1')};
  csv_row row;
  for (int round = 0; round < 4000; ++round) {
    std::string line;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const std::string digits = random_text(random, 1 + random() % 14, "0123456789");
      line += concat(
          random() % 10 == 0 ? odd.at(random() % odd.size()) : digits + (random() % 3 == 0 ? ".0" : ""), ',');
    }
    split_plainly(surrounded(buffer, line, "7\n\xFF"[round % 3]), ',', row);
    const auto count_in = [&](column_id field) { return quick_count(row.field(field)); };
    std::array<double, 8> values{};
    const bool is_taken = all_counts(row, fields, values, with);
    REQUIRE(is_taken == (std::ranges::count(fields, not_a_count, count_in) == 0));
    for (std::size_t i = 0; i < fields.size() && is_taken; ++i)
      REQUIRE(values.at(i) == static_cast<double>(count_in(fields.at(i))));
  }
}

TEST_CASE("names that differ in their length and one letter have different hashes") {
  // Sets of counters are told apart by their hashes alone.
  std::vector<std::size_t> hashes;
  for (std::size_t zeros = 0; zeros < 40; ++zeros) {
    for (char digit = '1'; digit <= '9'; ++digit)
      hashes.push_back(string_hash{}(concat('k', digit, std::string(zeros, '0'))));
    hashes.push_back(string_hash{}(concat('k', std::string(zeros, '0'))));
  }
  std::ranges::sort(hashes);
  CHECK(std::ranges::adjacent_find(hashes) == hashes.end());
}

TEST_CASE("a file that changes while it is scanned is an error") {
  test::scratch_folder folder;
  std::string text = "a,b\n";
  while (text.size() < 1'000'000) text += concat(std::string(1000, 'x'), ",2\n");
  const auto path = folder.write("t.csv", text);
  const auto file = open_csv(input_text::of_file(path, false), [](auto) { return true; });
  const std::size_t size = GENERATE_COPY(text.size() / 2, text.size() + 1);
  text_rows rows;
  const auto change_late = [&](double done) {
    if (done > 0.3) std::filesystem::resize_file(path, size);
  };
  CHECK_THROWS_WITH(scan_in_chunks(*file, {}, {.progress = change_late},
                                   [&](unsigned) { return std::make_unique<row_collector>(rows); }),
                    Catch::Matchers::EndsWith("the file changed while it was in use; load it again"));
}

TEST_CASE("chunks of any size give the file's rows, though quotes hold what looks like rows") {
  std::mt19937 random{3};
  text_rows expected;
  std::string text = "a,b\n";
  for (int row = 0; row < 200; ++row) {
    expected.push_back({std::to_string(row),
                        '"' + replace_all(random_text(random, random() % 12, "1,\n\""), "\"", "\"\"") + '"'});
    text += expected.back()[0] + ',' + expected.back()[1] + (row % 7 == 0 ? "\r\n\n" : "\n");
  }
  for (const unsigned chunk_bytes : {5U, 17U, 64U, 301U, 100'000U}) {
    CHECK(scanned(text, 1, chunk_bytes) == expected);
    CHECK(scanned(text, 3, chunk_bytes) == expected);
  }
}

TEST_CASE("the first fault in a file is reported, whichever thread finds one first") {
  std::string text = "a,b\n";
  for (int row = 0; row < 30'000; ++row) text += row >= 25'000 && row % 500 == 0 ? "1\n" : "1,2\n";
  CHECK_THROWS_WITH(scanned(text, 3, 4096), mentions("t.csv:25002:1: the line has 1 field and the header 2"));
}

TEST_CASE("numbers are read in each spelling, and doubtful ones are not guessed") {
  const number_style point{.decimal_mark = '.'};
  const number_style comma{.decimal_mark = ','};
  CHECK(read_cell(" \"0.00000000e+00\" ", point).value == 0);
  CHECK(read_cell("\"1,234,567.5\"", point).value == 1234567.5);
  CHECK(read_cell("1 234,5", comma).value == 1234.5);
  CHECK(read_cell("1,5E+03", comma).value == 1500);
  CHECK(read_cell("1,234", comma).value == 1.234);
  CHECK(read_cell("0.234", comma).value == 0.234);
  CHECK(read_cell("1,234", point).kind == cell_kind::ambiguous);
  CHECK(read_cell("1.234", comma).kind == cell_kind::ambiguous);
  CHECK(read_cell("1,234", {.decimal_mark = '.', .proven = true}).value == 1234);
  CHECK(read_cell("13386742234691895", point).exact == 13386742234691895U);
  CHECK(read_cell("-nan", point).kind == cell_kind::blank);
  for (const char* text : {"12x", "1,23,4", "1.2.3", "0x10", "5%", "1e999", "-", "1 2"})
    CHECK(read_cell(text, point).kind == cell_kind::text);
}

TEST_CASE("a kernel has one name under all its decorations") {
  for (const char* name : {"_Z7vecCopyPdS_i.kd", "vecCopy(double*, double*, int) [clone .kd]",
                           "vecCopy(double*, double*, int) (.kd)", "_Z7vecCopyPdS_i"}) {
    CHECK(clean_kernel_name(name) == "vecCopy(double*, double*, int)");
  }
  CHECK(clean_kernel_name("f.kd") == "f");
  CHECK(clean_kernel_name("_Znot") == "_Znot");
}

TEST_CASE("a name that would double in size 36 times is left mangled") {
  std::string name = "_Z1f1AIiiE";
  for (const char part : std::string_view{"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"})
    name += concat("S_IS", part, "_S", part, "_E");
  CHECK(clean_kernel_name(name.substr(0, 20)) == "f(A<int, int>, A<A<int, int>, A<int, int> >)");
  CHECK(clean_kernel_name(name) == name);
}
