#include <support/catch.hpp>
#include <wavemeter/data/column_index.hpp>
#include <wavemeter/expr/graph.hpp>

TEST_CASE("a channel is found under any case and alias, and only by its own number") {
  const wavemeter::detail::column_index index{{{"TCC_EA0_RDREQ[7]"},
                                               {"tcc_hit[12]"},
                                               {"TCC_HIT[12]"},
                                               {"TCC_HIT[12]", 1},
                                               {"TCC_HIT[012]"},
                                               {"TCC_HIT[128]"},
                                               {"TCC_HIT"},
                                               {"TCC_HIT[]"},
                                               {"5]"}}};
  CHECK(index.find("TCC_EA_RDREQ[7]") == 0U);
  CHECK(index.find("tcc_ea0_rdreq[7]") == 0U);
  CHECK(index.find("Tcc_Hit[12]") == 1U);
  CHECK(index.find("TCC_HIT[12]") == 2U);
  CHECK(index.find("tcc_hit[12]", 1) == 3U);
  CHECK(index.find("TCC_HIT[012]") == 4U);
  CHECK(index.resolve("TCC_HIT", 128, 0, {}) == std::vector{5U});
  CHECK(index.find("tcc_hit") == 6U);
  CHECK(index.find("TCC_HIT[]") == 7U);
  CHECK(index.find("5]") == 8U);
  for (const char* other : {"TCC_HIT[2]", "TCC_HIT[1012]", "TCC_HIT[13]", "TCC_EA_RDREQ", "TCC_EA_RDREQ[0]"})
    CHECK_FALSE(index.find(other));
}

TEST_CASE("an operation is made once, however many others share its operands") {
  wavemeter::detail::graph nodes;
  std::vector<wavemeter::detail::node_id> columns;
  for (std::uint32_t column = 0; column <= 100; ++column) columns.push_back(nodes.column(column, "X"));
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t column = 0; column < 100; ++column)
      REQUIRE(nodes.apply(wavemeter::detail::op::divide, columns[column], columns.back()) == 101 + column);
  }
}
