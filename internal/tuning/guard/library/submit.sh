# The library starts this script in front of qsub, sbatch and bsub. Its arguments are the name of that command, and
# then all of its words. Batch systems write a job's output themselves, and some pass no variables on to the job.
submitter=$1
shift
export STATTUNE_SUBMITS=yes
work=${STATTUNE_GUARD%/guard/*}
own=$(mktemp -d "$work/guard/jobs/XXXXXX") || exit

is_script() {
	[ -f "$1" ] && case $1 in
	*.sh | *.pbs | *.job) ;;
	*) head -n 50 "$1" | grep -qIE '^#(!|PBS |SBATCH |BSUB |\$ )' ;;
	esac
}

# A script with no header can only be the last word of qsub.
script= last= is_after= previous= takes_input=yes
for word; do
	last=
	case $previous in -[oei] | -[oe]o | --output | --error) ;; *) [ -z "$is_after" ] || last=$word ;; esac
	[ -z "$script" ] && is_script "$last" && script=$last
	[ "${word##*/}" = "$submitter" ] && is_after=yes
	case $word in --wrap*) takes_input= ;; esac
	previous=$word
done
[ -z "$script" ] && [ "$submitter" = qsub ] && [ -f "$last" ] && grep -qI . "$last" && script=$last
if [ -n "$script" ]; then
	cat "$script"
elif [ -n "$takes_input" ]; then
	cat
fi >"$own/given"

# The guard refuses to open a file of the user's, and lends the trials a new one.
{ printf '%s\n' "$@"; grep -E '^#(PBS|SBATCH|BSUB|\$) ' "$own/given" | tr -s ' \t' '\n\n'; } | tr -d "\"'" | awk '
	is_next { print; is_next = 0; next }
	/^(-[oe]o?|--output|--error)$/ { is_next = 1; next }
	sub(/^--(output|error)=/, "")' | while read -r output; do
	output=${output#*:} # after a host
	case $output in *%* | *\$*) continue ;; /* | *../*) ;; *) continue ;; esac
	[ -d "$output" ] || [ ! -d "${output%/*}" ] || STATTUNE_LENDS=yes sh -c ': 2>/dev/null >>"$0"' "$output" || exit
done || exit

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# A script that starts without the guard starts itself again, so that its own shell has that too.
guarded() {
	shell=$(sed -n '1s/^#! *//p' "$own/given")
	[ -n "$shell" ] || shell='"${BASH:-sh}"'
	cat >"$own/start" <<END
[ -z "\${STATTUNE_GUARD-}" ] || return 0
export STATTUNE_GUARD=$(quoted "$STATTUNE_GUARD") LD_PRELOAD=$(quoted "$LD_PRELOAD") PYTHONDONTWRITEBYTECODE=1
exec $shell $(quoted "$own/given") "\$@"
END
	START=". $(quoted "$own/start") # stattune's guard" awk '
		!is_done && !/^[ \t]*(#|$)/ { print ENVIRON["START"]; is_done = 1 }
		{ print }' "$own/given"
}

input=$own/given
if { [ "$submitter" = qsub ] || printf '%s\n' "$@" | cat - "$own/given" | grep -q -e --export; } &&
	! grep -qE "^#!.*(csh|python|perl)|^#(PBS|\\\$) -S .*csh|# stattune's guard" "$own/given"; then
	input=$own/guarded/$(basename "${script:-job}") # which names the job
	mkdir "$own/guarded" && guarded >"$input" && chmod +x "$input" || exit
fi
[ -n "$script" ] || [ -z "$takes_input" ] || exec <"$input"
if [ -n "$script" ] && [ "$input" != "$own/given" ]; then
	case $(cd "$(dirname "$script")" && pwd -P)/ in "$work"/*) mv "$input" "$script" && input=$script ;; esac
	for word; do
		shift
		[ "$word" = "$script" ] && word=$input
		set -- "$@" "$word"
	done
fi
exec "$@"
