# scripts/bench and scripts/test, in a made-up project and with stand-ins for apt.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p project/scripts bin
    cp "$SOURCE_DIR"/scripts/{bench,test,setup.bash,count-tests.jq} project/scripts
    PATH=$PWD/bin:$PATH
    unset SKINLAB_BUILD SKINLAB_NO_INSTALL
    stand_in bin/dpkg-query 'echo installed'
    stand_in bin/apt-get "echo \"\$*\" >>'$PWD/apt.log'"
    stand_in bin/npm "mkdir '$PWD/project/node_modules'"
}

stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# With a skinlab that only notes its arguments, and whose `run` exits with $1.
pretend_built() {
    mkdir project/build
    stand_in bin/meson true
    stand_in bin/ninja true
    stand_in project/build/skinlab "echo \"\$*\" >>calls; [ \$1 != run ] || exit $1"
}

@test "test counts subtests, and a crash as a failure" {
    cat >project/meson.build <<'MESON'
project('p')
sh = find_program('sh')
test('good', sh, args: ['-c', 'echo 1..3; echo ok 1; echo ok 2; echo "ok 3 # skip why"'], protocol: 'tap')
test('bad', sh, args: ['-c', 'echo 1..2; echo not ok 1; echo not ok 2'], protocol: 'tap', suite: 'heavy')
test('crash', sh, args: ['-c', 'echo 1..1; echo ok 1; kill -SEGV $$'], protocol: 'tap', suite: 'heavy')
MESON
    run -0 project/scripts/test
    [ "${lines[-1]}" = "2 passed, 0 failed, 1 skipped" ]
    [ ! -e project/node_modules ]
    run -1 project/scripts/test --all
    [ -s project/node_modules/installed ]
    [ "${lines[-1]}" = "3 passed, 3 failed, 1 skipped" ]
}

@test "bench passes arguments on from the caller's folder, and reports beside -o" {
    pretend_built 0
    run -0 project/scripts/bench --dataset ../rig -o mine.json
    [ "$(cat calls)" = $'run --dataset ../rig -o mine.json\nreport -o mine-report -- mine.json' ]
    contains "$output" mine-report/index.html
}

@test "bench still plots after a wrong kernel, and keeps the status" {
    pretend_built 1
    run -1 project/scripts/bench
    contains "$(cat calls)" "report -o $PWD/project/out/report"
}

@test "bench does not plot an old result after bad usage" {
    pretend_built 2
    run -2 project/scripts/bench --nonsense
    run -1 grep report calls
}

@test "bench installs what is missing and no heavy tool" {
    pretend_built 0
    stand_in bin/id 'echo 0'
    stand_in bin/dpkg-query 'case $* in *meson) echo installed ;; esac'
    project/scripts/bench
    grep 'install .*libhwloc-dev' apt.log
    run -1 grep -E 'meson|qemu|slurm|chromium' apt.log
}

@test "without root or sudo it says what to install" {
    stand_in bin/id 'echo 1000'
    stand_in bin/sudo false
    stand_in bin/dpkg-query 'case $* in *libhwloc-dev) ;; *) echo installed ;; esac'
    run -2 project/scripts/bench
    contains "$output" "apt-get install --no-install-recommends libhwloc-dev"$'\n'
    [ ! -e apt.log ]
}

@test "CI fails with a stage that runs in the background, and stops after a failed build" {
    mkdir -p project/{.ci,build-ci}
    cp "$SOURCE_DIR/.ci/run" project/.ci
    touch project/{a.c,build-ci/compile_commands.json}
    git init -q project
    pretend_built 0
    stand_in bin/micromamba true
    stand_in bin/clang-tidy true
    run -0 project/.ci/run tidy
    stand_in bin/clang-tidy 'echo "a.c: a finding"; false'
    run -1 project/.ci/run tidy
    contains "$output" "a.c: a finding"
    [ "${lines[-1]}" = "run: FAILED: tidy" ]
    stand_in bin/ninja false
    run -1 project/.ci/run tidy
    [ "${lines[-1]}" = "run: FAILED: build" ]
}
