"""Projects that take wavemeter's source get the library and nothing else."""

import shutil

from consumer import ConsumerTest
from support import SOURCE

# The headers that the project includes need none of these.
ABSENT = [f"CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Catch2", "CLI11", "yaml-cpp", "SQLite3", "Python3")]


class Source(ConsumerTest):
    def test_add_subdirectory(self):
        self.check_main_job("subdirectory", f"WAVEMETER={SOURCE}", *ABSENT)
        self.assertIn("Total Tests: 0", self.call("ctest", "--test-dir", "build", "-N"))
        self.assertEqual([path.name for path in self.tmp.glob("build/**/*.cpp.o")], ["main_job.cpp.o"])

    def test_fetch_content(self):
        # A repository of the files as they are now, committed or not.
        repository = self.tmp / "wavemeter"
        shutil.copytree(SOURCE, repository, ignore=shutil.ignore_patterns(".*", "build", "build-*", "node_modules"))
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        self.call(*git, "init", "-b", "main")
        self.call(*git, "add", ".")
        self.call(*git, "-c", "commit.gpgsign=false", "commit", "-m", "Snapshot")
        # It ends in add_subdirectory, whose test compiles the same headers.
        commands = self.configure("fetch", f"WAVEMETER={repository.as_uri()}", *ABSENT)
        self.assertRegex(commands, r"_deps/wavemeter-src/include .*main_job\.cpp")
        self.assertIn("Total Tests: 0", self.call("ctest", "--test-dir", "build", "-N"))
