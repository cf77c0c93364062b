"""The public headers compile together, header-only, whichever come first, under the flags of strict hosts.

The project's own programs cannot show this: in the compiled mode, a header does not bring in its definitions.
"""

import os
import shlex
import shutil
import subprocess
import unittest

from support import SOURCE

PUBLIC = (SOURCE / "tests/surface/headers.txt").read_text(encoding="utf-8").split()
ABSENT = tuple(f"{name}.hpp" for name in os.environ.get("ABSENT_COMPONENTS", "hip benchmark").split())
CXX = os.environ.get("CXX", "c++")
GUEST = ["-Wshadow", "-fno-rtti", "-Werror"]
# Some names in a template are looked up only when it is instantiated.
USES = """
namespace wm = wavemeter;
using gpu = wm::gfx90a;

static_assert(wm::value_of(gpu::TCC_HIT / gpu::TCC_MISS, wm::record{gpu::TCC_HIT = 6, gpu::TCC_MISS = 2}) == 3);

wm::result recorded() {
  wm::recorder<gpu> recorder{{wm::max(gpu::SQ_WAVES), wm::formula<gpu>{"SUM(SQ_WAVES)"}}};
  recorder.commit("kernel", wm::record{gpu::SQ_WAVES = 1});
  return recorder.results().values().front();
}

wm::report loaded() {
  const auto profile = wm::load<gpu>("profile");
  auto launches = profile.dispatches() | wm::views::kernel_named("kernel");
  return wm::evaluate(gpu::metrics::l2::hit_rate, launches) ? wm::analyze(launches) : wm::analyze(profile);
}
"""


class IncludeOrder(unittest.TestCase):
    def check(self, compiler, headers):
        # Last, since it would put all later headers in its own order.
        headers = [*(header for header in headers if not header.endswith(ABSENT)), "wavemeter/wavemeter.hpp"]
        source = "".join(f"#include <{header}>\n" for header in headers) + USES
        command = [compiler, "-std=c++20", "-fsyntax-only", *GUEST, f"-I{SOURCE}/include"]
        command += [*shlex.split(os.environ.get("DEPENDENCY_FLAGS", "")), "-x", "c++", "-"]
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr[:4000])

    def test_sorted(self):
        self.check(CXX, sorted(PUBLIC))

    def test_reversed(self):
        # Each compiler has its own idea of shadowing.
        self.check(shutil.which("clang++-15") or CXX, sorted(PUBLIC, reverse=True))
