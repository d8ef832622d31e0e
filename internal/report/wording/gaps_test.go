package wording

import (
	"os"
	"regexp"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// valuesIn returns those of the constants of a type in a file of package source.
func valuesIn(t *testing.T, file, typeName string) (values []string) {
	code := corpus.Must(os.ReadFile("../../source/" + file))(t)
	for _, match := range regexp.MustCompile(typeName+` += "(\w+)"`).FindAllSubmatch(code, -1) {
		values = append(values, string(match[1]))
	}
	if len(values) < 10 {
		t.Fatalf("%s has only %q", file, values)
	}
	return values
}

func TestEveryCauseAndReasonHasWords(t *testing.T) {
	for _, cause := range valuesIn(t, "syntax/gap.go", "Cause") {
		if gapCauses[syntax.Cause(cause)] == "" {
			t.Errorf("the cause %s has none", cause)
		}
	}
	for _, reason := range valuesIn(t, "edit/find.go", "Reason") {
		if editObstacles[edit.Reason(reason)] == "" && edit.Reason(reason) != edit.NotUnderstood {
			t.Errorf("the reason %s has none", reason)
		}
	}
}
