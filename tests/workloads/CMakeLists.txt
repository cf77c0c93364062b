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
  add_test(NAME workload.all WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND sh ../parity/with_shared.sh ${shared}/workloads $<TARGET_FILE:wavemeter_cli> check ${shared}/workloads
                   --saved saved --suite suite.txt --state ${CMAKE_CURRENT_BINARY_DIR}/last-run)
  set_tests_properties(workload.all PROPERTIES SKIP_RETURN_CODE 77 LABELS workloads)
endif()

add_test(NAME workload.summaries WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
         COMMAND sh ../parity/with_shared.sh ${shared}/workloads $<TARGET_FILE:test_summaries> [shared])
set_tests_properties(workload.summaries PROPERTIES SKIP_RETURN_CODE 77 LABELS workloads)
