# Result file to the tables of docs/performance.md. Every ratio but one is taken within one group.

def medians: [.benchmarks[] | select(.aggregate_name == "median")];
def geomean: map(log) | add / length | exp;
def digits($n): pow(10; $n) as $scale | . * $scale | round / $scale;
def times: "\(digits(if . < 1 then 2 else 1 end))x";
def row: "| " + join(" | ") + " |";

# Per group, an object from kernel name to its case.
def groups: group_by(.group) | map(INDEX(.kernel));
# The groups of each --max-isa, the widest first.
def by_width: medians | group_by(.max_isa) | reverse[] | groups;
def width: .[0].auto.choice | split(":")[0]
  | {"block-avx512": "AVX-512", "block-avx2": "AVX2", "block-sse": "SSE2", "block-neon": "NEON"}[.] // .;
def speed_ups($kernel; $base):
  map(select(.[$kernel] and .[$base]) | .[$base].real_time / .[$kernel].real_time);
def mean_speed_up($kernel; $base): speed_ups($kernel; $base) | if length > 0 then geomean | times else "-" end;

def ladder_table:
  (medians | groups) as $groups
  | "| Kernel | ns/vertex | Over `naive` | Over `sse` |", "|---|---|---|---|",
    ($groups[0] | keys_unsorted[] as $k | select(all($groups[]; .[$k].method == "linear"))
     | ["`\($k)`", ($groups | map(.[$k].ns_per_vertex) | geomean | digits(2)),
        ($groups | mean_speed_up($k; "naive"), mean_speed_up($k; "sse"))] | row),
    "", "dq-auto over dq: \($groups | mean_speed_up("dq-auto"; "dq"))";

def over_sse: by_width | "auto over sse, \(width): \(mean_speed_up("auto"; "sse"))";

def payoff_frames:
  map(.auto.bind_ns / (.ogre.real_time - .auto.real_time)) | "\(geomean | ceil) (\(max | ceil))";

# The ladder's figure is that of its best kernel on each rig.
def peer_rows($title):
  by_width | map(.ladder = (del(.ogre, .auto) | map(.) | min_by(.real_time)))
  | [$title, width, (map(.ogre.ns_per_vertex) | geomean | digits(1)),
     mean_speed_up("auto"; "ogre"), (speed_ups("auto"; "ogre") | min | times),
     mean_speed_up("auto"; "ladder"), payoff_frames] | row;

def memory_line:
  "\(.ns_per_vertex | digits(2)) ns/vertex, \(.limit_fraction * 100 | round)% of the limit; "
  + "the floor is \(.floor_ns_per_vertex | digits(2)); \(.bytes_per_vertex | digits(1)) bytes/vertex";
def memory_lines: by_width | width as $width | .[].auto | "auto, \($width), \(.order): \(memory_line)";

# The folder $faces has each rig again, with morph targets.
def targets_plan($rigs; $faces; $crowd; $isa):
  {outputs: ["positions", "normals"], order: ["authored", "prepared"]} as $both
  | {dataset: $rigs, outputs: "tangents", layout: "interleaved", order: "prepared"} as $buffer
  | {kernel: ["ogre", "auto"], max_isa: $isa, min_time: 0.003, sweeps: [
      $both + {dataset: $rigs},
      $both + {dataset: ($rigs | map("\($faces)/\(split("/")[-1])")), morphs: "on"},
      $buffer + {kernel: "auto"},
      $buffer + {kernel: ["auto-unfused", "auto"], directions: "snorm10", bounds: true},
      {dataset: "tile:\($crowd),vertices=16M", kernel: "auto", order: "prepared"}]};

def hundredths: "\(digits(2))x";
def target_row($title; $rival; $ratios):
  [$title, $rival, (map(.auto.ns_per_vertex) | geomean | digits(2)),
   ($ratios | (geomean, min) | hundredths)] | row;

# The float buffer is another job than the packed vertex, so that one ratio is across two groups.
def targets_table:
  (medians | groups) as $groups
  | ($groups | map(select(.["auto-unfused"]))) as $packed
  | ($groups | map(.auto | select(.layout == "interleaved" and .directions == "float"))
     | INDEX(.dataset)) as $floats
  | "| Case | Against | `auto`, ns/vertex | `auto` over it | Worst rig |", "|---|---|---|---|---|",
    (("off", "on") as $morphs | ("authored", "prepared") as $order | ("positions", "normals") as $outputs
     | $groups
     | map(select(.ogre | .morphs == $morphs and .order == $order and .outputs == $outputs))
     | select(length > 0)
     | target_row({off: "", on: "Morphs, "}[$morphs]
                  + {positions: "positions", normals: "with normals"}[$outputs] + ", \($order) order"
                  | (.[:1] | ascii_upcase) + .[1:];
                  "Ogre"; speed_ups("auto"; "ogre"))),
    ($packed | "24-byte vertex and box, prepared" as $title
     | target_row($title; "`auto`, writing floats";
                  map($floats[.auto.dataset].real_time / .auto.real_time)),
       target_row($title; "`auto`, then the separate pass"; speed_ups("auto"; "auto-unfused"))),
    "", "16M vertices, prepared: "
        + ($groups[].auto | select(.dataset | startswith("tile:")) | memory_line);

def choice_line:
  "auto against \(.base), \(.cases | length) cases: "
  + (.cases | max_by(.change_percent)
     | "at worst \(.change_percent | digits(1))% (\(.low_percent | digits(1)) to \(.high_percent | digits(1))), on \(.name)");
