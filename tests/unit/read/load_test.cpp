// What only a program can see of `load`; tests/cli/test_formats*.py has the formats themselves.

#include <wavemeter/core/result.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/ext/database/sqlite.hpp>
#include <wavemeter/ext/gzip.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/io/input_text.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace {

namespace wm = wavemeter;
using wm::detail::concat;

constexpr unsigned launches_a_rank = 700;

/// Launch n of rank r has A = 1000 r + n and B = 2 A. The second pass is long, in reverse order, and lacks
/// the last launch; only rank 1 has C.
void write_rank(test::scratch_folder& folder, unsigned rank) {
  std::string wide = rank == 1 ? "Dispatch_ID,Kernel_Name,A,C\n" : "Dispatch_ID,Kernel_Name,A\n";
  std::string tall = "Dispatch_ID,Kernel_Name,Counter_Name,Counter_Value\n";
  for (unsigned n = 0; n < launches_a_rank; ++n) {
    wide += concat(2 * n, ",k", n % 5, ',', 1000 * rank + n, rank == 1 ? ",7\n" : "\n");
    const unsigned other = launches_a_rank - 1 - n;
    if (n > 0) tall += concat(other, ",k", other % 5, ",B,", 2 * (1000 * rank + other), '\n');
  }
  folder.write(concat("rank", rank, "/pmc_perf.csv"), wide);
  folder.write(concat("rank", rank, "/more.csv"), tall);
}

wm::system_info completed(wm::system_info system, const wm::detail::system_overrides& overrides = {}) {
  std::vector<std::string> notes;
  wm::detail::complete_system(system, overrides, notes);
  return system;
}

}  // namespace

TEST_CASE("blocks of rows in any order read the right cells across passes and ranks") {
  using namespace wm::detail;
  test::scratch_folder folder;
  for (const unsigned rank : {0U, 1U, 2U}) write_rank(folder, rank);
  const wm::any_profile profile = wm::load(folder.path(), {.run = {.threads = 3}});
  REQUIRE(profile.size() == std::size_t{3} * launches_a_rank);

  const table& data = table_of(profile);
  const std::vector columns{*data.columns().find("A"), *data.columns().find("B"), *data.columns().find("C")};
  const auto reader = data.source().open(columns);
  std::vector<row_index> rows(profile.size());
  std::iota(rows.begin(), rows.end(), 0U);
  if (GENERATE(false, true)) std::shuffle(rows.begin(), rows.end(), std::mt19937{4});
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    const auto block = std::span{rows}.subspan(first, std::min(block_rows, rows.size() - first));
    std::vector<const double*> out(columns.size());
    reader->read({.rows = block}, out);
    const auto found = [&](std::size_t column, std::size_t i) {
      return wm::result{out[column][i]}.value_or(-1);
    };
    for (std::size_t i = 0; i < block.size(); ++i) {
      const unsigned rank = block[i] / launches_a_rank;
      const unsigned n = block[i] % launches_a_rank;
      REQUIRE(found(0, i) == 1000.0 * rank + n);
      REQUIRE(found(1, i) == (n + 1 == launches_a_rank ? -1 : 2 * found(0, i)));
      REQUIRE(found(2, i) == (rank == 1 ? 7 : -1));
    }
  }
}

TEST_CASE("the library joins per GPU and process, and keeps its warnings with the profile") {
  test::scratch_folder folder;
  folder.write("pmc_1/out.csv", "Guid,Dispatch_Id,Agent_Id,Kernel_Name,A\nx,1,2,k,1\ny,1,3,k,2\n");
  folder.write("pmc_2/out.csv",
               "Guid,Dispatch_Id,Agent_Id,Kernel_Name,Counter_Name,Counter_Value\n"
               "v,1,3,k,B,20\nw,1,2,k,B,10\nw,2,2,late,B,99\n");
  const wm::any_profile profile = wm::load(folder.path());
  REQUIRE(profile.size() == 2);
  const auto b = table_of(profile).values("B");
  CHECK(b[0] == 10);
  CHECK(b[1] == 20);
  REQUIRE(profile.warnings().size() == 2);
  CHECK_THAT(profile.warnings()[0], mentions("taken as ranks"));
  CHECK_THAT(profile.warnings()[1], mentions("leaves out 1 of its 2 dispatches"));
}

