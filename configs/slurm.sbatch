#!/bin/bash
# sbatch --nodes 4 configs/slurm.sbatch prove --config configs/large/5x5-twelve.toml
# Runs a mijnlieff job on a Ray cluster of its own, and requeues it at the time limit. Activate the virtual environment
# first. Flags to sbatch win over the lines below. See docs/slurm.md.
#SBATCH --job-name=mijnlieff
#SBATCH --nodes=2
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=2G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append

most_requeues=${MIJNLIEFF_REQUEUES:-20}  # A job whose tasks outlast the time limit would be requeued for ever.
saving_seconds=30

say() {
    echo "slurm.sbatch: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# Succeed if the arguments name a config file that sets `out`.
config_sets_out() {
    local word previous
    for word; do
        if [[ $previous == --config || $word == --config=* ]]; then
            grep -sqiE "^[^#[:alnum:]]*out[^=[:alnum:]]*=" -- "${word#--config=}" && return
        fi
        previous=$word
    done
    return 1
}

# Start a Ray node on each machine, wait until all have joined, and set `address` to the head's.
start_ray() {
    local last_node other_host joined
    last_node=$(scontrol show hostnames | tail -n 1)
    other_host=$(sinfo --all --noheader --nodes="$last_node" --format=%o) || fail "can't find $last_node's address"

    # The token travels in the environment, which other users can't read. Unlike `=`, `read` hides it from `set -x`.
    read -r RAY_AUTH_TOKEN < <(python3 -P -c 'import secrets; print(secrets.token_hex(32))')
    export RAY_AUTH_TOKEN RAY_AUTH_MODE=token
    ulimit -Sn hard  # Ray holds a connection to every worker.
    unset SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK  # Without these, a node gets all the job's cores on its machine.

    coproc nodes {
        exec srun --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --cpu-bind=none --export=ALL \
            --kill-on-bad-exit=1 python3 -P -m mijnlieff.cluster.executors.on_ray.slurm_node "$other_host"
    }
    srun=$!
    to_nodes=${nodes[1]}
    read -r -t 300 -u "${nodes[0]}" address || fail "Ray's head did not start"
    echo "$address" >&"$to_nodes"
    for ((joined = 1; joined < SLURM_JOB_NUM_NODES; joined++)); do
        read -r -t 300 -u "${nodes[0]}" || fail "only $joined of $SLURM_JOB_NUM_NODES nodes started"
    done
}

# Close the nodes' input, at which each ends its processes and deletes its files.
end_ray() {
    trap '' USR1 TERM
    if [[ $srun ]]; then
        exec {to_nodes}>&-
        wait "$srun"
        srun=""
    fi
}

# Make the command store its rows and end. Exit unless that has left work undone.
interrupt() {
    if [[ $command ]]; then
        kill -TERM "$command" 2> /dev/null
        wait "$command" && exit
    fi
}

requeue() {
    say "the time limit is near"
    interrupt
    end_ray
    ((${SLURM_RESTART_COUNT:-0} < most_requeues)) || fail "no requeue is left of MIJNLIEFF_REQUEUES=$most_requeues"
    scontrol requeue "$SLURM_JOB_ID" || fail "Slurm won't requeue this job; submit it again with the same --out"
    exit
}

[[ $SLURM_JOB_ID && $1 ]] || fail "usage: sbatch [SLURM'S FLAGS] slurm.sbatch COMMAND [ITS FLAGS]"
python3 -P -c 'import mijnlieff' 2> /dev/null || fail "python3 lacks mijnlieff; activate its virtual environment first"

srun=""
command=""
trap end_ray EXIT
trap requeue USR1
trap 'interrupt; exit 130' TERM  # Slurm sends this to cancel or to preempt a job.

# A requeued job keeps its id, and so finds its folder again. A later --out wins over this one.
default_out=(--out "runs/slurm-$SLURM_JOB_ID")
if config_sets_out "$@"; then
    default_out=()
fi

address=local  # One machine needs no cluster, and its private Ray stays on loopback.
if ((SLURM_JOB_NUM_NODES > 1)); then
    start_ray
fi

# The shell runs a trap at once only while it is in `wait`. With no duration, `timeout` only limits the time to save.
timeout --foreground --kill-after="$saving_seconds" 0 \
    python3 -P -m mijnlieff.cli "$1" "${default_out[@]}" "${@:2}" --address "$address" &
command=$!
wait "$command"
