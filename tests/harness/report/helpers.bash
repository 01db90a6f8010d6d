# shellcheck shell=bash

# simulate FILE MACHINE SWEEPS [JQ-ARGUMENT...]: a simulated result file, edited by jq.
simulate() {
    "$BUILD_DIR/tests/harness/report/simulate" "$1" "$2" "$3"
    (($# == 3)) || edit "$1" "${@:4}"
}

# edit FILE JQ-ARGUMENT...
edit() {
    jq "${@:2}" "$1" >"$1.new"
    mv "$1.new" "$1"
}

# says TEXT: the summary in out/ holds it.
says() {
    contains "$(cat out/summary.md)" "$1"
}

never_says() {
    run -1 grep -F -- "$1" out/summary.md
}

# What a shell, gnuplot, HTML, XML, Markdown, printf or a spreadsheet would act on.
# shellcheck disable=SC2016
HOSTILE='=`touch run`$(touch run)"'\''<script>document.title=1</script>&#x;|%s%n@a_{b}]]>'$'\\\n\001''é'

# hostile FILE MACHINE SWEEPS: every name in it ends in HOSTILE, or begins with it.
hostile() {
    # shellcheck disable=SC2016
    simulate "$@" --arg text "$HOSTILE" '
        .context.skinlab |= ((.label, .commit, .compiler, .flags, .machine.cpu.model,
                              .limits[].bandwidth[].level) |= $text + .)
        | .context.skinlab.machine.warnings = [$text]
        | .benchmarks[] |= ((.kernel, .dataset, .name, .run_name) |= $text + .)
        | .benchmarks[].choice = $text
        | .skipped = [.benchmarks[0] | .status = "declined" | .reason = $text]'
}