TEST_CASE("a container that was not opted into is an error that names its header") {
  test::scratch_folder folder;
  const auto packed = folder.write("a/pmc_perf.csv.gz", "\x1F\x8B\x08");
  CHECK_THROWS_WITH(wm::load(packed.parent_path()), mentions("wavemeter/ext/gzip.hpp"));
  CHECK_THROWS_WITH(wm::load(packed, {.formats = {wm::gzip_format()}}), mentions("cut short"));
  CHECK_THROWS_WITH(wm::load(folder.write("b/1.db", "SQLite format 3").parent_path()),
                    mentions("wavemeter/ext/rocpd.hpp"));
}

TEST_CASE("a small profile outlives its files, and a file that is read later must not have changed") {
  test::scratch_folder folder;
  const auto path = folder.write("p.csv", "Dispatch_ID,Kernel_Name,A\n0,k,5\n");
  const wm::any_profile profile = wm::load(path);
  const auto text = wm::detail::input_text::of_file(path, false);
  folder.write("p.csv", "something else");
  CHECK(table_of(profile).values("A")[0] == 5);
  CHECK_THROWS_WITH(text.without_start().head(1), mentions("changed while it was in use"));
}

TEST_CASE("a faulty roofline.csv costs only the ceilings") {
  test::scratch_folder folder;
  folder.write("pmc_perf.csv", "Dispatch_ID,Kernel_Name,A\n0,k,5\n");
  folder.write("roofline.csv", "device,HBMBw,L2Bw\n3,1400.5,0\n");
  const wm::any_profile good = wm::load(folder.path());
  REQUIRE(table_of(good).ceilings().size() == 1);
  CHECK(table_of(good).ceilings()[0].device == 3);
  CHECK(table_of(good).ceilings()[0].values ==
        decltype(wm::detail::measured_ceilings::values){{"HBMBw", 1400.5}});

  folder.write("roofline.csv", "device,HBMBw\n0,fast\n");
  const wm::any_profile faulty = wm::load(folder.path());
  CHECK(table_of(faulty).ceilings().empty());
  REQUIRE(faulty.warnings().size() == 1);
  CHECK_THAT(faulty.warnings()[0], mentions("roofline.csv:2:2"));
}

TEST_CASE("system information is completed from defaults and the GPU table") {
  CHECK(wm::system_of_gpu("mi300x").sqc_per_gpu == 160);
  CHECK_THROWS_WITH(wm::system_of_gpu("MI200"), mentions("MI250X"));
  CHECK(completed({.gpu_arch = "gfx908"}).num_xcd == 1);
  CHECK(completed({.gpu_model = "MI300A_A1"}).cu_per_gpu == 228);
  CHECK(!completed({.gpu_arch = "gfx942", .gpu_model = "MI300"}).cu_per_gpu);

  const wm::system_info partition = completed({.gpu_chip_id = 29857, .cu_per_gpu = 38, .num_xcd = 1});
  CHECK(partition.num_xcd == 1);
  CHECK(partition.total_l2_chan == 16);
}

TEST_CASE("corrections beat the profile and the table, and recompute the bandwidth") {
  const wm::system_info wrong{
      .gpu_chip_id = 29861, .cu_per_gpu = 304, .num_xcd = 1, .max_mclk = 1500, .hbm_bw = 768};
  CHECK(completed(wrong).hbm_bw == 6144);
  CHECK(completed(wrong, {.specs_correction = "num_xcd:2"}).num_xcd == 2);
  CHECK(completed(wrong, {.specs_correction = "max_mclk:1000"}).hbm_bw == 4096);
  CHECK(completed(wrong, {.specs_correction = "num_hbm_channels:64"}).hbm_bw == 3072);
  CHECK(completed(wrong, {.specs_correction = "max_mclk:1000, hbm_bw:5"}).hbm_bw == 5);
  CHECK_THROWS_WITH(completed({}, {.specs_correction = "max_slck:1"}), mentions("did you mean max_sclk"));
  CHECK_THROWS_WITH(completed({}, {.specs_correction = "max_sclk:fast"}), mentions("positive number"));
  CHECK_THROWS_WITH(completed({.gpu_arch = "gfx90a"}, {.gpu = "MI300X"}), mentions("does not fit"));
}

