# How the project builds its own programs. None of this reaches a consumer.

find_package(fmt 9 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(SQLite3 REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(wavemeter_warnings INTERFACE)
target_compile_options(wavemeter_warnings INTERFACE -Wall -Wextra -Wconversion $<$<BOOL:${WAVEMETER_WERROR}>:-Werror>)

# Every .ipp file, compiled once.
file(GLOB definitions CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/wavemeter/*/*.ipp)
set(sources)
foreach(definition IN LISTS definitions)
  set(source ${PROJECT_BINARY_DIR}/compiled/${definition}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${definition}>\n")
  list(APPEND sources ${source})
endforeach()
add_library(wavemeter_own STATIC ${sources})
target_compile_definitions(wavemeter_own PUBLIC WAVEMETER_SEPARATE_COMPILATION)
target_link_libraries(wavemeter_own PUBLIC wavemeter::wavemeter wavemeter_warnings fmt::fmt
                                           yaml-cpp ZLIB::ZLIB SQLite::SQLite3)

# wavemeter_program(NAME SOURCE...): a program in build/bin that uses the separately compiled library.
function(wavemeter_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE wavemeter_own)
endfunction()
