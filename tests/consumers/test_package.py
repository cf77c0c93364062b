"""The tarball and the .deb hold all that a user needs."""

import os
import shutil
import unittest

from consumer import ConsumerTest
from support import BIN, SOURCE

INSTALLED = [
    "bin/wavemeter",
    "bin/gemm-log",
    "bin/onednn-log",
    "include/wavemeter/wavemeter.hpp",
    "share/man/man1/wavemeter.1",
    "share/bash-completion/completions/wavemeter",
    "share/doc/wavemeter/LICENSE",
]
# This halves the time that wavemeter::compiled takes. The project's own build compiles its units separately.
ONE_UNIT = ["CMAKE_UNITY_BUILD=ON", "CMAKE_UNITY_BUILD_BATCH_SIZE=0"]


class Package(ConsumerTest):
    def pack(self, generator, pattern):
        self.call("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-G", generator, "-B", self.tmp / "packed")
        return next(self.tmp.glob(f"packed/{pattern}"))

    def test_the_unpacked_tarball_serves_cmake_and_pkg_config(self):
        prefix = self.tmp / "unpacked"
        prefix.mkdir()
        self.call("tar", "-xf", self.pack("TGZ", "*.tar.gz"), "-C", prefix, "--strip-components=1")
        for name in INSTALLED:
            self.assertGreater((prefix / name).stat().st_size, 0, name)

        folders = f"CMAKE_PREFIX_PATH={prefix}", f"WORKLOADS={self.tmp}/workloads", f"SAVED={self.tmp}/saved"
        self.check_main_job("package", *folders, *ONE_UNIT)
        self.call(prefix / "bin/wavemeter", "check", "workloads", "--saved", "saved", "--update")
        self.assertIn("0 tests failed out of 3", self.call("ctest", "--test-dir", "build"))

        environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "share/pkgconfig")}
        flags = self.call("pkg-config", "--cflags", "--libs", "wavemeter", env=environment).split()
        self.call(os.environ.get("CXX", "c++"), "-std=c++20", SOURCE / "examples/library/one_record.cpp", *flags)
        self.assertEqual(self.call("./a.out"), self.run_program("example_one_record").stdout)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") or os.environ.get("CI") == "true", "needs dpkg-dev")
    def test_the_deb_has_the_files_and_names_its_libraries(self):
        deb = self.pack("DEB", "*.deb")
        listing = self.call("dpkg-deb", "--contents", deb)
        for name in INSTALLED:
            self.assertIn(f"./usr/{name}", listing)
        self.assertIn("libsqlite3", self.call("dpkg-deb", "--field", deb, "Depends"))
