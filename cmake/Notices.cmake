# Installs the licences of the libraries that are compiled into quia, where the system keeps them as Debian does.
function(quia_install_notices destination)
  foreach(package libcadical-dev libcli11-dev libhwy-dev nlohmann-json3-dev pybind11-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${destination} RENAME ${package} OPTIONAL ${ARGN})
  endforeach()
endfunction()
