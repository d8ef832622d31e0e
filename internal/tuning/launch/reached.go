package launch

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A command's settings may stand in the scripts that it starts, in what those include, or in a Makefile.

const launchers = `(\b(dvm run|mpirun|mpiexec|srun|aprun|prun)\b|` +
	`\$[({]?(\w+[)}]?"? +run\b|(?i:\w*(run|mpi|launch|dvm))))`

// prefixWord may stand before the command that is meant.
const prefixWord = `(\w+=\S*|(\S*/)?(time|timeout|env|nice|nohup|stdbuf|taskset|exec|command)|[-\d"'%]\S*|\$\S+)`

var (
	scriptName   = text.Pattern(`[\w./${}~-]+\.` + scriptEndings + `\b|[\w./${}~-]*/dvm\b`)
	includedName = text.Pattern(`(?m)(?:^|[;&])\s*(?:-?include|\.|source)\s+["']?([^\s;'"]+)`)
	shellsWord   = text.Pattern(`[^\s;|&<>]+`)
	remark       = text.Pattern(`(?m)(^|[ \t])#.*`)
	allCores     = text.Pattern("^(\\$\\(|`)nproc\\b")
	startsDVM    = text.Pattern(`(^|\s)dvm\s+run\s`)
	noInput      = text.Pattern(`<\s*/dev/null`)
	launching    = text.Pattern(`(?m)^[^#\n]*` + launchers + `.*`)
	redirection  = text.Pattern(`(?m)^[^#\n]*` + launchers + `[^\n|;#]*\s<{1,3}-?\s*[\w.$"'/~]|` +
		`^[^#\n]*[^|]\|[ \t(]*(` + prefixWord + `[ \t]+)*"?[\w./-]*` + launchers)
)

// WithoutRemarks returns a script without its comments.
func WithoutRemarks(script string) string { return remark().ReplaceAllString(script, "") }

var firstVariable = text.Pattern(`^\$[({]?(\w+)[)}]?`)

// Expanded returns a path of a script or a Makefile with the home folder and its variables filled in. At its beginning
// those get the text's own values, and otherwise the environment's.
func Expanded(path, content string) string {
	const deepest = 3
	for range deepest {
		m := firstVariable().FindStringSubmatch(path)
		if m == nil {
			break
		}
		value := os.Getenv(m[1])
		if m[1] == "PWD" {
			value = "."
		}
		assignment := regexp.MustCompile(`(?m)^\s*(?:export )?` + m[1] + `\s*([:?]?)=\s*"?([^\s";]+)`)
		own := assignment.FindStringSubmatch(content)
		if own != nil && (own[1] != "?" || value == "") {
			value = own[2]
		}
		path = cmp.Or(value, "?") + path[len(m[0]):]
	}
	if rest, isInHome := strings.CutPrefix(path, "~/"); isInHome {
		path = "$HOME/" + rest
	}
	return os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "${"+name+"}") })
}

// Scripts returns those that the command leads to, each before the ones that it names.
func (l Launcher) Scripts() (all []*Script) {
	const deepest = 2
	var words []string
	for i, word := range l.Command {
		if i > 0 && l.Command[i-1] == "-c" {
			words = append(words, shellsWord().FindAllString(word, -1)...)
		} else {
			words = append(words, word)
		}
	}
	for _, word := range words {
		if word != "make" {
			all = append(all, withNamed(word, ScriptText(word), deepest)...)
			continue
		}
		names := []string{"GNUmakefile", "makefile", "Makefile"}
		if i := slices.IndexFunc(names, func(name string) bool { return shortText(name) != "" }); i >= 0 {
			all = append(all, withNamed(names[i], asShell(withoutIdleRules(shortText(names[i]), words)), deepest)...)
		}
	}
	return all
}

func withNamed(file, content string, depth int) []*Script {
	if content == "" || depth < 0 {
		return nil
	}
	all, code := []*Script{parseScript(file, content)}, WithoutRemarks(content)
	usual := usualCode(code)
	follow := func(name string, read func(path string) string) {
		isOptional := !strings.Contains(usual, name)
		name = Expanded(name, code)
		if read(name) == "" {
			name = path.Join(path.Dir(file), path.Base(name)) // as after $(dirname $0)
		}
		for _, named := range withNamed(name, read(name), depth-1) {
			for i := range named.exports {
				named.exports[i].isOptional = named.exports[i].isOptional || isOptional
			}
			all = append(all, named)
		}
	}
	for _, m := range includedName().FindAllStringSubmatch(code, -1) {
		if !scriptEnding().MatchString(m[1]) {
			follow(m[1], func(path string) string { return asShell(shortText(path)) })
		}
	}
	for _, name := range scriptName().FindAllString(code, -1) {
		follow(name, ScriptText)
	}
	return all
}

