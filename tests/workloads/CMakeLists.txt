# The project's own regression suite: AMD's test profiles against their saved speed-of-light results.
# After a deliberate change to a formula, build the target update_saved_results and review the diff.
include(${PROJECT_SOURCE_DIR}/cmake/wavemeter_add_workload_tests.cmake)

if(IS_DIRECTORY ${shared}/workloads OR "$ENV{CI}" STREQUAL "true")
  wavemeter_add_workload_tests(ROOT ${shared}/workloads SAVED saved SUITE suite.txt PROGRAM wavemeter_cli LABELS workloads)
  add_custom_target(update_saved_results
                    COMMAND wavemeter_cli check ${shared}/workloads --saved saved --suite suite.txt --update
                            --state ${CMAKE_CURRENT_BINARY_DIR}/last-run
                    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
else()
  add_test(NAME workload.all COMMAND ${CMAKE_COMMAND} -E echo "skipped: needs ../shared")
  set_tests_properties(workload.all PROPERTIES SKIP_REGULAR_EXPRESSION skipped LABELS workloads)
endif()
