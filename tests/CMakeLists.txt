find_package(Catch2 REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

include(support/python_tests.cmake)

# Debian 12's plain clang++ is older than those that are supported.
find_program(WAVEMETER_CLANG NAMES clang++-15 clang++)

set(shared ${PROJECT_SOURCE_DIR}/../shared)

# Optimising the tests' own code takes far longer than it saves.
add_compile_options(-O0)

set(WAVEMETER_CATCH_MAIN "" CACHE FILEPATH "Another build's tests/libcatch_main.a, to use instead of compiling it again")
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  set(catch_main Catch2::Catch2WithMain)
elseif(WAVEMETER_CATCH_MAIN)
  set(catch_main ${WAVEMETER_CATCH_MAIN})
else()
  add_library(catch_main STATIC support/main.cpp)
  target_link_libraries(catch_main PRIVATE Catch2::Catch2)
  set(catch_main catch_main)
endif()

add_library(test_main STATIC support/files.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PRIVATE WAVEMETER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Catch2 comes last, so that the linker keeps this build's copy of each inline function, with its sanitizer's checks.
target_link_libraries(test_main PUBLIC Catch2::Catch2 INTERFACE wavemeter::compiled ${catch_main})

# One Catch2 program per folder of unit/.
add_custom_target(unit_tests)
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS unit/${area}/*.cpp)
  wavemeter_program(test_${area} ${sources})
  target_link_libraries(test_${area} PRIVATE test_main)
  set_target_properties(test_${area} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(unit_tests test_${area})
  add_test(NAME unit.${area} COMMAND test_${area})
  set_tests_properties(unit.${area} PROPERTIES LABELS unit)
endforeach()

# Tests through the real programs.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(cli ${script})
endforeach()

# A slow test has its seconds as COST, so that it starts first and leaves no core idle at the end.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
add_dependencies(unit_tests fuzz_replay)
