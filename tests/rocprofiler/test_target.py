"""The CMake target, in a user's project that finds a stand-in for the SDK's package."""

import json
import subprocess

from support import SOURCE, ProgramTest

PACKAGE = f"""
add_library(rocprofiler-sdk::rocprofiler-sdk INTERFACE IMPORTED)
target_include_directories(rocprofiler-sdk::rocprofiler-sdk INTERFACE "{SOURCE}/tests/rocprofiler/fake")
"""
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(user CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(WAVEMETER_COMPONENTS rocprofiler)
add_subdirectory("{SOURCE}" wavemeter)
add_library(tool MODULE "{SOURCE}/examples/library/rocprofiler_tool.cpp")
target_link_libraries(tool PRIVATE wavemeter::rocprofiler)
"""


class Target(ProgramTest):
    def configure(self, definition):
        self.write("CMakeLists.txt", PROJECT)
        self.write("sdk/rocprofiler-sdk-config.cmake", PACKAGE)
        return subprocess.run(["cmake", "-B", "build", definition], cwd=self.tmp, capture_output=True, text=True)

    def test_it_is_all_that_a_header_only_tool_needs(self):
        self.assertEqual(self.configure(f"-Drocprofiler-sdk_DIR={self.tmp}/sdk").returncode, 0)
        commands = json.loads((self.tmp / "build/compile_commands.json").read_text())
        (tool,) = (each for each in commands if each["file"].endswith("rocprofiler_tool.cpp"))
        done = subprocess.run(f"{tool['command']} -fsyntax-only", shell=True, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[:2000])

    def test_without_the_sdk_it_names_the_package(self):
        self.assertIn("rocprofiler-sdk", self.configure("-DCMAKE_DISABLE_FIND_PACKAGE_rocprofiler-sdk=ON").stderr)
