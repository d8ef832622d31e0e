package html_test

import (
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// probe uses the page, and prints what it saw.
const probe = `
const say = words => dump("probe: " + words + "\n"), $ = selector => document.querySelector(selector);
addEventListener("error", event => say("error " + event.message));
addEventListener("securitypolicyviolation", event => say("error " + event.violatedDirective));
addEventListener("load", () => {
	$("#table-1 tbody tr:nth-child(2) a").click();
	$("#zoom-in").click();
	const ranks = $("#ranks").tBodies[0].rows.length + " ranks";
	say([$("#detail h2").textContent, ranks, location.hash, $("#timeline-view").textContent].join("; "));
});`

const preferences = `
user_pref("browser.dom.window.dump.enabled", true);
user_pref("network.dns.disabled", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);`

func TestInFirefox(t *testing.T) {
	clitest.Slow(t, "starts Firefox")
	path, profile := makePage(t, clitest.Build(t), "faults/uneven-loop/before", "faults/uneven-loop/after"), t.TempDir()
	digest := sha256.Sum256([]byte(probe))
	page := strings.NewReplacer("script-src ", "script-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"' ",
		"<body>", "<body><script>"+probe+"</script>").
		Replace(string(corpus.Must(os.ReadFile(path))(t)))
	corpus.Check(t, os.WriteFile(path, []byte(page), 0o666))
	corpus.Check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666))

	output := clitest.Exec(t, profile, []string{"HOME=" + profile}, "firefox-esr", "--headless", "--offline",
		"--profile", profile, "--screenshot", filepath.Join(profile, "page.png"), "file://"+path).Want(t, 0).Stdout
	clitest.Contains(t, output, "plate.f:17 PAR; 16 ranks; #run=", "&span=", "are in colour")
	if strings.Contains(output, "probe: error") {
		t.Error(output)
	}
}
