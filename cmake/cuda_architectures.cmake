# Sets `result` to the architectures that suit the GPUs present, as far as `nvcc` knows them.
# CMake's own `native` fails the build for a GPU that is too new or too old, and keeps no PTX
# for the window to show.
function(kernelscope_choose_architectures result nvcc)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    RESULT_VARIABLE no_gpu OUTPUT_VARIABLE answer ERROR_QUIET)
  set(gpus "")
  if(NOT no_gpu)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${answer}")
    string(REPLACE "." "" gpus "${gpus}")
    list(REMOVE_DUPLICATES gpus)
  endif()

  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE answer ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${answer}")
  list(SORT known COMPARE NATURAL)

  set(chosen "")
  foreach(gpu IN LISTS gpus)
    if(gpu LESS 75)
      message(WARNING "A GPU here is sm_${gpu}, and Kernelscope's kernels need sm_75 or later. "
        "Without another GPU, the program runs on the CPU.")
    elseif(gpu IN_LIST known OR NOT known)
      list(APPEND chosen ${gpu})
    else()
      set(nearest 75)
      foreach(architecture IN LISTS known)
        if(architecture LESS gpu)
          set(nearest ${architecture})
        endif()
      endforeach()
      message(WARNING "This CUDA is too old for a GPU here (sm_${gpu}), so it gets the PTX of "
        "sm_${nearest}, which the driver compiles at the first run. A newer CUDA avoids that.")
      list(APPEND chosen ${nearest}-virtual)
    endif()
  endforeach()
  if(NOT chosen)
    set(chosen 90 80 75-virtual)
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
