# Installs the build, moves the result, and builds and runs the embed example and the manual's examples from there.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(directory ${BUILD}/tests/system/package/installed)
set(prefix "${directory}/moved here")
file(REMOVE_RECURSE ${directory})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${directory}/first OUTPUT_QUIET)
file(RENAME ${directory}/first ${prefix})

set(ENV{CMAKE_PREFIX_PATH} ${prefix})
foreach(other IN LISTS PREFIXES)
  set(ENV{CMAKE_PREFIX_PATH} $ENV{CMAKE_PREFIX_PATH}:${other})
endforeach()
foreach(project ${prefix}/share/wave64/examples/embed ${CMAKE_CURRENT_LIST_DIR}/documented_api)
  cmake_path(GET project FILENAME name)
  run(${CMAKE_COMMAND} -S ${project} -B ${directory}/${name} -G Ninja
      -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_BUILD_TYPE=None)
  run(${CMAKE_COMMAND} --build ${directory}/${name})
  run(${directory}/${name}/${name})
endforeach()
run(${prefix}/bin/wave64 run ${prefix}/share/wave64/examples/saxpy/job.json)
file(REMOVE_RECURSE ${directory})
