"""Links the package from C and from C++. It downloads no model."""

from pathlib import Path

from conan import ConanFile
from conan.tools.build import can_run
from conan.tools.cmake import CMake, cmake_layout


class TestPackage(ConanFile):
    settings = ("os", "arch", "compiler", "build_type")
    generators = ("CMakeDeps", "CMakeToolchain")

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self)

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def test(self) -> None:
        if not can_run(self):
            return
        folder = Path(self.build_folder, self.cpp.build.bindir)
        self.run(str(folder / "test_cpp"), env="conanrun")
        if self.dependencies["askwell"].options.with_formats:
            self.run(str(folder / "test_c"), env="conanrun")
