# How the project builds its own programs. None of this reaches a consumer.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(wavemeter_warnings INTERFACE)
target_compile_options(wavemeter_warnings INTERFACE -Wall -Wextra -Wconversion $<$<BOOL:${WAVEMETER_WERROR}>:-Werror>)
target_link_libraries(wavemeter_compiled PRIVATE wavemeter_warnings)

add_library(wavemeter_own INTERFACE)
target_link_libraries(wavemeter_own INTERFACE wavemeter::compiled wavemeter_warnings)

# A target's files compile as one, which reads and instantiates their headers once and halves the time. So names in
# unnamed namespaces must be unique within a target.
if(NOT WAVEMETER_INCREMENTAL)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# wavemeter_program(NAME SOURCE...): a program in build/bin that uses the separately compiled library.
function(wavemeter_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE wavemeter_own)
endfunction()
