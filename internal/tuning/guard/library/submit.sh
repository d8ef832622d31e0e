# The library starts this script in front of qsub, sbatch and bsub. Its arguments are the name of that command, and
# then all of its words. Batch systems write a job's output themselves, and some pass no variables on to the job.
submitter=$1
shift
work=${STATTUNE_GUARD%/guard/*}
own=$(mktemp -d "$work/guard/jobs/XXXXXX") || exit

is_script() {
	[ -f "$1" ] && case ${1##*.} in
	sh | pbs | job) ;;
	*) head -n 50 "$1" | grep -qIE '^#(!|PBS |SBATCH |BSUB |\$ )' ;;
	esac
}

# The submitter's own options end at the script, or at a command. A script with no header is the last word of qsub.
script= last= place=before previous= takes_input=yes
for word; do
	last=
	case $place:$previous in
	before:*) [ "${word##*/}" = "$submitter" ] && place=options word=-- ;;
	options:-[oei] | options:-[oe]o | options:--ou | options:--out | options:--output | options:--error) ;;
	options:*)
		last=$word
		is_script "$word" && script=$word place=after
		case $previous:$word in *:-* | -[!-]*:* | --[!=]*:*) ;; *) place=after ;; esac
		;;
	esac
	case $word in --wrap*) takes_input= ;; esac
	[ "$place" = options ] && printf '%s\n' "$word"
	previous=$word
done >"$own/options"
[ -z "$script" ] && [ "$submitter" = qsub ] && [ -f "$last" ] && grep -qI . "$last" && script=$last
if [ -n "$script" ]; then
	cat "$script"
elif [ -n "$takes_input" ]; then
	cat
fi | grep -av "# stattune's guard\$" >"$own/given" # which an earlier submission may have added

# The library refuses an output file of the user's, and lends the trials a new one. One with a job's number is new.
grep -aE '^#(PBS|SBATCH|BSUB|\$) ' "$own/given" | tr -s ' \t' '\n\n' | cat - "$own/options" | tr -d "\"'" |
	JOB=${script##*/} CWD=$([ "$submitter" = bsub ] && echo -cwd || echo none) awk '
	function take(option, value) {
		if (option ~ /^(-[oe]o?|--(ou|er)[a-z]*)$/) outputs[substr(option, index(option, "--") ? 3 : 2, 1)] = value
		if (option ~ /^(-[Dd]|--chd[a-z]*|--workdir|-wd)$/ || option == ENVIRON["CWD"]) folder = value "/"
		if (option ~ /^(-J|--job-name)$/) name = value
	}
	BEGIN { name = ENVIRON["JOB"] }
	{ take(previous, $0); previous = $0 }
	/^--[a-z-]*=/ { take(substr($0, 1, index($0, "=") - 1), substr($0, index($0, "=") + 1)) }
	/^-[oe][^o]/ { take(substr($0, 1, 2), substr($0, 3)) }
	END {
		for (kind in outputs) {
			path = outputs[kind]
			sub(/^[^\/]*:/, "", path)
			gsub(/%x/, name, path)
			gsub(/%u/, ENVIRON["USER"], path)
			if (path !~ /[%$]/) print (path ~ /^\// ? "" : folder) path
		}
	}' | while read -r output; do
	STATTUNE_LENDS=$output sh -c : "$submitter" || exit
done || exit

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# A script that starts without the guard starts itself again, so that its own shell has that too. While it runs, it
# keeps changing a file, since its processes cannot be seen from another host.
guarded() {
	shell=$(sed -n '1s/^#! *//p' "$own/given")
	[ -n "$shell" ] || shell='"${BASH:-sh}"'
	cat >"$own/start" <<END
( (
	set +eu
	cd / && unset LD_PRELOAD
	pulse=$(quoted "$STATTUNE_GUARD.pulse").\$\$ beats=0
	while [ -e /proc/\$\$/cwd ] && echo \$((beats += 1)) >"\$pulse"; do sleep 0.2 || sleep 1; done
	[ ! -e "\$pulse" ] || echo ended >"\$pulse"
) </dev/null >/dev/null 2>&1 &)
[ -z "\${STATTUNE_GUARD-}" ] || return 0
export STATTUNE_GUARD=$(quoted "$STATTUNE_GUARD") LD_PRELOAD=$(quoted "$LD_PRELOAD") PYTHONDONTWRITEBYTECODE=1
export STATTUNE_PROGRAM=$(quoted "${STATTUNE_PROGRAM-}") STATTUNE_WATCHES=$(quoted "${STATTUNE_WATCHES-}")
[ -z "${STATTUNE_RECORDER:+y}" ] || export STATTUNE_RECORDER=$(quoted "${STATTUNE_RECORDER-}")
exec $shell $(quoted "$own/given") "\$@"
END
	START=". $(quoted "$own/start") # stattune's guard" awk '
		!is_done && !/^[ \t]*(#|$)/ { print ENVIRON["START"]; is_done = 1 }
		{ print }' "$own/given"
}

is_in_copy() { case $(cd "$(dirname "$script")" && pwd -P)/ in "$work"/*) ;; *) false ;; esac; }
loses_variables() {
	[ "$submitter" = qsub ] || [ -n "${SBATCH_EXPORT-}" ] || cat "$own/options" "$own/given" | grep -q -e --exp
}
is_for_sh() {
	! grep -qE '^#(PBS|\$) -S .*csh' "$own/given" && ! head -n 1 "$own/given" | grep '^#!' | grep -qvE '[/ ](ba|da|k|z)?sh'
}

input=$own/given
if is_for_sh && { [ -z "$script" ] || is_in_copy || loses_variables; }; then
	input=$own/guarded/$(basename "${script:-job}") # which names the job
	mkdir "$own/guarded" && guarded >"$input" && chmod +x "$input" || exit
fi
[ -n "$script" ] || [ -z "$takes_input" ] || exec <"$input"
if [ -n "$script" ] && [ "$input" != "$own/given" ]; then
	is_in_copy && mv "$input" "$script" && input=$script
	for word; do
		shift
		[ "$word" = "$script" ] && word=$input
		set -- "$@" "$word"
	done
fi
echo >>"$STATTUNE_GUARD.submitted"
export STATTUNE_SUBMITS=y
exec "$@"
