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

# Loading libraries and relocating the program take a third of a short run. SQLite and zlib read the files of
# strangers, so they stay shared, and get the system's fixes.
if(WAVEMETER_QUICK_START AND CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_BUILD_TYPE STREQUAL Release)
  include(CheckLinkerFlag)
  target_link_options(wavemeter_cli PRIVATE -no-pie LINKER:--as-needed)
  get_target_property(yaml_target wavemeter::yaml INTERFACE_LINK_LIBRARIES)
  list(GET yaml_target -1 yaml_target)
  get_target_property(yaml_library ${yaml_target} LOCATION)
  foreach(library IN LISTS yaml_library re2_LINK_LIBRARIES)
    # Only the archive beside the library is sure to fit its headers, and it must need no others.
    string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive "${library}")
    string(MAKE_C_IDENTIFIER "WAVEMETER_LINKS${archive}" links)
    set(whole "LINKER:--whole-archive,${archive},--no-whole-archive")
    check_linker_flag(CXX "-no-pie;${whole}" ${links})
    if(${links} AND NOT archive STREQUAL library)
      target_link_options(wavemeter_cli PRIVATE ${whole})
    endif()
  endforeach()
endif()
