add_executable(compare compare.cpp)
target_link_libraries(compare PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

add_executable(scale scale.cpp)
target_link_libraries(scale PRIVATE fmt::fmt)

find_library(BUDDY_LIBRARY bdd REQUIRED)
add_executable(baseline baseline.cpp)
target_link_libraries(baseline PRIVATE quia_read quia_engine fmt::fmt ${BUDDY_LIBRARY})

add_executable(absence absence.cpp)
target_link_libraries(absence PRIVATE quia fmt::fmt)

add_executable(invariants invariants.cpp)
target_link_libraries(invariants PRIVATE quia CLI11::CLI11 fmt::fmt)
