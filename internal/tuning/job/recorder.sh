# Each process of a queued job starts this script in place of the program. stattune has set the variables above.
# The guard also starts it, for a program that the job has built anew. Our names begin with _, since the job may
# have exported plain ones for the program.
case ${STATTUNE_RECORDED-} in /*) _program=$STATTUNE_RECORDED ;; esac
export STATTUNE_RECORDED=y
_told=${PMI_RANK:-${OMPI_COMM_WORLD_RANK:-${PMIX_RANK:-${SLURM_PROCID:-}}}}
_rank=${_told:-0}
_own=$(mktemp -d "$_records/rank.$_rank.XXXXXX") || exit
now() { STATTUNE_GUARD= date +%s; } # the guard may give a trial other clocks
echo "$(now) $(uname -n)" >"$_own/started"
echo "$(pwd -P) $*" >"$_own/call"

# One process sees which files change while the program runs. Any others are the batch system's.
case $(pwd -P)/ in "$_copy"/*) _scratch= ;; *) _scratch=$(pwd -P) ;; esac
list_since() (
	export STATTUNE_GUARD= # or it would seem that the job needs all that is listed
	find "$_copy" -type f -newer "$_records/$1" -exec cksum {} +
	[ -z "$_scratch" ] ||
		find "$_scratch" -maxdepth 4 -path "${_copy%/*}" -prune -o -type f -newer "$_records/$1" -exec cksum {} +
) 2>/dev/null

# Times alone may be too coarse, and sums alone miss a file that is written as it was.
list_written() {
	{ list_since submitted | grep -avxFf "$_records/before"; list_since before; } | cut -d ' ' -f 3- | sort -u
}

# What other processes have as their output is the job's log, or the launcher's.
list_logs() { echo none; readlink /proc/[0-9]*/fd/[12]; } 2>/dev/null

# The job may take away what the program has written elsewhere.
list_outside() {
	tr '\0' '\n' <"${STATTUNE_GUARD-}" | sed -n 's|^W/|/|p' | sort -u | while IFS= read -r _path; do
		case $_path in "${_scratch:-$_copy}"/*) continue ;; esac
		[ -s "$_path" ] && find "$_path" -prune -type f -newer "$_records/before"
	done
} 2>/dev/null

# The guard knows what this job has written in a scratch folder, if it sees the program and that folder.
is_of_another_job() {
	ls "${STATTUNE_GUARD-}".writer.* >/dev/null 2>&1 && grep -qaF -- "$_scratch/" "$STATTUNE_GUARD" &&
		! grep -qaF -- "$1" "$STATTUNE_GUARD"
}

keep() {
	list_logs >"$_own/logs"
	{ list_written; list_outside; } | grep -avxFf "$_own/logs" | while IFS= read -r _path; do
		case $_path in
		"$_copy"/*) _kept=${_path#"$_copy"} ;;
		"${_scratch:-$_copy}"/*) is_of_another_job "$_path" && continue || _kept=${_path#"$_scratch"} ;;
		*)
			_kept="/(outside)/${_path##*/}"
			while [ -e "$_records/written$_kept" ]; do _kept=$_kept+; done
			;;
		esac
		_kept=$_records/written$_kept
		mkdir -p "${_kept%/*}"
		if [ -e "$_kept" ]; then
			_folder="${_kept%/*}/(run $(($(wc -l <"$_records/runs"))))"
			mkdir -p "$_folder" && mv -f "$_kept" "$_folder"
		fi
		# A link would change with the file, and gzip refuses a file that has one.
		cp --reflink=auto "$_path" "$_kept" 2>/dev/null || cp "$_path" "$_kept"
	done
}

_lister=
if [ "$_rank" = 0 ] && mkdir "$_records/listing" 2>/dev/null; then
	_lister=yes
	cp "$_own/call" "$_records/call"
	rm "$_records/listed" 2>/dev/null && echo >>"$_records/runs"
	{ echo none; list_since submitted; } >"$_records/before"
	for _try in $(seq 100); do # until a write is newer than that file
		echo >"$_own/tick"
		[ -z "$(find "$_own/tick" -newer "$_records/before")" ] && sleep 0.02 || break
	done
elif [ "$_rank" = 0 ]; then
	# Another run of the program has not ended. Without a rank, a process with the same call may be of this run.
	{ [ -n "$_told" ] || { [ -s "$_records/call" ] && ! cmp -s "$_own/call" "$_records/call"; }; } &&
		: >"$_records/overlap"
fi

_timeout=
[ "$_limit" -gt 0 ] && timeout --foreground 9 true 2>/dev/null && _timeout="timeout --foreground -k 5 $_limit"
[ -z "$_input" ] || exec <"$_input"
trap : HUP INT TERM
set -- "$_program" "$@"
# A program may find its input by its own name.
bash --norc -pc : 2>/dev/null && set -- bash --norc -pc 'exec -a "$0" "$@"' "$0" "$@"
$_timeout "$@" >>"$_own/out" 2>>"$_own/err"
_code=$?
_ended=$(now)

if [ -n "$_lister" ]; then
	export LC_ALL=C # names may be in any encoding
	keep
	: >"$_records/listed"
	rmdir "$_records/listing"
fi
echo "$_code $_ended" >"$_own/ending" && mv "$_own/ending" "$_own/ended"

# The job's own script may want the output, but the file that gets it must not seem to be the program's.
for _second in 1 2 3 4 5 6 7 8 9; do
	[ ! -e "$_records/listed" ] && { [ -s "$_own/out" ] || [ -s "$_own/err" ]; } && sleep 1
done
cat "$_own/out"
cat "$_own/err" >&2
exit $_code
