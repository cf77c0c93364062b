#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/ext/hip.hpp>

#include <support/catch.hpp>

namespace wm = wavemeter;
using launches = wm::schema<"launches">;

TEST_CASE("the real runtime has no device past its last") {
  CHECK_THROWS_WITH(wm::hip::system_of_device(wm::hip::device_count()), mentions("there is no HIP device"));
}

TEST_CASE("timing works with a device, and is an error without one") {
  wm::recorder<launches> recorder{{launches::Duration}};
  const auto time_nothing = [&] { wm::hip::timed_launch{recorder, "nothing"}.finish(); };
  if (wm::hip::device_count() == 0) {
    CHECK_THROWS_WITH(time_nothing(), mentions("hipEventCreate failed"));
    CHECK(recorder.results().dispatches() == 0);
  } else {
    time_nothing();
    CHECK(recorder.results().values()[0].value() >= 0);
  }
}

TEST_CASE("so does a timer") {
  const auto time_nothing = [] {
    wm::hip::timer timer{wm::recorder<launches>{{launches::Duration}}, 2};
    for (int i = 0; i < 5; ++i) timer.start("nothing").finish();
    return timer.results().dispatches();
  };
  if (wm::hip::device_count() == 0) {
    CHECK_THROWS_WITH(time_nothing(), mentions("hipEventCreate failed"));
  } else {
    CHECK(time_nothing() == 5);
  }
}
