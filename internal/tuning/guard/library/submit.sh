# The library starts this script in front of qsub, sbatch and bsub. Its arguments are the name of that command, and
# then all of its words. Batch systems write a job's output themselves, and some pass no variables on to the job.
# Our names begin with _, since the job may get plain ones from its caller.
_submitter=$1
shift
_work=${STATTUNE_GUARD%/guard/*}
_own=$(mktemp -d "$_work/guard/jobs/XXXXXX") || exit

is_script() {
	[ -f "$1" ] && case ${1##*.} in
	sh | pbs | job) ;;
	*) head -n 50 "$1" | grep -qIE '^#(!|PBS |SBATCH |BSUB |\$ )' ;;
	esac
}

# The submitter's own options end at the script, or at a command. A script with no header is the last word of qsub.
_script= _last= _place=before _previous= _takes_input=yes
for _word; do
	_last=
	case $_place:$_previous in
	before:*) [ "${_word##*/}" = "$_submitter" ] && _place=options _word=-- ;;
	options:-[oei] | options:-[oe]o | options:--ou | options:--out | options:--output | options:--error) ;;
	options:*)
		_last=$_word
		is_script "$_word" && _script=$_word _place=after
		case $_previous:$_word in *:-* | -[!-]*:* | --[!=]*:*) ;; *) _place=after ;; esac
		;;
	esac
	case $_word in --wrap*) _takes_input= ;; esac
	[ "$_place" = options ] && printf '%s\n' "$_word"
	_previous=$_word
done >"$_own/options"
[ "$_place" = after ] && _takes_input= # a loop around this call may be reading it
[ -z "$_script" ] && [ "$_submitter" = qsub ] && [ -f "$_last" ] && grep -qI . "$_last" && _script=$_last
if [ -n "$_script" ]; then
	cat "$_script"
elif [ -n "$_takes_input" ]; then
	cat
fi | grep -av "# stattune's guard\$" >"$_own/given" # which an earlier submission may have added

all_options() {
	grep -aE '^#(PBS|SBATCH|BSUB|\$) ' "$_own/given" | tr -s ' \t' '\n\n' | cat - "$_own/options" | tr -d "\"'"
}

# The library refuses an output file of the user's, and lends the trials a new one. One with a job's number is new.
all_options | JOB=${_script##*/} CWD=$([ "$_submitter" = bsub ] && echo -cwd || echo none) awk '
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
	}' | while read -r _output; do
	STATTUNE_LENDS=$_output sh -c : "$_submitter" || exit
done || exit

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# While a job runs, it keeps changing a file, since its processes cannot be seen from another host.
cat >"$_own/pulse" <<END
echo 0 >|$(quoted "$STATTUNE_GUARD.pulse").\$\$
( (
	set +eu
	cd / && unset LD_PRELOAD
	pulse=$(quoted "$STATTUNE_GUARD.pulse").\$\$ beats=0
	while [ -e /proc/\$\$/cwd ] && echo \$((beats += 1)) >|"\$pulse"; do sleep 0.2 || sleep 1; done
	[ ! -e /proc/self/cwd ] || echo ended >|"\$pulse"
) </dev/null >/dev/null 2>&1 &)
END

# A script that starts without the guard starts itself again, so that its own shell has that too.
guarded() {
	_shell=$(sed -n '1s/^#! *//p' "$_own/given")
	[ -n "$_shell" ] || _shell='"${BASH:-sh}"'
	cat >"$_own/start" <<END
. $(quoted "$_own/pulse")
[ -z "\${STATTUNE_GUARD-}" ] || return 0
export STATTUNE_GUARD=$(quoted "$STATTUNE_GUARD") LD_PRELOAD=$(quoted "$LD_PRELOAD") PYTHONDONTWRITEBYTECODE=1
export STATTUNE_PROGRAM=$(quoted "${STATTUNE_PROGRAM-}") STATTUNE_WATCHES=$(quoted "${STATTUNE_WATCHES-}")
[ -z "${STATTUNE_RECORDER:+y}" ] || export STATTUNE_RECORDER=$(quoted "${STATTUNE_RECORDER-}")
exec $_shell $(quoted "$_own/given") "\$@"
END
	START=". $(quoted "$_own/start") # stattune's guard" awk '
		!is_done && !/^[ \t]*(#|$)/ { print ENVIRON["START"]; is_done = 1 }
		{ print }' "$_own/given"
}

is_in_copy() { case $(cd "$(dirname "$_script")" && pwd -P)/ in "$_work"/*) ;; *) false ;; esac; }
loses_variables() {
	[ "$_submitter" = qsub ] || [ -n "${SBATCH_EXPORT-}" ] || cat "$_own/options" "$_own/given" | grep -q -e --exp
}
is_for_sh() {
	! grep -qE '^#(PBS|\$) -S .*csh' "$_own/given" && ! head -n 1 "$_own/given" | grep '^#!' | grep -qvE '[/ ](ba|da|k|z)?sh\>'
}

_input=$_own/given
if is_for_sh && { [ -z "$_script" ] || is_in_copy || loses_variables; }; then
	_input=$_own/guarded/$(basename "${_script:-job}") # which names the job
	mkdir "$_own/guarded" && guarded >"$_input" && chmod +x "$_input" || exit
fi
[ -n "$_script" ] || [ -z "$_takes_input" ] || exec <"$_input"
if [ -n "$_script" ] && [ "$_input" != "$_own/given" ]; then
	is_in_copy && mv "$_input" "$_script" && _input=$_script
	for _word; do
		shift
		[ "$_word" = "$_script" ] && _word=$_input
		set -- "$@" "$_word"
	done
fi
_previous=
for _word; do
	shift
	case $_previous:$_word in
	--wrap:*) _word=". $(quoted "$_own/pulse"); $_word" ;;
	*:--wrap=*) _word="--wrap=. $(quoted "$_own/pulse"); ${_word#*=}" ;;
	esac
	set -- "$@" "$_word"
	_previous=$_word
done
export STATTUNE_SUBMITS=y
grep -qxE -e '--(test-only|version|help)' "$_own/options" && exec "$@"

# Each task of an array reports that it has begun. Slurm is asked instead, by the number that it prints.
count_tasks() {
	[ "$_submitter" != sbatch ] || { echo && return; }
	all_options | OPENING=$([ "$_submitter" = bsub ] && echo '[[]' || echo ^) awk '
	previous ~ /^-[tJ]$/ && $0 ~ ENVIRON["OPENING"] "[0-9]+[-,][-0-9,:]+]?(%[0-9]+)?$" {
		sub(/^.*\[/, "")
		tasks = 0
		for (i = split($0, ranges, ","); i > 0; i--) {
			ends = split(ranges[i], range, /[-:]/)
			tasks += ends == 1 ? 1 : int((range[2] - range[1]) / (ends == 3 ? range[3] : 1)) + 1
		}
	}
	{ previous = $0 }
	END { do print ""; while (--tasks > 0) }'
}
count_tasks >>"$STATTUNE_GUARD.submitted"
if [ "$_submitter" = sbatch ]; then
	"$@" >"$STATTUNE_GUARD.printed.${_own##*/}"
	_code=$?
	cat "$STATTUNE_GUARD.printed.${_own##*/}"
else
	"$@"
	_code=$?
fi
[ $_code = 0 ] || count_tasks >>"$STATTUNE_GUARD.refused"
exit $_code
