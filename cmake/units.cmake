# Most of a kernel file's time goes on the standard headers, which nvcc reads four times, so files
# are compiled together. An operation's versions use the same names for their parts, so a unit
# takes at most one file of a folder. The first is the source and the rest are included by option:
# with no generated file, a compiler cache serves every build folder.
#
# A file's unit comes from a hash of its path, so a new file changes one unit, or a few where files
# of its own folder have to make way. COUNT is the number of units that the hash chooses among.
#
#   add_in_units(TARGET OPTION COUNT FILE...)
#
# The target's KERNELSCOPE_UNITS gets an entry for each unit: its files, separated by spaces.
function(add_in_units target option count)
  set(units)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file PARENT_PATH folder)
    if(NOT CMAKE_UNITY_BUILD)
      set(folder "")
    endif()
    string(MD5 hash ${file})
    string(SUBSTRING ${hash} 0 6 hash)
    math(EXPR unit "0x${hash} % ${count}")
    while("/${folder}" IN_LIST folders_${unit})
      math(EXPR unit "${unit} + 1")
    endwhile()
    list(APPEND folders_${unit} "/${folder}")
    list(APPEND unit_${unit} ${file})
    list(APPEND units ${unit})
  endforeach()
  list(REMOVE_DUPLICATES units)

  foreach(unit IN LISTS units)
    list(JOIN unit_${unit} " " entry)
    set_property(TARGET ${target} APPEND PROPERTY KERNELSCOPE_UNITS ${entry})
    list(TRANSFORM unit_${unit} PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
    list(POP_FRONT paths source)
    list(TRANSFORM paths PREPEND ${option}=)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${paths}")
  endforeach()
endfunction()
