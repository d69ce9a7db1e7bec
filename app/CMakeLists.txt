add_subdirectory(io)
add_subdirectory(pipeline)
add_subdirectory(viewer)
add_subdirectory(cli)
