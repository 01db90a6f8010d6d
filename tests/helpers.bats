# What every other test relies on: that it can fail, and that a skip is no failure.
load helpers

@test "a command that dies in a pipe fails the pipe" {
    piped() { false | cat; }
    run -1 piped
}

@test "jq -e needs an answer, and every answer true" {
    run -1 jq -e . </dev/null
    run -1 jq -e '. > 1' <<<'1 2'
    run -1 jq -re .absent <<<'{}'
    run -0 jq -e '. > 1' <<<'2 3'
    run -0 jq '. > 1' <<<'1'
    [ "$output" = false ]
}

@test "jq -e does not take all of nothing for true" {
    for filter in all 'all(. > 0)' 'all(.[]; . > 0)'; do
        run -1 jq -e "$filter" <<<'[]'
        run -1 jq -e "$filter" <<<'[1, false]'
        run -0 jq -e "$filter" <<<'[1, 2]'
    done
}

@test "two commands that died are not equal, and no text contains their output" {
    run -2 diff <(false) <(false)
    run -1 diff <(echo a) <(echo b)
    run -0 diff <(echo a) <(echo a)
    run -1 contains text "$(false)"
}

@test "assert_float_equal does not take NaN or infinity for a number" {
    assert_near_one() {
        printf '#include <%s.h>\n' setjmp stdarg stddef stdint cmocka >near.c
        echo "int main(void) { assert_float_equal($1, 1, 0.1); }" >>near.c
        cc -I"$SOURCE_DIR/tests/helpers" near.c -lcmocka -o near || return 0
        ./near
    }
    assert_near_one 1.05
    [ -x near ]
    for value in 1.2 NAN INFINITY; do
        run ! assert_near_one $value
    done
}

@test "the wrapper turns cmocka's skips into TAP's, and keeps failures and the status" {
    run -3 "$SOURCE_DIR/tests/wrapper" sh -c 'echo "not ok 1 # SKIP a"; echo "not ok 2 - b"; exit 3'
    [ "$output" = $'ok 1 # SKIP a\nnot ok 2 - b' ]
}
