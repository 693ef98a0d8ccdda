set(CMAKE_INSTALL_MESSAGE NEVER)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(quia_python MODULE NO_EXTRAS EXCLUDE_FROM_ALL core/convert.cpp core/module.cpp)
set_target_properties(quia_python PROPERTIES OUTPUT_NAME _core)
target_compile_definitions(quia_python PRIVATE QUIA_VERSION="${PROJECT_VERSION}")
target_link_libraries(quia_python PRIVATE quia Boost::headers)
add_dependencies(quia_python quia_web)
# Another module in the same process may hold another CaDiCaL.
target_link_options(quia_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# This component is what a wheel holds, and what the tests import.
install(TARGETS quia_python LIBRARY DESTINATION quia COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_BINARY_DIR}/web/widget.js DESTINATION quia COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY quia DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
quia_install_notices(quia/licences COMPONENT python EXCLUDE_FROM_ALL)

if(QUIA_TESTS)
  set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
  add_custom_target(quia_python_site
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${site}
    COMMAND ${CMAKE_COMMAND} -DCMAKE_INSTALL_PREFIX=${site} -DCOMPONENT=python -P cmake_install.cmake
    DEPENDS quia_python
    VERBATIM)

  add_executable(python_overhead EXCLUDE_FROM_ALL ../bench/python_overhead.cpp)
  target_link_libraries(python_overhead PRIVATE quia)
  add_custom_target(bench_python
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${site} ${Python_EXECUTABLE} bench/python_overhead.py $<TARGET_FILE:python_overhead>
    DEPENDS quia_python_site python_overhead
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    USES_TERMINAL VERBATIM)
endif()
