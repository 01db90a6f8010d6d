# Read by every `jq -e` of the tests. jq's own `all` is true of nothing, so it could not fail.
def all(items; condition):
  [items] | if length == 0 then error("all() of no items") else any(condition | not) | not end;
def all(condition): all(.[]; condition);
def all: all(.);
