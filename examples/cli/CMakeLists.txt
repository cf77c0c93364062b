find_package(CLI11 2.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# Flags, help, completion and error reporting for all of the project's programs.
file(GLOB sources CONFIGURE_DEPENDS command_line/*.cpp)
add_library(command_line STATIC ${sources})
target_include_directories(command_line PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(command_line PUBLIC wavemeter_own PRIVATE CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS *.cpp collect/*.cpp)
wavemeter_program(wavemeter_cli ${sources})
target_link_libraries(wavemeter_cli PRIVATE command_line PkgConfig::re2)
set_target_properties(wavemeter_cli PROPERTIES OUTPUT_NAME wavemeter)
