add_executable(compare compare.cpp)
target_link_libraries(compare PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
