# The libraries whose own builds do not serve MinGW, from their sources under SOURCES.
cmake_minimum_required(VERSION 3.25)
project(StippleParts LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

function(add_part name folder)
  cmake_parse_arguments(arg "" "" "FILES;HEADERS" ${ARGN})
  list(TRANSFORM arg_FILES PREPEND ${SOURCES}/${folder}/)
  list(TRANSFORM arg_HEADERS PREPEND ${SOURCES}/${folder}/)
  file(GLOB files ${arg_FILES})
  add_library(${name} STATIC ${files})
  install(TARGETS ${name})
  install(FILES ${arg_HEADERS} TYPE INCLUDE)
endfunction()

add_part(z zlib FILES *.c HEADERS zlib.h zconf.h)
# libpng's asks for it.
file(WRITE ${CMAKE_INSTALL_PREFIX}/lib/pkgconfig/zlib.pc "Name: zlib\nDescription: zlib\nVersion: 1\nLibs: -lz\n")
add_part(bz2 bzip2 FILES blocksort.c bzlib.c *compress.c crctable.c huffman.c randtable.c HEADERS bzlib.h)
add_part(sqlite3 sqlite3 FILES sqlite3.c HEADERS sqlite3.h)
# Under Wine, each overlapped read or write is a call to another process.
target_compile_definitions(sqlite3 PRIVATE SQLITE_WIN32_NO_OVERLAPPED)

add_part(pcl_common liblzf FILES lzf_c.c lzf_d.c)
target_sources(pcl_common PRIVATE pcl_parts.cpp)
# liblzf spells this type as only Microsoft's compiler allows.
target_compile_definitions(pcl_common PRIVATE _int64=__int64)
file(GLOB pcl_headers ${CMAKE_INSTALL_PREFIX}/include/pcl-*)
target_include_directories(pcl_common SYSTEM PRIVATE
  ${SOURCES}/liblzf ${pcl_headers} ${CMAKE_INSTALL_PREFIX}/include ${CMAKE_INSTALL_PREFIX}/include/eigen3)
foreach(name IN ITEMS io kdtree)
  install(FILES $<TARGET_FILE:pcl_common> TYPE LIB RENAME libpcl_${name}.a)
endforeach()
