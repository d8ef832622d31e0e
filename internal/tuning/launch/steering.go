package launch

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Steering changes DVM's settings for a build, whatever the user's dvm script exports.
type Steering struct {
	Set []dvm.Variable
	Add []dvm.Variable // words for the end of the value that a variable has otherwise
}

var installedValue = text.Pattern(`export (\w+)='([^']*)'`)

// Setting returns the value that DVM's driver has for a variable: the script's, the environment's, or that of
// the installation.
func (s *Script) Setting(name string) string {
	if value := s.Value(name); value != "" {
		return value
	}
	for _, home := range homes("dvm", s) {
		settings := ScriptText(filepath.Join(home, "bin", "dvm_settings.sh"))
		for _, m := range installedValue().FindAllStringSubmatch(settings, -1) {
			if m[1] == name {
				return m[2]
			}
		}
	}
	return ""
}

// Environment returns the variables that steer a script which does not set them itself. The paths in the
// user's own values are relocated, and those in additions are not.
func (s *Script) Environment(steering Steering, relocate func(string) string) []dvm.Variable {
	all := slices.Clone(steering.Set)
	for i := range all {
		all[i].Value = relocate(all[i].Value)
	}
	for _, added := range steering.Add {
		i := slices.IndexFunc(all, func(v dvm.Variable) bool { return v.Name == added.Name })
		if i < 0 {
			own := s.Setting(added.Name)
			if s.last(added.Name) != nil { // Steered adds to that
				own = os.Getenv(added.Name)
			}
			if own == "" && s.last(added.Name) != nil {
				continue
			}
			i, all = len(all), append(all, dvm.Variable{Name: added.Name, Value: relocate(own)})
		}
		all[i].Value = strings.TrimSpace(all[i].Value + " " + added.Value)
	}
	return all
}

var ofCShell = text.Pattern(`^\s*(set\s+(\w+)\s*=\s*|setenv\s+(\w+)\s+)[^;\\]*$`)

// Steered returns the script's text with a line of ours after each that sets a steered variable, or "" if none does.
func (s *Script) Steered(steering Steering) string {
	if s == nil {
		return ""
	}
	lines, isNeeded := strings.Split(s.content, "\n"), false
	for i, line := range lines {
		m := ofCShell().FindStringSubmatch(line)
		for _, v := range steering.Set {
			if m != nil && m[2]+m[3] == v.Name {
				lines[i], isNeeded = line+"\n"+m[1]+shellescape.Quote(v.Value), true
			}
		}
	}
	for _, e := range s.exports {
		for _, v := range steering.Set {
			if v.Name == e.Name {
				lines[e.line-1], isNeeded = e.setting(lines[e.line-1], v), true
			}
		}
		for _, v := range steering.Add {
			if v.Name == e.Name && !e.goesOn {
				longer := "\nexport " + v.Name + `="$` + v.Name + ` "` + shellescape.Quote(v.Value)
				lines[e.line-1], isNeeded = lines[e.line-1]+longer, true
			}
		}
	}
	if !isNeeded {
		return ""
	}
	return strings.Join(lines, "\n") + "\n" + steering.Mark() + "\n"
}

// setting returns the export's line with another value.
func (e export) setting(line string, v dvm.Variable) string {
	_, rest, _ := strings.Cut(line, e.written)
	isUsed := strings.Contains(rest, "$"+v.Name) || strings.Contains(rest, "${"+v.Name+"}")
	switch {
	case !e.goesOn && !isUsed:
		return line + "\nexport " + Assignment(v)
	case strings.ContainsAny(e.written, "(`"), strings.HasSuffix(e.written, "="): // the value goes on too
		return line
	}
	return strings.Replace(line, e.written, Assignment(v), 1)
}

// Mark returns the line that ends such a text. A script from an earlier search has another.
func (s Steering) Mark() string {
	hash := sha256.Sum256(fmt.Append(nil, s.Set, s.Add))
	return fmt.Sprintf("%s (%.4x).", steeredMark, hash)
}

const steeredMark = "# stattune has added settings to this script"

// IsSteered reports whether a file has some such line.
func IsSteered(path string) bool { return strings.Contains(shortText(path), steeredMark) }

// StandIn returns a script that runs such a text as if it stood in the script's own file.
func (s *Script) StandIn(steered string) string {
	first, _, _ := strings.Cut(s.content, "\n")
	interpreter, hasOne := strings.CutPrefix(first, "#!")
	if !hasOne {
		interpreter = "sh"
	}
	return "#!/bin/sh\nexec " + strings.TrimSpace(interpreter) + " -c " + shellescape.Quote(steered) + " " +
		shellescape.Quote(s.Path) + ` "$@"` + "\n"
}
