# The core as WebAssembly. scripts/build-web configures this with Emscripten, and supplies LIBRARY_SOURCES.
cmake_minimum_required(VERSION 3.22)
file(STRINGS ../CMakeLists.txt project_line REGEX "^project")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${project_line}")
project(cyk_web VERSION ${version} LANGUAGES C CXX)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH PROJECT_SOURCE_DIR)

set(LIBRARY_SOURCES "" CACHE PATH "Holds the sources of fmtlib, pugixml and utf8proc, a folder each")
set(SYSTEM_HEADERS /usr/include CACHE PATH "Holds the headers of Boost, Highway and PEGTL")
set(CYK_UNITY ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Oz -DNDEBUG -msimd128 -fwasm-exceptions)
include(../cmake/sources.cmake)

# Emscripten must not see the system's own C library, so it gets links to just these.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(library boost hwy tao)
  file(CREATE_LINK ${SYSTEM_HEADERS}/${library} ${PROJECT_BINARY_DIR}/include/${library} SYMBOLIC)
endforeach()
add_library(libraries STATIC
  ${LIBRARY_SOURCES}/fmtlib/src/format.cc ${LIBRARY_SOURCES}/pugixml/src/pugixml.cpp ${LIBRARY_SOURCES}/utf8proc/utf8proc.c)
target_include_directories(libraries SYSTEM PUBLIC
  ${PROJECT_BINARY_DIR}/include ${LIBRARY_SOURCES}/fmtlib/include ${LIBRARY_SOURCES}/pugixml/src ${LIBRARY_SOURCES}/utf8proc)
# Boost 1.74 would use a class that libc++ no longer has.
target_compile_definitions(libraries PUBLIC UTF8PROC_STATIC PUGIXML_NO_XPATH BOOST_NO_CXX98_FUNCTION_BASE)

add_executable(cyk engine/bindings.cpp)
cyk_add_folder(cyk src)
cyk_list_commands(cyk)
get_target_property(sources cyk SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/terminal/")
set_target_properties(cyk PROPERTIES SOURCES "${sources}" SUFFIX .js)
# All else is built for size, since it has to be downloaded.
list(FILTER sources INCLUDE REGEX "/src/kernels/")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(cyk PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(cyk PRIVATE CYK_VERSION="${PROJECT_VERSION}")
target_link_libraries(cyk PRIVATE libraries embind)
target_link_options(cyk PRIVATE -Oz -msimd128 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sINITIAL_MEMORY=32MB -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0)
