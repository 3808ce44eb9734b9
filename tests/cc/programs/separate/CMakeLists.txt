cmake_minimum_required(VERSION 3.18)
project(separate LANGUAGES C CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(shapes STATIC shapes.cu)
add_executable(app main.cu count.c)
set_target_properties(shapes app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(app PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(app PRIVATE shapes)
