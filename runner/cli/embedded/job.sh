#!/bin/bash
# Written by 'ksweep submit'. Run it to submit the shards as a job array, and a job that merges
# them. Run it again to finish shards that were cancelled or lost; nothing is measured twice.
set -u

ksweep=@KSWEEP@
folder=@FOLDER@
name=@NAME@
shards=@SHARDS@
run_arguments=(@RUN_ARGUMENTS@)
site_options=(@SITE_OPTIONS@)

submit() {
    local script=$folder/shards/job.sh array merge
    # Slurm gets this very text, with any edits, even if it is a copy that is being run.
    [ -f "$0" ] && script=$(realpath "$0")
    local common=(--parsable --chdir="$folder" --open-mode=append)
    array=$(sbatch --job-name="$name" --array="1-$shards" --output=shards/%a.log --requeue \
        --signal=B:USR1@30 "${common[@]}" "${site_options[@]}" "$script" shard) || exit
    array=${array%%;*}
    merge=$(sbatch --job-name="$name-merge" --output=shards/merge.log "${common[@]}" \
        "${merge_options[@]}" --dependency="afterany:$array" "$script" merge) || {
        echo "Job $array runs the shards, but no job will merge them. Afterwards run: $script merge"
        exit 1
    }
    echo "Job $array runs $shards shards, and job ${merge%%;*} then merges them into $folder"
}

# Slurm sends USR1 shortly before the time limit. A shard that got nowhere would do no better
# next time, so it just uses the time that is left.
shard() {
    local out=$folder/shards/$SLURM_ARRAY_TASK_ID before worker
    progress() { grep -c '"record":"measurement"' "$out/journal.jsonl" 2>/dev/null; }
    before=$(progress)
    trap '[ "$(progress)" -gt "${before:-0}" ] &&
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"' USR1
    "$ksweep" run "${run_arguments[@]}" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out" --resume &
    worker=$!
    trap 'kill -INT "$worker"' TERM
    while kill -0 "$worker" 2>/dev/null; do wait "$worker"; done
    wait "$worker"
}

merge() {
    local journals=("$folder"/shards/*/journal.jsonl)
    exec "$ksweep" merge "${journals[@]%/journal.jsonl}" --out "$folder"
}

# The merge is one job, even where the site's options narrow or throttle the array.
merge_options=()
for ((i = 0; i < ${#site_options[@]}; i++)); do
    case ${site_options[i]} in
    --array | -a) ((++i)) ;;
    --array=* | -a?*) ;;
    *) merge_options+=("${site_options[i]}") ;;
    esac
done

case ${1:-submit} in
submit | shard | merge) "${1:-submit}" ;;
*) echo "Usage: $0 [submit | merge]" >&2 && exit 2 ;;
esac
