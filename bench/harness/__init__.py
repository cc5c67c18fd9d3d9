"""The benchmarks and parity checks behind bench/compare."""
