#!/bin/sh
# Drains hosts of a Mesos cluster in batches, as offerscope planned it. It needs curl and jq, and stops at the first
# failure. Before each step it looks where the work is now, and takes no service below what the plan said.
#
#   MAINTAIN      A shell command that is run for each drained host, whose name is its $1. Without it, you are asked.
#   MESOS_LOGIN   PRINCIPAL:SECRET, if the master asks for them.
#   MESOS_TOKEN   Or else a DC/OS token.
#   MESOS_URL     The master, if it is not the one that the plan was made from.
#   PATIENCE      How many seconds any one wait may take. The default is 900.
#   POLL          How many seconds pass between two reads of the master. The default is 5.
#
# shellcheck disable=SC2016 # The names in single quotes are jq's.
set -eu

work=$(mktemp -d)
printf '%s' '@PLAN@' >"$work/plan"
echo '[]' | tee "$work/finished" "$work/fenced" >"$work/step"

# Each file in the folder is a variable of its name, and a host is {id, name}.
query() {
    jq -n "$@" --slurpfile plan "$work/plan" --slurpfile step "$work/step" --slurpfile left "$work/left" \
        --slurpfile finished "$work/finished" --slurpfile fenced "$work/fenced" --slurpfile agents "$work/agents" \
        --slurpfile tasks "$work/tasks" --slurpfile before "$work/before" --from-file "$work/program"
}
ask() {
    printf '%s' '
        def tally: reduce .[] as $task ({}; .[$task.service] += 1);
        def by_host: group_by(.agent) | map({key: .[0].agent, value: tally}) | from_entries;
        def names: map(.name | gsub("[[:cntrl:]]"; "?")) | join(", ");
        def service: $plan[0].services[tonumber];
        def moving: ($before[0] | by_host) as $on | reduce ($step[0][] | $on[.id] // {} | to_entries[]) as $one
            ({}; .[$one.key] += $one.value);
    '"$1" >"$work/program"
    shift
    query "$@"
}
set_to() {
    ask "$2" >"$work/next"
    mv "$work/next" "$work/$1"
}
holds() { [ "$(ask "$1")" = true ]; }
say() { printf '%s %s\n' "$(date +%T)" "$1"; }
fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

# The credential goes through a pipe, so that no list of processes shows it.
call() {
    jq -rn '(env.MESOS_LOGIN // empty | select(. != "") | "user = " + tojson),
            (env.MESOS_TOKEN // empty | select(. != "") | "header = " + ("Authorization: token=" + . | tojson))' |
        curl --config - --fail-with-body --silent --show-error --location-trusted --max-time 120 \
            --header 'Content-Type: application/json' --header 'Accept: application/json' \
            --data "$1" --output "$work/reply" "$master/api/v1" || {
        [ ! -s "$work/reply" ] || head -c 500 "$work/reply" | tr -d '\000-\037' >&2
        echo >&2
        fail "The master did not take $1"
    }
}

# Sends a call for each of the hosts that a query gives.
send() {
    ask "$2"' | .[] | {type: $type, ($type | ascii_downcase): {agent_id: {value: .id}}}' -c --arg type "$1" >"$work/calls"
    while IFS= read -r body; do call "$body"; done <"$work/calls"
}

read_agents() {
    call '{"type": "GET_AGENTS"}'
    jq '[.get_agents.agents[]? | {key: .agent_info.id.value, value: {active, deactivated, drain: .drain_info.state}}]
        | from_entries' "$work/reply" >"$work/agents" || fail 'The reply to GET_AGENTS cannot be read.'
}

read_tasks() {
    call '{"type": "GET_TASKS"}'
    jq --slurpfile plan "$work/plan" '
        (reduce ($plan[0].services | to_entries[] | . as $one | .value.tasks[] | [[$one.value.framework, .], $one])
            as [$name, $one] ({}; .[$name | tojson] += [{service: ($one.key | tostring), prefix: $one.value.prefix}])) as $named
        | [.get_tasks.tasks[]? | select(.state == "TASK_RUNNING") | . as $task
            | $named[[.framework_id.value, .name] | tojson] // [] | .[] | select(.prefix as $prefix | $task.task_id.value | startswith($prefix))
            | {service, agent: $task.agent_id.value, healthy: ([$task.statuses[]? | select(has("healthy"))] | last | .healthy == true)}]
    ' "$work/reply" >"$work/tasks" || fail 'The reply to GET_TASKS cannot be read.'
}

# Reads with $1 until the query $2 gives an empty list, for at most $3 seconds. What is left is then in `missing`.
settles() {
    deadline=$(($(date +%s) + $3))
    while "$1" && missing=$(ask "$2 | names" -r); do
        [ -n "$missing" ] || return 0
        [ "$(date +%s)" -lt "$deadline" ] || return 1
        sleep "${POLL:-5}"
    done
    fail 'jq has failed.'
}
wait_for() { settles "$1" "$2" "$patience" || fail "After $patience s, $3: $missing"; }

# The hosts of this batch that can be drained together now, or the services that stand in the way of the first.
choice='($tasks[0] | by_host) as $on
    | reduce $left[0][0][] as $host ({running: ($tasks[0] | tally), hosts: [], low: []};
        . as $so_far | ($on[$host.id] // {} | to_entries) as $there
        | [$there[] | select($so_far.running[.key] - .value < (.key | service.floor)) | .key
            | {name: "\(service.name) (\($so_far.running[.]) run, and \(service.floor) must)"}] as $low
        | if $low == [] then reduce $there[] as $one (.hosts += [$host]; .running[$one.key] -= $one.value)
          else .low += $low end)'

# The waiting hosts on which a moved instance would make more of its service than one batch may stop.
crowded='moving as $moving | ($before[0] | by_host) as $on
    | [$left[0][][] | select($agents[0][.id].deactivated | not) | select(any($on[.id] // {} | to_entries[];
        $moving[.key] and (.key | service.spread | not) and .value + ([$moving[.key], 5] | min) > (.key | service.down)))]'

short='($before[0] | map(select(.healthy)) | tally) as $was_healthy | ($tasks[0] | map(select(.healthy)) | tally) as $healthy
    | ($before[0] | tally) as $was | ($tasks[0] | tally) as $is
    | [(moving | keys[] | {key: ., least: ([([$was[.], service.whole] | min), 1] | max)}),
        ($plan[0].services | to_entries[] | select(.value.away and $finished[0] == $step[0]) | {key: (.key | tostring), least: .value.whole})
        | select($is[.key] < .least or ($healthy[.key] // 0) < ([$was_healthy[.key] // 0, .least] | min))
        | {name: "\(.key | service.name) (\($is[.key] // 0) of \(.least) run)"}] | unique'

reopen() {
    send REACTIVATE_AGENT '$fenced[0]'
    set_to fenced '[]'
}

maintain() {
    if [ -z "${MAINTAIN:-}" ]; then
        printf 'Press Enter once they are ready again. '
        read -r _ || fail 'There was no answer.'
        return
    fi
    for place in $(ask '$step[0] | keys[]'); do
        host=$(ask "\$step[0][$place].name" -r)
        sh -c "$MAINTAIN" maintain "$host" || fail "MAINTAIN has failed for $(ask "[\$step[0][$place]] | names" -r)."
    done
}

finish() {
    status=$?
    trap - EXIT
    if [ "$status" -ne 0 ]; then
        (reopen) || true
        ask '($step[0] - $finished[0] | select(. != []) | "These hosts may be left drained: " + names),
             ($finished[0] | select(. != []) | "These hosts are done: " + names),
             ([$left[0][][]] | select($plan[0].removes and . != [])
                | "These hosts may be left deactivated. Plan again to go on, or reactivate them: " + names)' -r >&2
    fi
    rm -rf "$work"
    exit "$status"
}

for file in left agents tasks before; do echo '[]' >"$work/$file"; done
for tool in curl jq; do command -v "$tool" >/dev/null || fail "This needs $tool."; done
trap finish EXIT
trap 'exit 130' INT TERM HUP
master=${MESOS_URL:-$(ask '$plan[0].master // ""' -r)}
patience=${PATIENCE:-900}
removes=$(ask '$plan[0].removes')
[ -n "$master" ] || fail 'The plan was not made from a live master. Give its address in MESOS_URL.'
[ "$removes" = true ] || [ -n "${MAINTAIN:-}" ] || [ -t 0 ] || fail 'Nobody can be asked here, so give a command in MAINTAIN.'
set_to left '$plan[0].batches'
settles read_agents '[$left[0][][] | select($agents[0][.id] | not)]' 0 ||
    fail "The master does not list $missing. Make the plan again."

if [ "$removes" = true ]; then
    say 'Deactivating every host that goes, so that nothing moves twice.'
    send DEACTIVATE_AGENT '[$left[0][][] | select($agents[0][.id].deactivated | not)]'
fi

while holds '$left[0] != []'; do
    wait_for read_tasks "$choice | if .hosts == [] then .low | unique else [] end" \
        'the next host would still take these too low, so make them whole or plan again'
    cp "$work/tasks" "$work/before"
    read_agents
    set_to step "$choice | .hosts"
    set_to left '[$left[0][0] - $step[0] | select(. != [])] + $left[0][1:]'
    set_to fenced "$crowded"
    send DEACTIVATE_AGENT '$fenced[0]'
    say "Draining $(ask '$step[0] | names' -r)."
    send DRAIN_AGENT '[$step[0][] | select($agents[0][.id].drain | not)]'
    wait_for read_agents '[$step[0][] | select($agents[0][.id].drain != "DRAINED")]' 'these hosts are still not drained'
    if [ "$removes" = false ]; then
        # A service that is wholly down needs any host more than the plan needs its order.
        holds '$fenced[0] == []' ||
            settles read_tasks '($tasks[0] | tally) as $is | [moving | keys[] | select($is[.] | not) | service]' 60 || reopen
        say 'They are drained, and safe to touch.'
        maintain
        wait_for read_agents '[$step[0][] | select($agents[0][.id].drain != "DRAINED")]' 'these hosts have not come back'
        send REACTIVATE_AGENT '$step[0]'
    fi
    set_to finished '$finished[0] + $step[0]'
    # An instance may need just one of the hosts that are kept from it.
    holds '$fenced[0] == []' || settles read_tasks "$short" $((patience / 4)) || reopen
    wait_for read_tasks "$short" 'these services are still not whole'
    reopen
    set_to step '[]'
    say 'The services are whole again.'
done
say "$(ask 'if $plan[0].removes then "These hosts can be switched off: " + ($finished[0] | names) else "Every host is done." end' -r)"