TEST_CASE("the SQLite wrapper keeps values, reports failures and honours read-only") {
  using namespace wm::detail;
  const test::scratch_folder folder;
  const auto path = folder.path() / "a?b#c%20.db";
  sqlite_database writer{path, sqlite_mode::read_write};
  writer.execute("CREATE TABLE t(n UNIQUE, x, name, bytes)");
  sqlite_statement insert = writer.prepare("INSERT INTO t VALUES (?, ?, ?, ?)");
  const std::string bytes{"a\0b", 3};
  insert.bind_integer(1, 13386742234691895)
      .bind_real(2, missing_value)
      .bind_text(3, {})
      .bind_blob(4, bytes)
      .run();
  CHECK_THROWS_WITH(insert.run(), mentions("UNIQUE"));
  CHECK(std::filesystem::exists(path));

  sqlite_database reader{path, sqlite_mode::read_only};
  sqlite_statement row = reader.prepare("SELECT * FROM t");
  REQUIRE(row.step());
  CHECK(row.integer(0) == 13386742234691895);
  CHECK(row.is_null(1));
  CHECK(!row.is_null(2));
  CHECK(row.blob(3) == bytes);
  CHECK(!row.step());
  CHECK_THROWS_WITH(reader.execute("DELETE FROM t"), mentions("readonly"));
}

TEST_CASE("ids and GPUs come back as written, whether or not they follow a rule") {
  using launches = std::vector<std::pair<std::uint64_t, std::uint32_t>>;
  const auto written = GENERATE(launches{{5'000'000'000, 3}, {5'000'000'001, 3}, {5'000'000'002, 3}},
                                launches{{1, 3}, {2, 3}, {4, 3}}, launches{{1, 2}, {1, 3}, {3, 3}});
  std::string text = "Dispatch_ID,GPU_ID,Kernel_Name,SQ_WAVES\n";
  for (const auto& [id, gpu] : written) text += concat(id, ',', gpu, ",k,1\n");
  test::scratch_folder folder;
  folder.write("pmc_perf.csv", text);
  const wm::any_profile profile = wm::load(folder.path());
  launches found;
  for (wm::detail::row_index row = 0; row < profile.size(); ++row)
    found.emplace_back(table_of(profile).id(row).value, table_of(profile).gpu(row).value);
  CHECK(found == written);
}

TEST_CASE("ids and durations are exact beyond the whole numbers of a double") {
  test::scratch_folder folder;
  const std::uint64_t start =
      GENERATE(1ULL, (1ULL << 53U) - 4, (1ULL << 53U) + 1, 1'700'000'000'000'000'001ULL);
  const std::uint64_t id = GENERATE(1ULL, (1ULL << 53U) + 1);
  const wm::any_profile profile = wm::load(folder.write(
      "run.csv",
      concat("Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp,A\n", id,
             ",k,0,64,64,", start, ',', start + 5, ",1\n")));
  CHECK(table_of(profile).id(0).value == id);
  CHECK(table_of(profile).durations() == std::vector{5.0});
}

TEST_CASE("two launches that swap places anywhere in a long pass are matched") {
  constexpr unsigned launches = 10'001;
  const unsigned swapped = GENERATE(0U, 4095U, 4096U, launches - 2);
  std::string main = "Dispatch_ID,Kernel_Name,A\n";
  std::string other = "Dispatch_ID,Kernel_Name,B\n";
  for (unsigned n = 0; n < launches; ++n) {
    const unsigned same = n == swapped ? n + 1 : (n == swapped + 1 ? swapped : n);
    main += concat(n, ",k", n % 2, ',', n, '\n');
    other += concat(n, ",k", same % 2, ',', same, '\n');
  }
  test::scratch_folder folder;
  folder.write("pmc_perf.csv", main);
  folder.write("pmc_perf_1.csv", other);
  const wm::any_profile profile = wm::load(folder.path(), {.run = {.threads = 3}});
  REQUIRE(table_of(profile).values("A").size() == launches);
  CHECK((table_of(profile).values("B") == table_of(profile).values("A")));
}

TEST_CASE("names are in natural order, wherever they start to differ") {
  const std::array names{"r/007", "r/7", "r/19_b", "r/100_a", "r/100_B",
                         "r/110", "r/A", "r/a",    "r/a2",    "R/a10"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < names.size(); ++j)
      CHECK(wm::detail::natural_less(names.at(i), names.at(j)) == (i < j));
  }
}

TEST_CASE("rows of a long file that repeat their launch give what any others do") {
  // Some names start others, and some values are not counts.
  const std::vector<std::string> names{"A", "AB", "\"C,1\"", "D"};
  const std::vector<std::pair<std::string, double>> values{
      {"7", 7}, {"123456789012.0", 123456789012}, {"0.25", 0.25}, {"1e3", 1000}, {"\"8\"", 8}, {"12 ", 12}};
  const std::string end = GENERATE("\n", "\r\n", ",x\n");
  std::mt19937 random{11};
  std::string text = "Dispatch_ID,Kernel_Name,Counter_Name,Counter_Value" + end;
  std::vector<std::vector<double>> expected(names.size());
  for (unsigned id = 0; id < 6000; ++id) {
    std::vector<std::size_t> order{0, 1, 2, 3};
    if (random() % 10 == 0) std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t counter : order) {
      const auto& [written, value] = values[random() % (random() % 4 == 0 ? values.size() : 2)];
      text += concat(id, ",\"k<", id % 3, ", 1>\",", names[counter], ',', written, end);
      expected[counter].push_back(value);
    }
  }
  test::scratch_folder folder;
  folder.write("pmc_perf.csv", text.substr(0, text.size() - 1));
  const wm::any_profile profile = wm::load(folder.path(), {.run = {.threads = GENERATE(1U, 3U)}});
  const std::vector<std::string> columns{"A", "AB", "C,1", "D"};
  for (std::size_t i = 0; i < columns.size(); ++i) CHECK(table_of(profile).values(columns[i]) == expected[i]);
}

