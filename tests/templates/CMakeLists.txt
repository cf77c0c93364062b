# Instantiates every metric of every arch, so it is kept out of the sanitizers' builds.
wavemeter_program(test_templates every_metric.cpp)
target_link_libraries(test_templates PRIVATE test_main)
set_target_properties(test_templates PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME templates.synthetic COMMAND test_templates)
add_test(NAME templates.dense COMMAND sh ${PROJECT_SOURCE_DIR}/tests/parity/with_shared.sh ${shared}/workloads
                                      $<TARGET_FILE:test_templates> [shared])
set_tests_properties(templates.dense PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(templates.synthetic templates.dense PROPERTIES LABELS templates)

add_python_test(templates ${CMAKE_CURRENT_SOURCE_DIR}/test_guest.py)
set_property(TEST templates.guest APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
