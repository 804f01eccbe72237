# shellcheck shell=sh
# Runs an agent that may upgrade itself. redoubt-agent-start reads this in, with $lib and $state set
# and the agent's options as arguments, so that no option shows in the list of processes.
#
# It stays the agent's parent through an upgrade: a service manager or a terminal sees one process,
# and the old version can be started again whatever becomes of the new one. It goes on running after
# the upgrade, so every later agent must keep to the exit code, names and variables below.

UPGRADE_EXIT_CODE=76
export REDOUBT_AGENT_LIB="$lib" REDOUBT_AGENT_SUPERVISOR=$$
agent='' checker='' stopping=false

stop() {
  stopping=true
  # shellcheck disable=SC2086 # Either may be empty.
  kill -TERM $agent $checker 2>/dev/null
}
trap stop INT TERM
if [ -t 1 ]; then trap stop HUP; else trap '' HUP; fi

# launch current|next ARGUMENT...
launch() {
  folder=$lib/$1
  shift
  "$folder/node/node" "$folder/agent/redoubt-agent.cjs" "$@" &
}

# Sets $status. A signal ends `wait` early, with the process still running.
wait_for() {
  if $stopping; then stop; fi
  while wait "$1"; status=$?; [ "$status" -gt 128 ] && kill -0 "$1" 2>/dev/null; do :; done
}

# Succeeds if the new agent has passed its checks, and so is now the current one.
try_next() {
  launch next run --state-dir "$state" "$@"
  agent=$!
  launch current check-upgrade --state-dir "$state" --pid "$agent"
  checker=$!
  wait_for "$checker"
  checker=''
  [ "$status" -ne 0 ] || return 0
  kill -KILL "$agent" 2>/dev/null
  wait_for "$agent"
  agent=''
  export REDOUBT_AGENT_TRIAL_STATUS="$status"
  return 1
}

while :; do
  if [ -z "$agent" ]; then
    if $stopping; then exit 0; fi
    launch current run --state-dir "$state" "$@"
    agent=$!
  fi
  wait_for "$agent"
  agent=''
  [ "$status" -eq "$UPGRADE_EXIT_CODE" ] || exit "$status"
  $stopping || try_next "$@"
done