TEST_CASE("a faulty row among such rows is still found") {
  using fault = std::pair<std::string, std::string>;
  const auto [last, cause] =
      GENERATE(fault{"2,k,B,4,5\n", "5 fields"}, fault{"2,k,B\n", "cut short"},
               fault{"2,k,B,4.4.4\n", "not a number"}, fault{"2,k,B,4x\n", "not a number"});
  test::scratch_folder folder;
  folder.write("pmc_perf.csv",
               "Dispatch_ID,Kernel_Name,Counter_Name,Counter_Value\n1,k,A,1\n1,k,B,2\n2,k,A,3\n" + last);
  CHECK_THROWS_WITH(wm::load(folder.path()), mentions("pmc_perf.csv:5") && mentions(cause));
}

TEST_CASE("large files that are read side by side tell one rising share") {
  test::scratch_folder folder;
  const std::string kernel(3000, 'k');
  for (const char* counter : {"SQ_WAVES", "SQ_INSTS"}) {
    std::string text = concat("Dispatch_ID,Kernel_Name,", counter, '\n');
    for (unsigned id = 0; id < 3000; ++id) text += concat(id, ',', kernel, ',', id, '\n');
    folder.write(concat("pmc_perf_", counter, ".csv"), text);
  }
  std::vector<double> shares;
  const wm::any_profile profile = wm::load(
      folder.path(), {.run = {.threads = 3, .progress = [&](double share) { shares.push_back(share); }}});
  REQUIRE(shares.size() > 2);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() > 0.999);
  CHECK(shares.back() <= 1);
  CHECK(table_of(profile).values("SQ_WAVES").back() == 2999);
  CHECK(table_of(profile).values("SQ_INSTS").back() == 2999);
}
