# In examples/nn:
#   go tool opgen build --cpp --dest build
#   cmake -S program -B build/program -DCMAKE_PREFIX_PATH=$PWD/build
#   cmake --build build/program && build/program/fit
cmake_minimum_required(VERSION 3.16)
project(fit LANGUAGES CXX)

find_package(nn_ops REQUIRED)

add_executable(fit fit.cc)
target_link_libraries(fit PRIVATE nn_ops::nn_ops)
target_compile_options(fit PRIVATE -Wall -Wextra -Werror)
