# The kernels and generators on CPUs that QEMU emulates.
load ../helpers
load cross

@test "kernels and generators pass their tests on aarch64" {
    need_program apt-get aarch64-linux-gnu-gcc qemu-aarch64
    configure_for aarch64
    passes_tests ^kernels/ generate/
}

@test "kernels pass their tests on an x86 CPU without AVX" {
    need_program qemu-x86_64
    [[ $(uname -m) == x86_64 ]] || skip "this build is not for x86"
    for name in accuracy interface; do
        qemu-x86_64 -cpu Nehalem "$BUILD_DIR/tests/kernels/$name"
    done
}
