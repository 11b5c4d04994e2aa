# The program, the shared library with its headers and package files, the man page and the completions.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(cyk_library SHARED)
set_target_properties(cyk_library PROPERTIES
  OUTPUT_NAME cyk EXPORT_NAME cyk VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(cyk_library PRIVATE cyk_api cyk_core)
target_include_directories(cyk_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(cyk_library PUBLIC cxx_std_20)
add_library(cyk::cyk ALIAS cyk_library)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cyk)
install(TARGETS cyk)
install(TARGETS cyk_library EXPORT cyk INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cyk TYPE INCLUDE)
install(EXPORT cyk NAMESPACE cyk:: FILE cyk-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(cyk-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cyk-config-version.cmake DESTINATION ${package_dir})

# Installs what the program prints for the given arguments.
function(cyk_install_output name destination)
  add_custom_command(OUTPUT manual/${name} DEPENDS cyk COMMAND cyk ${ARGN} > manual/${name})
  add_custom_target(manual_${name} ALL DEPENDS manual/${name})
  install(FILES ${PROJECT_BINARY_DIR}/manual/${name} DESTINATION ${destination})
endfunction()
cyk_install_output(cyk.1 ${CMAKE_INSTALL_MANDIR}/man1 --man-page)
cyk_install_output(cyk.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions --completions bash)
cyk_install_output(_cyk ${CMAKE_INSTALL_DATADIR}/zsh/site-functions --completions zsh)
cyk_install_output(cyk.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d --completions fish)
