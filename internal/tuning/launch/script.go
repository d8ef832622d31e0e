package launch

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Users start DVM through a short script of their own, named dvm. It exports their site's settings,
// and then starts $dvmdir/bin/dvm_drv. If it does nothing else, starting that driver with the same
// settings does the same, and leaves the choice of threads and GPUs to the caller.

// Script is what such a script does. A nil one does nothing.
type Script struct {
	Path   string
	Driver string // empty if the script does more than set variables

	home     string
	content  string
	exports  []export
	defaults map[string]string
}

const scriptEndings = "(sh|bash|env|pbs|slurm|job|sbatch|sub|lsf|cmd)"

type export struct {
	dvm.Variable
	line    int
	written string // NAME=VALUE as the line has it
	goesOn  bool   // in a command, or in the next line; or else it cannot be set again
	// isOptional says that it needs some condition. The branch of an else is taken for the usual one.
	isOptional bool
}

var (
	assignment = text.Pattern(`^(export\s+|readonly\s+|(?:declare|typeset|local)\s+(?:-\w+\s+)?)?` +
		`(\w+)=('[^']*'|"[^"]*"|(?:\$\{\w+:?-"\w+"\}|[^\s;'"])*)\s*(.*)$`)
	scriptEnding = text.Pattern(`\.` + scriptEndings + `$`)
	defaulting   = text.Pattern(`^:\s+"?\$\{(\w+):?=([^}]*)}`)
	emptiness    = text.Pattern(`(?:-z\s+"?\$\{?|!\s*-v\s+)(\w+)|` +
		`(?:\[|\btest)\s+(?:-n\s+)?"?\$\{?(\w+)[^]=|]*]*\s*\|\||` +
		`\$\{?(\w+)[-:}"x]*\s+==?\s+(?:""|''|"?x"?)\s`)
	defaultOfCShell = text.Pattern(`!\s*\$\?(\w+)\s*\)\s*(?:then\s+)?setenv\s+(\w+)\s+(\w+)`)
	shellsLine      = text.Pattern(`[/ ](ba|da|k|z|a)?sh\b`)
	hereDocument    = text.Pattern(`[^<]<<-?\s*["'\\]?([A-Za-z_]\w*)`)
	pythonsDefault  = text.Pattern(`\b(?:setdefault|get|getenv)\(["'](\w+)["'],\s*["']?(\w+)["']?\)`)
	onFixedGrid     = text.Pattern(`^\w+=\S*\s.*\bdvm run( +1)+ +[^\s\d$"]`) // as a step that prepares the input is
	onlySets        = text.Pattern(`^(\w+=('[^']*'|"[^"]*"|[^\s;'"]*)\s*)*(;\s*export( +\w+)+\s*)?(#.*)?$`)
	inJob           = text.Pattern(`^export\s|\bdvm\s`)
	handOver        = text.Pattern(`^exec\s+"?\$\{?dvmdir}?"?/bin/dvm_drv"?\s+"\$@"$`)
)

// FindScript reads the script that a command's first word names. It returns nil for anything else.
func FindScript(program string) *Script { return ReadScript(lookUp(program)) }

// ReadScript does the same with a path, which need not be executable.
func ReadScript(path string) *Script {
	if content := ScriptText(path); content != "" {
		return parseScript(path, content)
	}
	return nil
}

// ReadSettings does the same with a file that a script includes, whatever its name.
func ReadSettings(path string) *Script { return parseScript(path, shortText(path)) }

// ScriptText returns the content of a file that is a short script, or else "".
func ScriptText(path string) string {
	if content := shortText(path); strings.HasPrefix(content, "#!") || scriptEnding().MatchString(path) {
		return content
	}
	return ""
}

func shortText(path string) string {
	const largest = 256 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, _ := os.ReadFile(path) // what cannot be read is no script
	if bytes.IndexByte(data, 0) >= 0 {
		return ""
	}
	return string(data)
}

var coresOfTask = text.Pattern(`^#SBATCH\b[^#]*\s(?:-c\s*|--cpus-per-task[= ])(\d+)`)

func parseScript(path, content string) *Script {
	s, isPlain, handsOver := &Script{Path: path, content: content, defaults: map[string]string{}}, true, false
	lines := strings.Split(content, "\n")
	if strings.HasPrefix(content, "#!") && !shellsLine().MatchString(lines[0]) {
		for _, m := range pythonsDefault().FindAllStringSubmatch(content, -1) {
			s.defaults[m[1]] = m[2]
		}
		for _, m := range defaultOfCShell().FindAllStringSubmatch(content, -1) {
			s.defaults[m[2]] = m[3]
		}
		return s
	}
	var open branches
	isIdle := idleLines(content)
	documentsEnd, previous := "", ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if m := coresOfTask().FindStringSubmatch(line); m != nil {
			s.defaults["SLURM_CPUS_PER_TASK"] = m[1]
		}
		switch {
		case line == "" || line[0] == '#':
		case documentsEnd != "" && !inJob().MatchString(line): // it may be the program's input
			if line == documentsEnd {
				documentsEnd = ""
			}
		case handOver().MatchString(line):
			handsOver = true
		default:
			isPlain = isPlain && isPlainExport(line)
			if m := defaulting().FindStringSubmatch(line); m != nil {
				s.defaults[m[1]] = s.expand(m[2])
			}
			for _, statement := range statementsOf(line) {
				before := strings.TrimSuffix(line, statement)
				isOptional := slices.Contains(open.after(before), true) || afterTest().MatchString(before) ||
					isIdle[i] || onFixedGrid().MatchString(statement)
				s.noteAssignments(statement, export{line: i + 1, isOptional: isOptional}, previous+line)
			}
			before := open
			open = open.after(WithoutRemarks(line))
			if len(open) == 0 || !slices.Equal(open, before) { // within a branch, its test stays
				previous = line
			}
			if m := hereDocument().FindStringSubmatch(WithoutRemarks(line)); m != nil && documentsEnd == "" {
				documentsEnd = m[1]
			}
		}
	}
	if isPlain && handsOver && filepath.IsAbs(s.home) {
		s.Driver = filepath.Join(s.home, "bin", "dvm_drv")
	}
	return s
}

