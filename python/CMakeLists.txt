find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(quia_python MODULE NO_EXTRAS EXCLUDE_FROM_ALL core/convert.cpp core/module.cpp)
set_target_properties(quia_python PROPERTIES OUTPUT_NAME _core)
target_compile_definitions(quia_python PRIVATE QUIA_VERSION="${PROJECT_VERSION}")
target_link_libraries(quia_python PRIVATE quia Boost::headers)
# Another module in the same process may hold another CaDiCaL.
target_link_options(quia_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# This component is what a wheel holds, and what the tests import.
install(TARGETS quia_python LIBRARY DESTINATION quia COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY quia DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
