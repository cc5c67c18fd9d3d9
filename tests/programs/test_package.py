"""An installed copy, moved elsewhere, as its users link it."""

import json

from harness import BUILD, ROOT, ProgramTest


class Package(ProgramTest):
    def install(self):
        self.execute("cmake", "--install", BUILD, "--strip", "--prefix", self.folder / "staged")
        return (self.folder / "staged").rename(self.folder / "moved")

    def configure(self, prefix, languages, script, *options, status=0):
        header = f"cmake_minimum_required(VERSION 4.4)\nproject(user {languages})\n"
        self.write("CMakeLists.txt", header + script)
        options = ("--fresh", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *options)
        result = self.execute("cmake", "-S", ".", "-B", "user", *options, status=status)
        return " ".join(result.stderr.split())

    def test_the_libraries_are_small_and_find_the_adapter_beside_them(self):
        prefix = self.install()
        library = next(prefix.rglob("libaskwell.so"))
        for name in ("libaskwell.so", "libaskwell_core.a"):
            self.assertLess(library.with_name(name).stat().st_size, 5_000_000)
        self.assertIn("soname: [libaskwell.so.0]", self.execute("readelf", "-d", library).stdout)
        self.assertNotRegex(self.execute("ldd", library).stdout, "libtorch|libsqlite|libcurl")
        for user in (library, *prefix.rglob("libaskwell_torch.so")):
            self.assertIn(
                f"=> {library.parent}/libaskwell_adapter", self.execute("ldd", user).stdout
            )

    def test_a_component_needs_only_its_own_dependencies(self):
        prefix = self.install()
        find = "find_package(askwell REQUIRED COMPONENTS {})\n".format
        self.configure(prefix, "C", find("c"), "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON")
        self.assertIn("need the CXX language", self.configure(prefix, "C", find("cpp"), status=1))
        script = """
            find_package(askwell REQUIRED COMPONENTS core OPTIONAL_COMPONENTS cpp)
            find_package(askwell COMPONENTS cpp)
            message("found ${askwell_FOUND}, core ${askwell_core_FOUND}")
        """
        messages = self.configure(prefix, "CXX", script, "-DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON")
        self.assertIn("component 'cpp' cannot find ZLIB", messages)
        self.assertIn("found 0, core TRUE", messages)

    def test_the_vcpkg_port_has_this_version(self):
        port = json.loads((ROOT / "packaging/vcpkg/askwell/vcpkg.json").read_text())
        self.assertIn(port["version"], self.run_program("--version").stdout.split())

    def test_the_examples_build_against_it_and_run(self):
        prefix = self.install()
        self.execute(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            ROOT / "examples",
            "-B",
            "out",
            f"-DCMAKE_PREFIX_PATH={prefix}",
        )
        self.execute("cmake", "--build", "out")
        libraries = next(prefix.rglob("libaskwell.so")).parent
        self.environment |= {
            "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
            "LD_LIBRARY_PATH": str(libraries),
        }
        flags = self.execute("pkg-config", "--cflags", "--libs", "askwell").stdout.split()
        strict = ("-std=c99", "-pedantic", "-Wall", "-Werror")
        self.execute("cc", *strict, ROOT / "examples/ask.c", *flags, "-o", "out/ask_pkg_config")
        for name in ("ask_c", "ask_cpp", "ask_pkg_config"):
            example = self.folder / "out" / name
            self.assertEqual(self.execute(example, "keywords", "Gate B12.", "?").stdout, "B12\n")
            self.assertIn("span head", self.execute(example, "encoder", "a", "?", status=1).stderr)
        replies = self.execute("out/chat_cpp", "talking", "Okafor", "who?", "who else?").stdout
        self.assertEqual(replies, "Yes. Okafor\nNo answer.\n")
        data = ROOT / "examples/faq.csv"
        self.execute(
            prefix / "bin/askwell",
            "faq",
            "train",
            data,
            "--out",
            "faq.akw",
            "--vectoriser",
            "tfidf",
        )
        for name, faq in (("faq_c", "faq.akw"), ("faq_cpp", data)):
            self.assertIn(
                "cargo bicycle", self.execute(f"out/{name}", faq, "do you deliver").stdout
            )
