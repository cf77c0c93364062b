"""The example of `measure`, with the real HIP runtime."""

import os
import unittest

from sdk_support import BUILT, SdkTest


@unittest.skipUnless((BUILT / "sdk_hip_example").exists() or os.environ.get("CI") == "true", "it is not built")
class HipExample(SdkTest):
    def test_it_has_its_kernel_and_needs_no_gpu_to_start(self):
        self.assertIn(b"amdgcn-amd-amdhsa", (BUILT / "sdk_hip_example").read_bytes())
        done = self.run_program(BUILT / "sdk_hip_example", status=0)
        self.assertIn("There is no GPU here", done.stdout)
