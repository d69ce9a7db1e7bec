# Most of a kernel file's time goes on the standard headers, which nvcc reads four times, so files
# are compiled together. An operation's versions use the same names for their parts, so a unit
# takes at most one file of a folder. The first is the source and the rest are included by option:
# with no generated file, a compiler cache serves every build folder.
#
#   add_in_units(TARGET OPTION FILE...)
#
# The target's KERNELSCOPE_UNITS gets an entry for each unit: its files, separated by spaces.
function(add_in_units target option)
  set(files ${ARGN})
  list(LENGTH files count)
  if(CMAKE_UNITY_BUILD)
    # A folder's files are neighbours in the list, so dealing them out in turn parts them.
    set(count 0)
    foreach(file IN LISTS files)
      cmake_path(GET file PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "in_${folder}" in_folder)
      math(EXPR ${in_folder} "0${${in_folder}} + 1")
      if(${in_folder} GREATER count)
        set(count ${${in_folder}})
      endif()
    endforeach()
  endif()

  set(unit 0)
  foreach(file IN LISTS files)
    math(EXPR unit "${unit} % ${count} + 1")
    list(APPEND unit_${unit} ${file})
  endforeach()

  foreach(unit RANGE 1 ${count})
    list(JOIN unit_${unit} " " entry)
    set_property(TARGET ${target} APPEND PROPERTY KERNELSCOPE_UNITS ${entry})
    list(TRANSFORM unit_${unit} PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
    list(POP_FRONT paths source)
    list(TRANSFORM paths PREPEND ${option}=)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${paths}")
  endforeach()
endfunction()
