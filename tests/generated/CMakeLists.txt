# The committed headers are what configs/generate.py makes of configs/.
wavemeter_program(describe_configs ${PROJECT_SOURCE_DIR}/configs/describe.cpp)
set_target_properties(describe_configs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME generated.arch COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/configs/generate.py --check
                                     --describer $<TARGET_FILE:describe_configs>)
add_python_test(generated ${CMAKE_CURRENT_SOURCE_DIR}/test_generator.py)
