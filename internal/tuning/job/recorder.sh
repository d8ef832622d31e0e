# Each process of a queued job starts this script in place of the program. stattune has set the variables above.
# The guard also starts it, for a program that the job has built anew.
case ${STATTUNE_RECORDED-} in /*) program=$STATTUNE_RECORDED ;; esac
export STATTUNE_RECORDED=y
rank=${PMI_RANK:-${OMPI_COMM_WORLD_RANK:-${PMIX_RANK:-${SLURM_PROCID:-0}}}}
own=$(mktemp -d "$records/rank.$rank.XXXXXX") || exit
echo "$(date +%s) $(uname -n)" >"$own/started"

# One process sees which files change while the program runs. Any others are the batch system's.
depth=
case $(pwd -P)/ in "$copy"/*) ;; *) copy=$(pwd -P) depth="-maxdepth 4" ;; esac # a scratch folder
list() { (cd "$copy" && find . $depth -type f -newer "$records/submitted" -exec cksum {} +) 2>/dev/null; }
lister=
if [ "$rank" = 0 ] && mkdir "$records/listing" 2>/dev/null; then
	lister=yes
	rm -f "$records/listed" # by an earlier run in this job
	{ echo none; list; } >"$records/before"
fi

guard=
[ "$limit" -gt 0 ] && timeout --foreground 9 true 2>/dev/null && guard="timeout --foreground -k 5 $limit"
[ -z "$input" ] || exec <"$input"
trap : HUP INT TERM
set -- "$program" "$@"
# A program may find its input by its own name.
bash --norc -pc : 2>/dev/null && set -- bash --norc -pc 'exec -a "$0" "$@"' "$0" "$@"
$guard "$@" >"$own/out" 2>"$own/err"
code=$?
ended=$(date +%s)

if [ -n "$lister" ]; then
	list | grep -vxFf "$records/before" | while read -r sum size name; do
		mkdir -p "$records/written/${name%/*}"
		rm -f "$records/written/$name"
		ln "$copy/$name" "$records/written/$name" 2>/dev/null || cp "$copy/$name" "$records/written/$name"
	done
	: >"$records/listed"
	rmdir "$records/listing"
fi
echo "$code $ended" >"$own/ending" && mv "$own/ending" "$own/ended"

# The job's own script may want the output, but the file that gets it must not seem to be the program's.
for second in 1 2 3 4 5 6 7 8 9; do
	[ ! -e "$records/listed" ] && { [ -s "$own/out" ] || [ -s "$own/err" ]; } && sleep 1
done
cat "$own/out"
cat "$own/err" >&2
exit $code
