# How sources are found: a new file, command or test folder needs no edit to the build.

# Adds every source under `folder` to `target`, with a unity file for each folder.
function(cyk_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REPLACE "/" "-" group ${parent})
    # A kernel includes itself once for each SIMD target, so it must stand alone.
    if(parent MATCHES "^src/kernels")
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    else()
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CYK_UNITY} UNITY_BUILD_MODE GROUP)
  if(NOT CYK_UNITY AND target STREQUAL "cyk_core")
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <functional> <map>
      <memory> <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)
  endif()
endfunction()

# Each src/commands/NAME_command.cpp defines NAME_command(); the registry includes this list of them. Any further
# arguments name commands to leave out.
function(cyk_list_commands target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/commands/*_command.cpp)
  foreach(name IN LISTS ARGN)
    list(FILTER files EXCLUDE REGEX "/${name}_command\\.cpp$")
  endforeach()
  list(TRANSFORM files REPLACE ".*/(.*)\\.cpp" "CYK_COMMAND(\\1)")
  list(JOIN files "\n" lines)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/command_list.inc CONTENT "${lines}\n")
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
