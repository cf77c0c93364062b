find_package(Catch2 REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(shared ${PROJECT_SOURCE_DIR}/../shared)

# Optimising the tests' own code takes far longer than it saves.
add_compile_options(-O0)

add_library(test_main STATIC support/main.cpp support/files.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS WAVEMETER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(Catch2_VERSION VERSION_LESS 3)
  target_link_libraries(test_main PUBLIC Catch2::Catch2)
else()
  target_link_libraries(test_main PUBLIC Catch2::Catch2WithMain)
endif()

# A Catch2 program for each folder of unit/.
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

# add_python_test(GROUP FILE): runs a unittest file, which can import cli/support.py.
function(add_python_test group script)
  get_filename_component(module ${script} NAME_WE)
  get_filename_component(folder ${script} DIRECTORY)
  string(REPLACE test_ ${group}. name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module} WORKING_DIRECTORY ${folder})
  set(environment WAVEMETER_BIN=${PROJECT_BINARY_DIR}/bin PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${group}
                                          SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endfunction()

# Tests through the real programs.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(cli ${script})
endforeach()

add_test(NAME generated.arch COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/configs/generate.py --check)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
add_dependencies(unit_tests fuzz_replay)
