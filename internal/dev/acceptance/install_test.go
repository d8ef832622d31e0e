package acceptance

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

const module = "github.com/dvmstat/dvmstat"

// freshCopy copies the project to a folder with no corpus beside it.
func freshCopy(t *testing.T) string {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("builds the project, and runs it in a Unix shell")
	}
	dir := filepath.Join(t.TempDir(), "dvmstat")
	for _, name := range []string{"cmd", "docs", "internal", "layout", "statfile", "study", "testdata"} {
		corpus.Check(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(corpus.Root(), name))))
	}
	for _, name := range []string{"go.mod", "go.sum", "README.md"} {
		corpus.Check(t, os.WriteFile(filepath.Join(dir, name),
			corpus.Must(os.ReadFile(filepath.Join(corpus.Root(), name)))(t), 0o666))
	}
	return dir
}

func shell(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	return clitest.Exec(t, dir, env, "sh", "-ec", script).Want(t, 0).Stdout
}

func TestInstalling(t *testing.T) {
	clitest.Slow(t, "compiles the project twice")
	clitest.Need(t, "git")
	origin := freshCopy(t)
	git := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	shell(t, origin, git, "git init -q && git add . && git commit -qm test && git tag v0.1.0")
	elsewhere := func(t *testing.T) string {
		dir := t.TempDir()
		corpus.Check(t, os.WriteFile(filepath.Join(dir, "sts.gz+"), corpus.Named(t, "heat-s390x").Bytes(t), 0o666))
		return dir
	}

	t.Run("commands from a clone", func(t *testing.T) {
		dir := elsewhere(t)
		output := shell(t, dir, append(git, "ORIGIN="+origin, "GOBIN="+dir), `
			git clone -q "$ORIGIN" clone
			(cd clone && go install -buildvcs=true ./cmd/...)
			rm -r clone
			./statconv --arch i386 sts.gz+ narrow.gz+
			./statdump narrow.gz+
			./statdump html narrow.gz+ -o -
			./statrec --version`)
		clitest.Contains(t, output, "76.8% efficiency", "<dd>76.8%</dd>", "statrec v0.1.0")
	})

	t.Run("library from a git URL", func(t *testing.T) {
		dir := t.TempDir()
		for _, b := range blocks(t, "docs/library.md") {
			if b.language == "go" {
				corpus.Check(t, os.WriteFile(filepath.Join(dir, "main.go"),
					[]byte(strings.ReplaceAll(b.text, "testdata/", origin+"/testdata/")), 0o666))
			}
		}
		// A cache of its own keeps the made-up version out of the user's, which serves the rest.
		downloads := filepath.Join(strings.TrimSpace(shell(t, dir, nil, "go env GOMODCACHE")), "cache", "download")
		env := append(git, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+origin+".insteadOf",
			"GIT_CONFIG_VALUE_0=https://"+module,
			"GOPRIVATE="+module, "GONOPROXY="+module, "GOPROXY=file://"+downloads, "GOSUMDB=off",
			"GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -mod=mod",
			"GOTOOLCHAIN=local", "PATH="+filepath.Join(strings.TrimSpace(shell(t, origin, nil, "go env GOROOT")),
				"bin")+":"+os.Getenv("PATH"))
		output := shell(t, dir, env, "go mod init example.com/analyzer && go mod edit -require "+module+
			"@v0.1.0 && go run .")
		clitest.Contains(t, output, "plate.f:15 loses 0.051 s to imbalance")
	})
}
