find_package(GTest REQUIRED)
find_library(BUDDY_LIBRARY bdd REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(quia_tests ${sources})
# Each file keeps its names in `namespace THIS_FILE`, which is one of its own in a batch, and has no name otherwise.
set_target_properties(quia_tests PROPERTIES UNITY_BUILD_UNIQUE_ID THIS_FILE)
if(NOT CMAKE_UNITY_BUILD)
  target_compile_definitions(quia_tests PRIVATE THIS_FILE=)
endif()
target_include_directories(quia_tests PRIVATE .)
target_compile_definitions(quia_tests PRIVATE QUIA_PROGRAM="$<TARGET_FILE:quia_cli>" QUIA_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(quia_tests PRIVATE $<$<CONFIG:Release>:-O1> -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_libraries(quia_tests PRIVATE quia_api quia GTest::gmock_main fmt::fmt nlohmann_json::nlohmann_json ${BUDDY_LIBRARY})
add_dependencies(quia_tests quia_cli)

add_subdirectory(${PROJECT_SOURCE_DIR}/fuzz ${PROJECT_BINARY_DIR}/fuzz)

include(GoogleTest)
gtest_discover_tests(quia_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
