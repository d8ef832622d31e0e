package launch

import (
	"bytes"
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

	content  string
	exports  []export
	defaults map[string]string
}

const scriptEndings = "(sh|bash|env|pbs|slurm|job|sbatch|sub|lsf|cmd)"

type export struct {
	dvm.Variable
	line    int
	written string // NAME=VALUE as the line has it
	goesOn  bool   // in a command, or in the next line
}

var (
	assignment   = text.Pattern(`^(export\s+)?(\w+)=('[^']*'|"[^"]*"|[^\s;'"]*)\s*(.*)$`)
	scriptEnding = text.Pattern(`\.` + scriptEndings + `$`)
	defaulting   = text.Pattern(`^:\s+"?\$\{(\w+):?=([^$}]*)}`)
	handOver     = text.Pattern(`^exec\s+"?\$\{?dvmdir}?"?/bin/dvm_drv"?\s+"\$@"$`)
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

func parseScript(path, content string) *Script {
	s, home, isPlain, handsOver := &Script{Path: path, content: content, defaults: map[string]string{}}, "", true, false
	for i, line := range strings.Split(content, "\n") {
		line = strings.TrimSpace(line)
		m := assignment().FindStringSubmatch(line)
		switch {
		case line == "" || line[0] == '#':
		case handOver().MatchString(line):
			handsOver = true
		case m == nil:
			isPlain = false
			if m := defaulting().FindStringSubmatch(line); m != nil {
				s.defaults[m[1]] = m[2]
			}
		default:
			name, value, rest := m[2], m[3], m[4]
			isComputed := !strings.HasPrefix(value, "'") && strings.ContainsAny(value, "$`\\~")
			if isComputed || rest != "" && rest[0] != '#' || m[1] == "" && name != "dvmdir" {
				isPlain = false
			}
			if value != "" && strings.ContainsAny(value[:1], `'"`) {
				value = value[1 : len(value)-1]
			}
			if name == "dvmdir" {
				home = value
			} else if isComputed && strings.Contains(value, name) { // ${NAME:-1} yields to the caller
				s.noteDefault(name, value)
			} else {
				s.exports = append(s.exports, export{
					Variable: dvm.Variable{Name: name, Value: value}, line: i + 1, written: name + "=" + m[3],
					goesOn: strings.HasSuffix(line, `\`) || rest != "" && rest[0] != '#' && !isWhole(name, line),
				})
			}
		}
	}
	if isPlain && handsOver && filepath.IsAbs(home) {
		s.Driver = filepath.Join(home, "bin", "dvm_drv")
	}
	return s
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

var defaultValue = text.Pattern(`^\$\{\w+:?[-=](\$?[^$}]*)}$`)

func (s *Script) noteDefault(name, value string) {
	if m := defaultValue().FindStringSubmatch(value); m != nil {
		s.defaults[name] = os.Expand(m[1], s.Value)
	}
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
