# Debian's MinGW-w64, with Wine to run what it builds. Only its posix variant has std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# A program then needs none of the compiler's DLLs.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
