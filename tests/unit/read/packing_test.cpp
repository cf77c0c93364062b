// What is packed comes back bit for bit, and takes little room.

#include <wavemeter/read/packed/growing_column.hpp>
#include <wavemeter/read/packed/launch_table.hpp>
#include <wavemeter/read/packed/packed_source.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

#include "support/catch.hpp"

namespace {

using namespace wavemeter::detail;

std::uint64_t pattern_of(double value) { return std::bit_cast<std::uint64_t>(value); }

/// Whole numbers of any width, step and offset; in half of the columns, with some values that are none.
std::vector<double> awkward_column(std::mt19937_64& random, std::size_t rows) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array odd{missing_value, -0.0,   0.1,    infinity,   -infinity,
                           1e300,         5e-324, 0x1p52, 0x1p53 + 2, -1.0};
  const std::array offsets{0.0, 0.0, -7.0, 0.5, 1.3e16, odd.at(random() % odd.size())};
  const double offset = offsets.at(random() % offsets.size());
  const std::uint64_t mask = (std::uint64_t{1} << random() % 56) - 1;
  const int step = static_cast<int>(random() % 3 == 0 ? random() % 20 : 0);
  const bool is_mixed = random() % 2 == 0;
  std::vector<double> values(rows);
  for (double& value : values) {
    value = offset + std::ldexp(static_cast<double>(random() & mask), step);
    if (is_mixed && random() % 100 == 0) value = odd.at(random() % odd.size());
  }
  return values;
}

auto members_of(const launch& each) {
  const auto pattern = [](double value) {
    return pattern_of(is_missing(value) ? missing_value : value + 0.0);
  };
  return std::tuple{each.id,
                    each.kernel,
                    each.gpu,
                    each.process,
                    each.correlation,
                    pattern(each.grid),
                    pattern(each.workgroup),
                    pattern(each.start),
                    pattern(each.end),
                    pattern(each.duration)};
}

}  // namespace

TEST_CASE("a packed table gives every double back, for rows in any order") {
  std::mt19937_64 random{1};
  for (int round = 0; round < 200; ++round) {
    constexpr std::size_t columns = 9;
    packed_table packed;
    common_layout common;
    std::vector<double> all;
    for (int block = 0; block < 4; ++block) {
      const std::size_t rows = 1 + random() % block_rows;
      std::vector<double> values(rows * columns);
      for (std::size_t column = 0; column < columns; ++column) {
        const std::vector<double> own =
            random() % 3 == 0 ? std::vector<double>(rows) : awkward_column(random, rows);
        for (std::size_t row = 0; row < rows; ++row) values[row * columns + column] = own[row];
      }
      packed.add_block(values, columns, round % 4 < 2 ? &common : nullptr);
      all.insert(all.end(), values.begin(), values.end());
    }
    const std::array<column_id, columns> opened{8, 0, 1, 2, 3, 4, 5, 7, 6};
    std::vector<row_index> rows(block_rows);
    for (row_index& row : rows) row = static_cast<row_index>(random() % packed.size());
    if (round % 2 == 0) std::ranges::sort(rows);
    std::array<const double*, columns> out{};
    const auto reader = open_packed(packed, opened);
    reader->read({.rows = rows}, out);
    std::vector<std::uint64_t> found;
    std::vector<std::uint64_t> expected;
    for (std::size_t i = 0; i < rows.size() * columns; ++i) {
      found.push_back(pattern_of(out.at(i % columns)[i / columns]));
      expected.push_back(pattern_of(all[rows[i / columns] * columns + opened.at(i % columns)]));
    }
    REQUIRE(found == expected);
  }
}

TEST_CASE("long rows are packed in whole bytes, and come back alike on every CPU") {
  const instruction_set with =
      std::min(GENERATE(instruction_set::portable, instruction_set::avx2, instruction_set::avx512),
               best_instruction_set());
  std::mt19937_64 random{4};
  constexpr std::size_t columns = 150;
  constexpr std::size_t rows = 300;
  for (int round = 0; round < 6; ++round) {
    std::vector<double> values(rows * columns);
    for (std::size_t column = 0; column < columns; ++column) {
      const std::vector<double> own =
          random() % 3 == 0 ? std::vector(rows, random() % 2 == 0 ? 0 : 64.5) : awkward_column(random, rows);
      for (std::size_t row = 0; row < rows; ++row) values[row * columns + column] = own[row];
    }
    packed_table packed;
    common_layout common;
    // In half of the rounds, the layout grows on the way.
    if (round % 2 == 0) common.fitting(values, columns);
    for (std::size_t first = 0; first < rows; first += 30)
      packed.add_block(std::span{values}.subspan(first * columns, 30 * columns), columns, &common);

    const row_layout& layout = packed.block(9).layout();
    REQUIRE(layout.in_bytes);
    std::vector<unsigned char> bytes(layout.row_bytes + byte_packer::overrun);
    layout.in_bytes->pack(&values[270 * columns], bytes.data(), with);
    CHECK(std::equal(bytes.begin(), bytes.end() - byte_packer::overrun, packed.block(9).row_at(0)));

    std::vector<column_id> opened(columns);
    std::iota(opened.begin(), opened.end(), 0);
    std::ranges::shuffle(opened, random);
    opened.resize(columns - 20);
    const auto reader = open_packed(packed, opened, with);
    for (const std::size_t count : {block_rows, std::size_t{77}, std::size_t{3}}) {
      std::vector<row_index> chosen(count);
      for (row_index& row : chosen) row = static_cast<row_index>(random() % rows);
      std::ranges::sort(chosen);
      std::vector<const double*> out(opened.size());
      reader->read({.rows = chosen}, out);
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < count * opened.size(); ++i)
        wrong += pattern_of(out[i / count][i % count]) !=
                         pattern_of(values[chosen[i % count] * columns + opened[i / count]])
                     ? 1U
                     : 0U;
      REQUIRE(wrong == 0);
    }
  }
}

