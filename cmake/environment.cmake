# Where the program's libraries come from a conda environment, they need its libstdc++, and the
# program then runs with its OpenMP too. Sets `environment` to that folder.
find_path(environment conda-meta/history PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH NO_CACHE)
if(environment)
  link_directories(${environment}/lib)
  if(EXISTS ${environment}/lib/libgomp.so)
    set(OpenMP_gomp_LIBRARY ${environment}/lib/libgomp.so)
  endif()
endif()
