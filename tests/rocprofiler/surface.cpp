// Every public name of ext/rocprofiler.hpp, as a program would write it.

#include "started_runtime.hpp"

#include <support/catch.hpp>

#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/ext/rocprofiler.hpp>

namespace {

TEST_CASE_METHOD(test::runtime, "the options of measure and of a tool") {
  using mi300 = wavemeter::gfx942;
  const wavemeter::catalog& builtin = wavemeter::catalog::builtin();
  const auto is_scale = [](std::string_view name) { return name.starts_with("scale"); };
  const wavemeter::rocprofiler::measure_options options{.per = wavemeter::normalization::per_wave,
                                                        .average = wavemeter::averaging::pooled,
                                                        .metrics = &builtin,
                                                        .kernels = is_scale,
                                                        .patience = std::chrono::seconds{30}};
  const auto body = [] {
    fake_sdk::run({.values = {{"SQ_WAVES", 4}, {"SQ_INSTS", 100}}});
    fake_sdk::run({.kernel = "other", .values = {{"SQ_WAVES", 1}, {"SQ_INSTS", 1}}});
  };
  CHECK(wavemeter::rocprofiler::measure<mi300>({mi300::SQ_INSTS / wavemeter::spec::denom}, body, options)
            .values()[0]
            .value() == 25);
  CHECK(wavemeter::rocprofiler::measure_panels({"0"}, body, options).dispatches() == 1);

  std::string failure;
  const wavemeter::rocprofiler::tool_options mistaken{
      .blocks = {"no such panel"},
      .per = options.per,
      .average = options.average,
      .metrics = &builtin,
      .alike = wavemeter::like_launches::same_kernel,
      .kernels = is_scale,
      .on_finish = [](const wavemeter::summary&) {},
      .on_failure = [&](std::string_view why) { failure = why; }};
  CHECK(wavemeter::rocprofiler::tool_options{}.alike == wavemeter::like_launches::same_shape);
  CHECK(wavemeter::rocprofiler::tool(nullptr, mistaken) == nullptr);
  CHECK(failure.starts_with("nothing is counted: "));
}

}  // namespace
