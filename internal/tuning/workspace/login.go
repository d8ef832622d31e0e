package workspace

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Jobs often read the user's file of settings for the shell, most of which is for work at the terminal.

var (
	loginName    = text.Pattern(`^\.(bashrc|bash_profile|bash_aliases|profile|zshrc|kshrc)$`)
	loginSetting = text.Pattern(`^\s*(?:export\s+)?(\w+)=`)
	ofEveryJob   = text.Pattern(`(^|[;&]|\bthen)\s*(\.|source)\s|\b(\w*PATH|dvm\w*|DVM\w*)=`)
)

// forJobs returns such a file with only the lines that some texts may need. The others become blank.
func forJobs(content string, texts []string) string {
	lines, texts := strings.Split(content, "\n"), slices.Clone(texts)
	for i, line := range slices.Backward(lines) {
		m := loginSetting().FindStringSubmatch(line)
		if ofEveryJob().MatchString(line) ||
			m != nil && slices.ContainsFunc(texts, regexp.MustCompile(`\b`+m[1]+`\b`).MatchString) {
			texts = append(texts, line)
		} else {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// narrowLogins does that to those among some documents.
func (f *follower) narrowLogins(documents []*document) {
	isLogin := func(d *document) bool { return loginName().MatchString(filepath.Base(d.name)) }
	for _, d := range documents {
		if !isLogin(d) {
			f.texts = append(f.texts, d.content)
		}
	}
	for _, d := range documents {
		if isLogin(d) {
			d.content = forJobs(d.content, f.texts)
		}
	}
}
