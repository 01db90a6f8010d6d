#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr

load ../../helpers

brief() {
    skinlab budget --dataset humanoid:vertices=1k --percentile 50 --traffic 64KiB "$@"
}

# known EXTRA ARGUMENT...: with a kernel that does EXTRA in each vertex.
known() {
    brief known --plugin "$BATS_TEST_DIRNAME/../explain/known.c" --cflags "-include unistd.h '-DEXTRA=$1'" "${@:2}"
}

@test "the answer is a crowd that fitted, under one that did not, with its distribution" {
    brief auto --frame 300us --outputs normals --json >out.json
    jq -e '.instances >= 1 and .too_many > .instances and .budget_ms == 0.3 and .frame_ms <= 0.3 and
        .frames == 200 and .late_frames <= 100 and .traffic_bytes == 65536 and .outputs == "normals" and
        .vertices == 1000 and (.noise_limited | type == "boolean")' out.json
    jq -e '.distribution | .least_ms <= .median_ms and .median_ms <= .most_ms and
        (.histogram | map(.count) | add == 200)' out.json
    run -0 --separate-stderr brief auto --frame 0.3ms
    contains "${lines[0]}" " in 0.3 ms at p50."
    contains "$output" "64 KiB of other memory traffic"
    contains "$output" "####"
}

@test "a kernel that sleeps for longer than the frame fits nobody" {
    known 'if (v == 0) usleep(2000);' --frame 1ms --json |
        jq -e '.instances == 0 and .too_many == 1 and .frame_ms > 2 and .noise_limited == false'
    run -0 known 'if (v == 0) usleep(2000);' --frame 1ms --threads max
    contains "$output" "Not one character fits"
}

@test "one slow frame in 20 fails p99, which takes 1000 frames" {
    known 'if (v == 0 && ++state % 20 == 0) usleep(1500);' --frame 1ms --percentile 99 --json |
        jq -e '.instances == 0 and .frames == 1000 and .late_frames >= 50'
}

@test "by default the traffic is larger than the caches" {
    HWLOC_SYNTHETIC='l3:1(size=1MiB) l2:1(size=256KiB) core:1 pu:1' \
        skinlab budget padded --dataset tube:vertices=100 --frame 50us --percentile 50 --pin none --json |
        jq -e '.traffic_bytes > 1.25 * 1048576 and .traffic_bytes < 4 * 1048576'
}

@test "the traffic is written between one frame and the next" {
    # The kernel finds the buffer by its size, and notes a byte of it in each call.
    cat >watch.h <<'C'
#include <stdio.h>
static void watch(void)
{
    unsigned long begin, end;
    FILE *maps = fopen("/proc/self/maps", "r"), *seen = fopen("seen", "a");
    for (char mode; fscanf(maps, "%lx-%lx %c%*[^\n]", &begin, &end, &mode) == 3;)
        if (mode == 'r' && end - begin == 6 << 20)
            fprintf(seen, "%d\n", *(unsigned char *)(end - 64));
    fclose(maps), fclose(seen);
}
C
    brief known --plugin "$BATS_TEST_DIRNAME/../explain/known.c" --frame 20us --traffic 6MiB \
        --cflags "-include watch.h '-DEXTRA=if (v == 0) watch();'" --json >out.json
    (($(uniq seen | wc -l) >= $(jq .frames out.json)))
}

@test "a kernel that goes wrong while it is timed is a finding" {
    run -1 known 'if (++state > 20000) skinlab_put_position(&loop, v, p);' --frame 1ms
    contains "$output" "kernel known: wrong"
}

@test "a question that makes no sense is refused" {
    local flags
    for flags in '' '--frame 2' '--frame 0ms' '--frame fast' '--frame 2ms --percentile 100' \
        '--frame 2ms --traffic lots' '--frame 2ms --traffic 1000GiB' '--frame 2ms --frames 10' \
        '--frame 2ms --instances 5' '--frame 2ms --outputs positions,normals'; do
        # shellcheck disable=SC2086
        run -2 --separate-stderr brief auto $flags
        [[ -z $output && $stderr == *error:* ]]
    done
}
