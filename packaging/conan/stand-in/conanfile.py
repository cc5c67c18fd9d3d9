"""Gives a library of the system the name of a Conan package, so that nothing is downloaded.

Export it once for each name: `conan export . --name fmt`.
"""

import subprocess

from conan import ConanFile
from conan.tools.gnu import PkgConfig

MODULES = {
    "cli11": "CLI11",
    "editline": "libedit",
    "eigen": "eigen3",
    "gumbo-parser": "gumbo",
    "highway": "libhwy",
    "libyaml": "yaml-0.1",
    "md4c": "md4c-html",
    "utf8proc": "libutf8proc",
    "xxhash": "libxxhash",
}
# The CMake package and target of those that are not called name::name.
CMAKE_NAMES = {
    "cli11": ("CLI11", "CLI11::CLI11"),
    "eigen": ("Eigen3", "Eigen3::Eigen"),
    "libcurl": ("CURL", "CURL::libcurl"),
    "openssl": ("OpenSSL", "OpenSSL::Crypto"),
    "zlib": ("ZLIB", "ZLIB::ZLIB"),
}


class StandIn(ConanFile):
    package_type = "static-library"

    @property
    def module(self) -> str:
        return MODULES.get(self.name, self.name)

    def set_version(self) -> None:
        command = ("pkg-config", "--modversion", self.module)
        self.version = subprocess.check_output(command, text=True).strip()

    def package_info(self) -> None:
        self.cpp_info.includedirs = []
        self.cpp_info.libdirs = []
        PkgConfig(self, self.module).fill_cpp_info(self.cpp_info, is_system=True)
        self.cpp_info.set_property("pkg_config_name", self.module)
        if self.name in CMAKE_NAMES:
            package, target = CMAKE_NAMES[self.name]
            self.cpp_info.set_property("cmake_file_name", package)
            self.cpp_info.set_property("cmake_target_name", target)
