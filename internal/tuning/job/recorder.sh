# Each process of a queued job starts this script in place of the program. stattune has set the variables above.
rank=${PMI_RANK:-${OMPI_COMM_WORLD_RANK:-${PMIX_RANK:-${SLURM_PROCID:-0}}}}
own=$(mktemp -d "$records/rank.$rank.XXXXXX") || exit
date +%s >"$own/started"
list() { (cd "$copy" && find . -type f -newer "$records/submitted" -exec cksum {} +) >"$records/$1" 2>/dev/null; }
first=
mkdir "$records/first" 2>/dev/null && first=yes && list before
guard=
[ "$limit" -gt 0 ] && timeout --foreground 9 true 2>/dev/null && guard="timeout --foreground -k 5 $limit"
[ -z "$input" ] || exec <"$input"
trap : HUP INT TERM
$guard "$program" "$@" >"$own/out" 2>"$own/err"
code=$?
ended=$(date +%s)
[ -z "$first" ] || list after
echo "$code $ended" >"$own/ending" && mv "$own/ending" "$own/ended"
cat "$own/out"
cat "$own/err" >&2
exit $code
