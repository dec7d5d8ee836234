cmake_minimum_required(VERSION 3.16)
project(user CXX)

find_package(gradcast 99 QUIET)
if(gradcast_FOUND)
  message(FATAL_ERROR "gradcast claims to be version 99")
endif()
find_package(gradcast ${WANTED_VERSION} REQUIRED)
find_package(gradcast REQUIRED COMPONENTS static)

# No C++ standard is set here: the targets bring theirs.
add_executable(shared main.cpp)
target_link_libraries(shared PRIVATE gradcast::gradcast)
add_executable(static main.cpp)
target_link_libraries(static PRIVATE gradcast::static)
