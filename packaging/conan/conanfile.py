"""Builds askwell from the checkout that holds this file."""

import re
from pathlib import Path

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd, stdcpp_library
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir
from conan.tools.gnu import PkgConfigDeps
from conan.tools.system.package_manager import Apt

required_conan_version = ">=2.8"

SOURCES = (
    "CMakeLists.txt",
    "LICENSE",
    "capi/*",
    "cmake/*",
    "include/*",
    "models/reader/*",
    "src/*",
)
HEADER_ONLY = ("eigen/[>=3.4 <4]", "highway/[>=1.0.3 <2]", "nlohmann_json/[>=3.11 <4]")
IN_PUBLIC_HEADERS = ("fmt/[>=9]", "utf8proc/[>=2.6 <3]")
CORE = ("xxhash/[>=0.8.1 <1]",)
FORMATS = (
    "expat/[>=2.5 <3]",
    "gumbo-parser/[>=0.10.1 <1]",
    "libyaml/[>=0.2.5 <1]",
    "libzip/[>=1.7 <2]",
    "md4c/[>=0.4.8 <1]",
    "uchardet/[>=0.0.7 <1]",
    "zlib/[>=1.2.11 <2]",
)
PROGRAM = ("editline/[>=3.1 <4]", "libcurl/[>=7.85 <9]", "openssl/[>=3 <4]")
# The upstream names, which CMakeLists.txt asks pkg-config for.
PKG_CONFIG_NAMES = {"editline": "libedit", "libyaml": "yaml-0.1", "uchardet": "uchardet"}


def targets(*references: str) -> list[str]:
    return ["{0}::{0}".format(reference.split("/")[0]) for reference in references]


class Askwell(ConanFile):
    name = "askwell"
    description = "Answers questions from an application's own text"
    license = ("Apache-2.0", "CC-BY-SA-4.0")
    package_type = "library"
    settings = ("os", "arch", "compiler", "build_type")
    options = {"shared": [True, False], "with_formats": [True, False], "with_cli": [True, False]}
    default_options = {"shared": False, "with_formats": True, "with_cli": False}

    @property
    def checkout(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        text = (self.checkout / "CMakeLists.txt").read_text()
        self.version = re.findall(r"project\(askwell VERSION (\S+)", text)[0]

    def export_sources(self) -> None:
        for pattern in SOURCES:
            copy(self, pattern, self.checkout, self.export_sources_folder)

    def layout(self) -> None:
        cmake_layout(self)

    def requirements(self) -> None:
        for reference in HEADER_ONLY + (("cli11/[>=2.1 <3]",) if self.options.with_cli else ()):
            self.requires(reference, libs=False, visible=False)
        # The C++ libraries are static even when the C library is shared.
        for reference in IN_PUBLIC_HEADERS:
            self.requires(reference, transitive_headers=True, transitive_libs=True)
        for reference in CORE + (FORMATS if self.options.with_formats else ()):
            self.requires(reference, transitive_libs=True)
        for reference in PROGRAM if self.options.with_cli else ():
            self.requires(reference, visible=False)

    def system_requirements(self) -> None:
        # No recipe for these two was found in Conan Center.
        csv = ["libcsv-dev"] if self.options.with_formats else []
        Apt(self).install(["libstemmer-dev", *csv], update=True)

    def validate(self) -> None:
        check_min_cppstd(self, 23)
        if self.settings.os != "Linux":
            raise ConanInvalidConfiguration("this recipe supports only Linux")
        if not self.options.with_formats and (self.options.shared or self.options.with_cli):
            raise ConanInvalidConfiguration("shared and with_cli need with_formats")

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(
            ASKWELL_WITH_FORMATS=bool(self.options.with_formats),
            ASKWELL_BUILD_CLI=bool(self.options.with_cli),
            ASKWELL_WITH_STUDIO=False,
            ASKWELL_WITH_TORCH=False,
            CMAKE_UNITY_BUILD=True,
            CMAKE_UNITY_BUILD_BATCH_SIZE=0,
        )
        toolchain.generate()
        CMakeDeps(self).generate()
        modules = PkgConfigDeps(self)
        for package, module in PKG_CONFIG_NAMES.items():
            modules.set_property(package, "pkg_config_name", module)
        modules.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        folder = Path(self.package_folder)
        copy(self, "LICENSE", self.source_folder, folder / "licenses")
        copy(self, "README.md", folder / "share/askwell/reader", folder / "licenses/adapter")
        for unwanted in ("lib/cmake", "lib/pkgconfig", "share"):
            rmdir(self, folder / unwanted)

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "askwell::all")
        self.cpp_info.set_property("pkg_config_name", "askwell-all")
        if self.options.with_cli:
            # Conan leaves a static library's programs off the path.
            self.runenv_info.prepend_path("PATH", str(Path(self.package_folder, "bin")))

        core = self.cpp_info.components["core"]
        core.set_property("cmake_target_name", "askwell::askwell")
        core.libs = ["askwell_core", "askwell_kernels", "askwell_adapter"]
        core.requires = targets(*IN_PUBLIC_HEADERS, *CORE)
        core.system_libs = ["stemmer", "pthread", "m"]
        if not self.options.with_formats:
            return

        formats = self.cpp_info.components["formats"]
        formats.libs = ["askwell_formats"]
        formats.requires = ["core", *targets(*FORMATS)]
        formats.system_libs = ["csv"]

        train = self.cpp_info.components["train"]
        train.libs = ["askwell_train"]
        train.requires = ["core"]
        train.system_libs = ["dl"]

        c = self.cpp_info.components["c"]
        c.set_property("pkg_config_name", "askwell")
        c.libs = ["askwell"]
        if not self.options.shared:
            c.requires = ["formats", "train"]
            core.system_libs.append(stdcpp_library(self))
