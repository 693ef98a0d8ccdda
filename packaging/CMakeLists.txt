# What `cmake --install` puts in place, and the Debian package of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS quia_cli)
if(TARGET quia_workbench)
  # `quia serve` looks for it from its own folder.
  install(TARGETS quia_workbench DESTINATION ${CMAKE_INSTALL_BINDIR}/../libexec/quia)
endif()
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME quia)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
quia_install_notices(${CMAKE_INSTALL_DOCDIR}/licences)

add_custom_command(
  OUTPUT quia.1
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:quia_cli> quia.1
  DEPENDS quia_cli manual.sh
  COMMENT "Writing the man page"
  VERBATIM)
add_custom_target(quia_manual ALL DEPENDS quia.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/quia.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# One archive of every layer's objects, so that nothing is compiled twice and no user sees the layers.
get_property(layers GLOBAL PROPERTY QUIA_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(quia_library STATIC ${objects})
set_target_properties(quia_library PROPERTIES OUTPUT_NAME quia EXPORT_NAME quia LINKER_LANGUAGE CXX)
target_compile_features(quia_library INTERFACE cxx_std_20)

# The public headers include no other library's, so a user needs only those that have code to link.
get_property(links GLOBAL PROPERTY QUIA_LINKS)
list(REMOVE_DUPLICATES links)
list(FILTER links EXCLUDE REGEX "^(nlohmann_json::|Boost::headers)")
target_link_libraries(quia_library PRIVATE ${links})
list(FILTER links INCLUDE REGEX "::")
list(TRANSFORM links REPLACE "::.*" "" OUTPUT_VARIABLE dependencies)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/quia)
install(TARGETS quia_library EXPORT quia-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/quia DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT quia-targets NAMESPACE quia:: DESTINATION ${config_folder})
configure_file(quia-config.cmake.in quia-config.cmake @ONLY)
write_basic_package_version_file(quia-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/quia-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/quia-config-version.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The quia authors")
set(CPACK_PACKAGE_DESCRIPTION "It checks SMV models, reaction rules, Boolean networks, graphs, CCS and timed automata,
and answers each failure with a trace and its causes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcadical-dev, libfmt-dev, libpugixml-dev")
include(CPack)
