# Every build with tests compiles the target, so that it cannot fall behind. Only one for fuzzing can link it.
add_library(quia_fuzz_target OBJECT readers.cpp)
target_link_libraries(quia_fuzz_target PUBLIC quia_read)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(quia_fuzzer)
  target_link_libraries(quia_fuzzer PRIVATE quia_fuzz_target -fsanitize=fuzzer)
endif()