TEST_CASE("a layout in bytes takes no value that it would change") {
  const instruction_set with =
      std::min(GENERATE(instruction_set::portable, instruction_set::avx512), best_instruction_set());
  const byte_packer packer{std::array<packed_field, 3>{
      {{.width = 8}, {.base = 7}, {.byte = 1, .width = packed_field::whole_word}}}};
  const auto takes = [&](double count, double constant) {
    std::vector<double> rows;
    for (int row = 0; row < 5; ++row)
      rows.insert(rows.end(), {row == 2 ? count : 255, row == 4 ? constant : 7, 0.1});
    return packer.takes(rows, with);
  };
  CHECK(takes(0, 7));
  for (const double other : {256.0, -1.0, 0.5, -0.0, 0x1p52, 0x1p53 + 2, 1e300, missing_value}) {
    CHECK_FALSE(takes(other, 7));
    CHECK_FALSE(takes(0, other));
  }
}

TEST_CASE("a row takes the bits in which its columns vary") {
  std::vector<double> values;
  for (unsigned row = 0; row < block_rows; ++row)
    values.insert(values.end(), {0, missing_value, 1.3e15 + row, 65536.0 * (row % 16), 64.0 * (row % 16)});
  CHECK(tightest_layout(values, 5)->row_bytes == 2);
}

TEST_CASE("blocks share a layout until it is too narrow, or far too wide") {
  const auto rows_of = [](double first, double second) {
    std::vector<double> values(std::size_t{4} * 32, first);
    std::fill_n(values.begin(), 4, second);
    return values;
  };
  common_layout common;
  const auto first = common.fitting(rows_of(255, 1), 4);
  CHECK(first->row_bytes == 4);
  CHECK(common.fitting(rows_of(7, 7), 4) == first);
  CHECK(common.fitting(rows_of(1024, 1), 4)->row_bytes == 6);
  CHECK(common.fitting(rows_of(1, missing_value), 4)->row_bytes == 32);
  CHECK(common.fitting(rows_of(255, 1), 4)->row_bytes == 4);
}

TEST_CASE("a growing column takes values in any order") {
  std::mt19937_64 random{2};
  growing_column column;
  std::vector<double> expected;
  for (const double value : awkward_column(random, 3000)) {
    const std::size_t row = random() % 400 == 0 ? random() % (expected.size() + 600) : expected.size();
    expected.resize(std::max(expected.size(), row + 1), missing_value);
    column.set(row, expected[row] = value);
  }
  REQUIRE(column.size() == expected.size());
  for (std::size_t row = 0; row < expected.size(); ++row)
    REQUIRE(pattern_of(column.at(row)) == pattern_of(expected[row]));
  std::vector<double> part(expected.size() - 99);
  column.read(100, part.size(), part.data());
  CHECK(is_missing(part.back()));
  CHECK(std::ranges::equal(std::span{part}.first(part.size() - 1), std::span{expected}.subspan(100), {},
                           pattern_of, pattern_of));
}

TEST_CASE("a table of launches gives each one back, and knows their order") {
  std::mt19937_64 random{3};
  for (int round = 0; round < 20; ++round) {
    constexpr std::size_t count = 600;
    const auto starts = awkward_column(random, count);
    const auto durations = awkward_column(random, count);
    const auto others = awkward_column(random, count);
    std::vector<launch> expected;
    launch_table whole;
    launch_table chunk;
    for (std::size_t i = 0; i < count; ++i) {
      launch each{.id = round % 2 == 0 ? 0xFFFFFF00 + i : random() >> 1U,
                  .kernel = static_cast<std::uint32_t>(random() % 2),
                  .gpu = round % 4 == 0 && i >= 300 ? ~0U : 2U,
                  .correlation = static_cast<std::uint32_t>(random()),
                  .grid = others[i],
                  .start = starts[i],
                  .end = round % 3 == 0 ? others[i] : starts[i] + durations[i] + 2,
                  .duration = durations[i]};
      (i < 300 ? whole : chunk).push_back(each);
      if (i >= 300) std::tie(each.kernel, each.process) = std::pair{7 - each.kernel, 5U};
      expected.push_back(each);
    }
    chunk.seal();
    whole.append(chunk, {.kernels = {7, 6}, .processes = {5}});
    REQUIRE(std::ranges::equal(whole, expected, {}, members_of, members_of));
    const std::size_t first = random() % count;
    std::vector<std::uint64_t> ids(count - first);
    std::vector<double> kernels(ids.size());
    std::vector<double> grids(ids.size());
    whole.read_ids(first, ids);
    whole.read(launch_column::kernel, first, kernels);
    whole.read(launch_column::grid, first, grids);
    const auto rest = std::span{expected}.subspan(first);
    CHECK(std::ranges::equal(ids, rest, {}, {}, &launch::id));
    CHECK(std::ranges::equal(kernels, rest, {}, {}, [](const launch& each) { return 1.0 * each.kernel; }));
    CHECK(std::ranges::equal(grids, rest, {}, pattern_of,
                             [](const launch& each) { return pattern_of(each.grid); }));
    CHECK(whole.is_in_id_order() == (round % 2 == 0));
    CHECK(whole.is_of_one_gpu() == (round % 4 != 0));
  }
}