// UsualThreads returns those that a process gets from the user's own settings. Of a list it takes the first.
func (l Launcher) UsualThreads() (threads int, isSet bool) {
	value := l.threadsSetting()
	if allCores().MatchString(value) {
		return runtime.NumCPU(), true
	}
	_, err := fmt.Sscanf(value, "%d", &threads)
	return threads, err == nil && threads >= 0
}

// threadsSetting leaves out one that needs a condition: if that holds, it overrides whatever a run is given.
func (l Launcher) threadsSetting() string {
	value, scripts := cmp.Or(l.Script.withoutOptions().Value(threadsVariable), os.Getenv(threadsVariable)), l.Scripts()
	for _, word := range l.Command {
		if own, isSet := strings.CutPrefix(word, threadsVariable+"="); isSet {
			value = own
		}
	}
	usesDVM := slices.Contains(l.Command, "dvm")
	for _, script := range scripts {
		if usual := script.withoutOptions(); usual.last(threadsVariable) != nil || value == "" {
			value = cmp.Or(usual.Value(threadsVariable), value)
		}
		usesDVM = usesDVM || startsDVM().MatchString(script.content)
	}
	if script := FindScript("dvm").withoutOptions(); usesDVM && script.last(threadsVariable) != nil {
		value = script.Value(threadsVariable)
	}
	for _, script := range scripts { // it may come from another variable
		value = os.Expand(value, func(name string) string {
			reference := "${" + name + "}"
			return cmp.Or(script.withoutOptions().expand(reference), script.expand(reference), reference)
		})
	}
	return value
}

var threadsDefault = text.Pattern(`\$\{` + threadsVariable + `:?[-=]"?\$`)

// DoubtOfThreads says why the usual ones are not known for sure, or is empty.
func (l Launcher) DoubtOfThreads() string {
	_, isSet := l.UsualThreads()
	counts := strings.FieldsFunc(l.threadsSetting(), func(r rune) bool { return r == ',' || r == ' ' })
	switch {
	case isSet && len(slices.Compact(counts)) > 1 && !strings.ContainsAny(l.threadsSetting(), "$`"):
		return threadsVariable + " is a list, and a trial gives all its processes the same threads"
	case !isSet && threadsDefault().MatchString(l.Code()):
		return "your script computes its own default for " + threadsVariable
	}
	return ""
}

// RedirectsInput reports whether a script of the command gives a program an input of its own.
func (l Launcher) RedirectsInput(program string) bool {
	return slices.ContainsFunc(l.startsOf(program), redirection().MatchString)
}

// MayKeepInput reports whether some line that starts a program gives it none.
func (l Launcher) MayKeepInput(program string) bool {
	return slices.ContainsFunc(l.startsOf(program), func(line string) bool {
		return strings.Contains(line, path.Base(program)) && !redirection().MatchString(line)
	})
}

// startsOf returns the lines that may start a program. One that no launcher's line names may be in any, behind a
// variable.
func (l Launcher) startsOf(program string) []string {
	var all []string
	for _, script := range l.Scripts() {
		all = append(all, launching().FindAllString(strings.ReplaceAll(script.content, "\\\n", " "), -1)...)
	}
	name := regexp.MustCompile(`[\s/"']` + regexp.QuoteMeta(path.Base(program)) + `($|[\s"'<>;|])`)
	if slices.ContainsFunc(all, name.MatchString) {
		all = slices.DeleteFunc(all, func(line string) bool { return !name.MatchString(line) })
	} else {
		all = slices.DeleteFunc(all, func(line string) bool { return noInput().MatchString(line) })
	}
	return all
}

// Code is like Text, without the comments.
func (l Launcher) Code() string { return WithoutRemarks(l.Text()) }

// Text returns the command with all its scripts.
func (l Launcher) Text() string {
	all := strings.Join(l.Command, " ")
	for _, script := range l.Scripts() {
		all += "\n" + script.content
	}
	return all
}
