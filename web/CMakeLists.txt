# Bundles the page and the notebook widget. The packages are installed in the build tree, and not beside the sources.
find_program(NODE_PROGRAM NAMES node nodejs REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)

add_custom_command(
  OUTPUT packages.stamp
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json .
  COMMAND ${NPM_PROGRAM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp
  DEPENDS package.json package-lock.json
  COMMENT "Installing the page's packages with npm"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* ${PROJECT_SOURCE_DIR}/examples/*)
add_custom_command(
  OUTPUT assets.cpp widget.js
  COMMAND ${NODE_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/build.js ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS packages.stamp build.js ${sources}
  COMMENT "Bundling the page"
  VERBATIM)
add_custom_target(quia_web ALL DEPENDS assets.cpp widget.js)
