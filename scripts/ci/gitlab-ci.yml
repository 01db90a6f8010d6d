# Gates merge requests, and keeps a history of the default branch. Copy the jobs into .gitlab-ci.yml,
# or `include` this file.
#
# In a plugin's repository, add skinlab as a submodule, name its folder in SKINLAB_SOURCE, and give
# both scripts your build, as in: --build 'make kernel.so' --artifact kernel.so
.skinlab:
  image: debian:12
  timeout: 1h
  variables:
    SKINLAB_SOURCE: .
    SKINLAB: /tmp/skinlab/skinlab
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends ca-certificates git gcc g++ meson pkgconf valgrind
    - bash -c 'source "$SKINLAB_SOURCE/scripts/setup.bash" && install_packages libraries'
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
    - meson setup -Dimporters=false -Dsolvers=false -Dogre=disabled -Dtransformer=disabled
      -Dtests=disabled "$(dirname "$SKINLAB")" "$SKINLAB_SOURCE"
    - ninja -C "$(dirname "$SKINLAB")" skinlab
  # Undecided: the pipeline passes with a warning.
  allow_failure:
    exit_codes: 3

skinlab-compare:
  extends: .skinlab
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # In a merged results pipeline HEAD holds the target's tip, so that is the base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - |
      "$SKINLAB_SOURCE/scripts/compare-commits" "$base" HEAD --outputs positions,normals \
        -o compare.json --markdown compare.md --junit compare.xml || exit $?
  artifacts:
    when: always
    paths: [compare.json, compare.md]
    reports:
      junit: compare.xml

# Fails if the branch has drifted since the last accepted commit. The history is in the branch
# skinlab-history, so the project's settings must let the job token push to the repository.
# To accept a slowdown, run in your checkout: scripts/track-branch --accept COMMIT
skinlab-track:
  extends: .skinlab
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      "$SKINLAB_SOURCE/scripts/track-branch" HEAD --outputs positions,normals \
        -o history.json || exit $?
  artifacts:
    when: always
    paths: [history.json]