func isPlainExport(line string) bool {
	m := assignment().FindStringSubmatch(line)
	return m != nil && !isComputed(m[3]) && (m[4] == "" || m[4][0] == '#') && (strings.HasPrefix(m[1], "export") ||
		m[2] == "dvmdir")
}

func isComputed(value string) bool {
	return !strings.HasPrefix(value, "'") && strings.ContainsAny(value, "$`\\~")
}

var statementsEnd = text.Pattern(`(;|&&|\|\||(^|;;\s*|\bin\s+)[^\s()=]+\)|\(\)\s*\{)\s*((then|else|do)\s+)?`)

// statementsOf returns a line from the beginning of each on.
func statementsOf(line string) []string {
	all := []string{line}
	for _, at := range statementsEnd().FindAllStringIndex(WithoutRemarks(line), -1) {
		if before := line[:at[0]]; strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0 {
			all = append(all, line[at[1]:])
		}
	}
	return all
}

// noteAssignments takes those with which a statement begins. The context has the test that may lead to it.
func (s *Script) noteAssignments(statement string, at export, context string) {
	for m := assignment().FindStringSubmatch(statement); m != nil; m = assignment().FindStringSubmatch(m[4]) {
		name, value, rest := m[2], m[3], m[4]
		if value != "" && strings.ContainsAny(value[:1], `'"`) {
			value = value[1 : len(value)-1]
		}
		isReadOnly := strings.Contains(m[1], "-r") || strings.HasPrefix(m[1], "readonly")
		test := emptiness().FindStringSubmatch(context)
		switch {
		case name == "dvmdir":
			s.home = value
		case isComputed(m[3]) && strings.Contains(value, name): // ${NAME:-1} yields to the caller
			if !at.isOptional || s.defaults[name] == "" {
				s.noteDefault(name, value)
			}
		case test != nil && test[1]+test[2]+test[3] == name:
			s.defaults[name] = value
		default:
			s.exports = append(s.exports, export{
				Variable: dvm.Variable{Name: name, Value: value}, line: at.line,
				written: name + "=" + m[3], isOptional: at.isOptional,
				goesOn: strings.HasSuffix(statement, `\`) || isReadOnly ||
					rest != "" && rest[0] != '#' && !isWhole(name, statement) && !onlySets().MatchString(rest),
			})
		}
	}
}

// isWhole reports whether a line is one assignment of what a command prints.
func isWhole(name, line string) bool {
	_, value, _ := strings.Cut(line, name+"=")
	return strings.HasSuffix(value, ")") && strings.HasPrefix(value, "$(") || strings.HasSuffix(value, "`")
}

// Value returns that of a variable in a run that does not set it: the script's, or else the environment's.
func (s *Script) Value(name string) string {
	if e := s.last(name); e != nil {
		return e.Value
	}
	if value := os.Getenv(name); value != "" || s == nil {
		return value
	}
	return s.defaults[name]
}

// withoutOptions returns the script as it is when no special condition holds.
func (s *Script) withoutOptions() *Script {
	if s == nil {
		return nil
	}
	usual := *s
	usual.exports = slices.DeleteFunc(slices.Clone(s.exports), func(e export) bool { return e.isOptional })
	return &usual
}

var defaultValue = text.Pattern(`^\$\{\w+:?[-=](\$?[^$}]*|\$\{\w+(:?-[^$}]*)?})}$`)

func (s *Script) noteDefault(name, value string) {
	if m := defaultValue().FindStringSubmatch(value); m != nil {
		s.defaults[name] = s.expand(strings.Trim(m[1], `"'`))
	}
}

// expand gives the variables in a text the script's values. One that has none may bring its own, as in ${N:-4}.
func (s *Script) expand(content string) string {
	return os.Expand(content, func(reference string) string {
		name, fallback, _ := strings.Cut(reference, "-")
		return cmp.Or(s.Value(strings.TrimSuffix(name, ":")), fallback)
	})
}

func (s *Script) last(name string) *export {
	if s == nil {
		return nil
	}
	for _, e := range slices.Backward(s.exports) {
		if e.Name == name {
			return &e
		}
	}
	return nil
}

// overridden returns a line that gives one of some variables another value, or nil.
func (s *Script) overridden(wanted []dvm.Variable) *export {
	for _, v := range wanted {
		if e := s.last(v.Name); e != nil && e.Value != v.Value {
			return e
		}
	}
	return nil
}

// others returns the script's settings, but for some.
func (s *Script) others(wanted []dvm.Variable) (all []dvm.Variable) {
	for _, e := range s.exports {
		isWanted := slices.ContainsFunc(wanted, func(v dvm.Variable) bool { return v.Name == e.Name })
		if !isWanted && e.Name != "dvmbuild" { // which only checks that the script fits the driver
			all = append(all, e.Variable)
		}
	}
	return all
}
