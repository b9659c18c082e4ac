#!/bin/bash
# Written by 'ksweep submit'. Run it to submit the shards as a job array, and a job that merges
# them. Run it again to finish shards that were cancelled or lost; nothing is measured twice.
set -u

ksweep=@KSWEEP@
folder=@FOLDER@
name=@NAME@
shards=@SHARDS@
cores=@CORES@ # for each shard, if a node has as many
run_arguments=(@RUN_ARGUMENTS@)
site_options=(@SITE_OPTIONS@)

submit() {
    local script=$folder/shards/job.sh array merge
    # Slurm gets this very text, with any edits, even if it is a copy that is being run.
    [ -f "$0" ] && script=$(realpath "$0")
    local common=(--parsable --chdir="$folder" --open-mode=append)
    local tasks=$shards limit largest
    limit=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p')
    ((${limit:-0} > 1 && tasks >= limit)) && tasks=$((limit - 1))
    largest=$(sinfo --noheader --exact --format=%c "${partition[@]}" 2>/dev/null | sort -n | tail -n 1)
    ((${largest:-$cores} < cores)) && cores=$largest
    local own_cores=(--cpus-per-task="$cores")
    [[ " ${site_options[*]}" == *" --cpus-per-"* ]] && own_cores=()
    array=$(sbatch --job-name="$name" --array="1-$tasks" "${own_cores[@]}" \
        --output=shards/%a.log --requeue --signal=B:USR1@30 \
        "${common[@]}" "${site_options[@]}" "$script" shard "$tasks") || exit
    array=${array%%;*}
    merge=$(sbatch --job-name="$name-merge" --output=shards/merge.log "${common[@]}" \
        "${merge_options[@]}" --dependency="afterany:$array" "$script" merge) || {
        echo "Job $array runs the shards, but no job will merge them. Afterwards run: $script merge"
        exit 1
    }
    echo "Job $array runs $shards shards, and job ${merge%%;*} then merges them into $folder"
}

# A task runs every Nth shard, if the cluster allows only N tasks. Slurm sends USR1 shortly before
# the time limit. A task that got nowhere would do no better next time, so it uses the time that is
# left.
shard() {
    local own before worker status=0 is_cancelled=
    mapfile -t own < <(seq "$SLURM_ARRAY_TASK_ID" "$1" "$shards")
    progress() {
        for each in "${own[@]}"; do cat "$folder/shards/$each/journal.jsonl"; done 2>/dev/null |
            grep -c '"record":"measurement"'
    }
    before=$(progress)
    trap '[ "$(progress)" -gt "$before" ] &&
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"' USR1
    for number in "${own[@]}"; do
        "$ksweep" run "${run_arguments[@]}" --shard "$number/$shards" \
            --out "$folder/shards/$number" --resume &
        worker=$!
        trap 'is_cancelled=1; kill -INT "$worker"' TERM
        while kill -0 "$worker" 2>/dev/null; do wait "$worker"; done
        wait "$worker" || status=$?
        [ -z "$is_cancelled" ] || break
    done
    return $status
}

merge() {
    local journals=("$folder"/shards/*/journal.jsonl)
    exec "$ksweep" merge "${journals[@]%/journal.jsonl}" --out "$folder"
}

# The merge is one job, even where the site's options narrow or throttle the array.
merge_options=() partition=()
for ((i = 0; i < ${#site_options[@]}; i++)); do
    case ${site_options[i]} in
    --partition | -p) partition=("${site_options[@]:i:2}") ;;
    --partition=* | -p?*) partition=("${site_options[i]}") ;;
    esac
    case ${site_options[i]} in
    --array | -a) ((++i)) ;;
    --array=* | -a?*) ;;
    *) merge_options+=("${site_options[i]}") ;;
    esac
done

case ${1:-submit} in
submit | merge) "${1:-submit}" ;;
shard) shard "${2:-$shards}" ;;
*) echo "Usage: $0 [submit | merge]" >&2 && exit 2 ;;
esac
