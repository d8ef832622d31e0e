package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
)

func apply(content string, diffs ...string) (*patch.Files, error) {
	var changes []edit.Change
	for _, diff := range diffs {
		changes = append(changes, edit.Change{Kind: edit.UserPatch, Names: []string{"my.patch"}, Diff: []byte(diff)})
	}
	return patch.Apply(changes, func(name string) (string, bool) {
		return map[string]string{"src/a.c": content}[name], name == "src/a.c"
	})
}

const (
	hunk   = "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n"
	ofGit  = "diff --git a/src/a.c b/src/a.c\nindex 1234567..89abcde 100644\n--- a/src/a.c\n+++ b/src/a.c\n" + hunk
	before = "one\ntwo\nthree\n"
)

func TestDiffsApplyAsPeopleMakeThem(t *testing.T) {
	for name, diff := range map[string]string{
		"git":          ofGit,
		"from its top": strings.ReplaceAll(ofGit, "/src/", "/projects/heat/src/"),
		"mailed":       "Subject: faster\n\nIt is.\n---\n" + ofGit + "-- \n2.39\n",
		"backup":       "--- src/a.c.orig\t2026-01-01\n+++ src/a.c\t2026-01-02\n" + hunk,
		"changed copy": "--- src/a.c\n+++ b.c\n" + hunk,
		"two trees":    "--- old/src/a.c\n+++ new/src/a.c\n" + hunk,
		"Windows":      strings.ReplaceAll(ofGit, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			clitest.Equal(t, "one\n2\nthree\n", corpus.Must(apply(before, diff))(t).Changed["src/a.c"].Content)
		})
	}
}

func TestGitsNamesBeginAtTheTop(t *testing.T) {
	in := func(folder string) string { return strings.ReplaceAll(ofGit, "/src/", "/"+folder+"/src/") }
	apply := func(diff string) (*patch.Files, error) {
		c := edit.Change{Kind: edit.UserPatch, Names: []string{"p"}, Diff: []byte(diff), Folder: "v2"}
		return patch.Apply([]edit.Change{c}, func(name string) (string, bool) { return before, name == "src/a.c" })
	}
	files := corpus.Must(apply(in("v1") + strings.Replace(in("v2"), "+2", "+II", 1)))(t)
	clitest.Equal(t, map[string]patch.File{"src/a.c": {Content: "one\nII\nthree\n"}}, files.Changed)
	_, err := apply(in("v1"))
	clitest.Contains(t, fmt.Sprint(err), "only files outside v2")
}

func TestAHunkFollowsItsLinesAndTheirEnds(t *testing.T) {
	files := corpus.Must(apply("zero\r\none\r\ntwo\r\nthree\r\n", ofGit))(t)
	clitest.Equal(t, "zero\r\none\r\n2\r\nthree\r\n", files.Changed["src/a.c"].Content)
}

func TestTheDiffOfAllChangesAppliesAgain(t *testing.T) {
	added := "diff --git a/b.h b/b.h\nnew file mode 100644\n--- /dev/null\n+++ b/b.h\n@@ -0,0 +1 @@\n+new\n"
	files := corpus.Must(apply(before, ofGit, added))(t)
	clitest.Equal(t, files.Changed, corpus.Must(apply(before, files.Diff()))(t).Changed)
}

func TestADiffThatDoesNotApplySaysWhy(t *testing.T) {
	for want, c := range map[string][2]string{
		"src/a.c: the change at line 2 is there already":  {"one\n2\nthree\n", ofGit},
		"src/a.c: the lines that it expects from line 1 ": {"one\n", ofGit},
		"there is no file src/b.c":                        {before, strings.ReplaceAll(ofGit, "a.c", "b.c")},
		"it holds no unified diff":                        {before, "2c2\n< two\n---\n> 2\n"},
	} {
		_, err := apply(c[0], c[1])
		clitest.Contains(t, fmt.Sprint(err), "my.patch does not apply: "+want)
	}
}
