// A summary that a release serialized must still open and merge.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/recorder.hpp>

#include <fstream>
#include <sstream>

#include <support/catch.hpp>
#include <support/files.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

TEST_CASE("a summary of format 1 gives the values of the stored sample") {
  std::ostringstream bytes;
  bytes << std::ifstream{test::source_folder() / "tests/stored/summary_1.bin", std::ios::binary}.rdbuf();

  wm::recorder<gpu> recorder{
      {wm::sum(gpu::SQ_WAVES), wm::median(gpu::Duration), wm::max(gpu::SQ_WAVES - wm::avg(gpu::SQ_WAVES))}};
  wm::summary total = recorder.results();
  total.merge(wm::summary::deserialize(bytes.str()));

  CHECK(total.dispatches() == 4);
  CHECK(total.values()[0].value() == 663'552);
  CHECK(total.values()[1].value() == (637'450 + 848'240) / 2.0);
  CHECK(total.values()[2].value() == 524'288 - 663'552 / 4.0);
}
