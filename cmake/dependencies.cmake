# The libraries of the core, as one target. Nothing is vendored or downloaded.
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pegtl REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
# Headers only: Highway's shared library calibrates a timer as it loads, which costs every run 3 ms.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
# utf8proc ships no CMake package.
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

add_library(cyk_dependencies INTERFACE)
target_include_directories(cyk_dependencies SYSTEM INTERFACE ${HIGHWAY_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(cyk_dependencies INTERFACE
  Boost::headers CLI11::CLI11 fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json taocpp::pegtl pugixml::pugixml TBB::tbb
  Threads::Threads ${UTF8PROC_LIBRARY})
