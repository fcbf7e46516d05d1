# find_package(NAME) defines the target NAME::NAME: the shared library and its headers.

if(NOT TARGET ${CMAKE_FIND_PACKAGE_NAME}::${CMAKE_FIND_PACKAGE_NAME})
  get_filename_component(_opgen_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(${CMAKE_FIND_PACKAGE_NAME}::${CMAKE_FIND_PACKAGE_NAME} SHARED IMPORTED)
  set_target_properties(${CMAKE_FIND_PACKAGE_NAME}::${CMAKE_FIND_PACKAGE_NAME} PROPERTIES
    IMPORTED_LOCATION "${_opgen_prefix}/lib/lib${CMAKE_FIND_PACKAGE_NAME}.so"
    IMPORTED_SONAME "lib${CMAKE_FIND_PACKAGE_NAME}.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_opgen_prefix}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
  unset(_opgen_prefix)
endif()
