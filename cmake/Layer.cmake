# Makes src/NAME a library that may include only itself and the layers that it USES.
# Each layer has an include root of its own, holding one link to its folder, so a wrong arrow fails to compile.
function(quia_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(quia_${name} STATIC ${sources})
  list(TRANSFORM layer_USES PREPEND quia_)
  target_include_directories(quia_${name} PUBLIC ${root})
  target_link_libraries(quia_${name} PUBLIC ${layer_USES} PRIVATE fmt::fmt ${layer_LINKS})
  # For the installed library, which is all the layers in one.
  set_property(GLOBAL APPEND PROPERTY QUIA_LAYERS quia_${name})
  set_property(GLOBAL APPEND PROPERTY QUIA_LINKS fmt::fmt ${layer_LINKS})
endfunction()
