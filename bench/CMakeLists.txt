add_executable(compare compare.cpp)
target_link_libraries(compare PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

find_library(BUDDY_LIBRARY bdd REQUIRED)
add_executable(baseline baseline.cpp)
target_link_libraries(baseline PRIVATE quia_read quia_engine fmt::fmt ${BUDDY_LIBRARY})
