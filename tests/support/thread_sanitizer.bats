load ../helpers

@test "the pool and the schedule have no data race" {
    # ThreadSanitizer cannot map its shadow where addresses are randomised too widely.
    fixed=(setarch -R)
    setarch -R true || fixed=()
    for name in pool schedule; do
        cc -std=c11 -O1 -g -fsanitize=thread -D_GNU_SOURCE -I "$SOURCE_DIR" -pthread -o "$name" \
            "$SOURCE_DIR"/{tests/support/"$name",support/{pool,schedule,error}}.c -lcmocka
        TSAN_OPTIONS=halt_on_error=1 "${fixed[@]}" "./$name"
    done
}
