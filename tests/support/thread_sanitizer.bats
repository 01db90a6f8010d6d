load ../helpers

@test "the pool has no data race" {
    cc -std=c11 -O1 -g -fsanitize=thread -D_GNU_SOURCE -I "$SOURCE_DIR" -pthread -o pool \
        "$SOURCE_DIR"/{tests/support/pool,support/{pool,error}}.c -lcmocka
    # ThreadSanitizer cannot map its shadow where addresses are randomised too widely.
    fixed=(setarch -R)
    setarch -R true || fixed=()
    TSAN_OPTIONS=halt_on_error=1 "${fixed[@]}" ./pool
}
