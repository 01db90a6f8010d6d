#!/usr/bin/env bats
# Runs each command of docs/tutorial.md, where the page says to.

load ../helpers

# The page's commands, on a small mesh and with fewer samples.
skinlab() {
    local shorter=(--dataset humanoid:vertices=2k)
    case $1 in
    run | explain) shorter+=(--no-limits --repetitions 5 --min-time 0.001) ;;
    budget) shorter+=(--percentile 50 --traffic 64KiB) ;;
    compare) shorter+=(--budget 1 --allow '*') ;; # which is faster depends on the CPU
    esac
    command skinlab "$@" "${shorter[@]}" || [[ $? == 3 && $1 == compare ]]
}

@test "every command of the tutorial works" {
    cp "$SOURCE_DIR"/examples/tutorial/* .
    sed -e :a -e '/\\$/{N;s/\\\n *//;ba}' "$SOURCE_DIR/docs/tutorial.md" | sed -n 's/ --dataset humanoid//; s/^    \$ \(skinlab .*\)/\1/p' >commands
    [ "$(cut -d' ' -f2 commands | sort -u | xargs)" = "budget compare explain run verify" ]
    while read -r line; do
        echo "$line"
        eval "$line" </dev/null >>printed
    done <commands
    for words in 'plain@gcc-O3-march=native' 'The hot loop of plain' 'NEW   blend' ' in 2 ms at p50'; do
        contains "$(cat printed)" "$words"
    done
}
