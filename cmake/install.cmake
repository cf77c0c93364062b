# What `cmake --install` and CPack lay out.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/wavemeter)
configure_package_config_file(cmake/wavemeter-config.cmake.in wavemeter-config.cmake INSTALL_DESTINATION ${package_dir}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
# Every later release keeps an earlier one's programs working.
write_basic_package_version_file(wavemeter-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/wavemeter.pc.in wavemeter.pc @ONLY)

install(DIRECTORY include/wavemeter TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/wavemeter-config.cmake ${PROJECT_BINARY_DIR}/wavemeter-config-version.cmake
              cmake/wavemeter_targets.cmake cmake/wavemeter_add_workload_tests.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/wavemeter.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.py EXCLUDE)

if(WAVEMETER_BUILD_PROGRAMS)
  # Builds all that is installed, and no tests or examples.
  add_custom_target(installable ALL)
  set(programs wavemeter_cli gemm-log onednn-log)
  add_dependencies(installable ${programs})
  install(TARGETS ${programs})

  # printed_file(NAME DESTINATION ARGUMENT...): installs what the program prints for these arguments.
  function(printed_file name destination)
    set(file ${PROJECT_BINARY_DIR}/printed/${name})
    add_custom_command(OUTPUT ${file} COMMAND wavemeter_cli ${ARGN} > ${file} DEPENDS wavemeter_cli)
    add_custom_target(wavemeter_printed_${name} DEPENDS ${file})
    add_dependencies(installable wavemeter_printed_${name})
    install(FILES ${file} DESTINATION ${destination})
  endfunction()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  printed_file(wavemeter.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  printed_file(wavemeter ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The wavemeter authors")
set(CPACK_PACKAGE_VENDOR "The wavemeter authors")
set(CPACK_PACKAGE_DESCRIPTION "A header-only C++20 library, and a command line that analyzes Omniperf,\nrocprof-compute and rocprofv3 profiles.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libboost-dev, libfmt-dev, librange-v3-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libyaml-cpp-dev, zlib1g-dev, libsqlite3-dev, libsimdjson-dev, libbenchmark-dev, libamdhip64-dev")
set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build[^/]*/ /node_modules/)
include(CPack)
