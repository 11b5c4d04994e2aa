find_package(benchmark REQUIRED)
add_executable(api_bench api_bench.cpp)
target_link_libraries(api_bench PRIVATE cyk::cyk benchmark::benchmark_main)
