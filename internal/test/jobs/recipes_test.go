package jobs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"origin-mcp/internal/test/e2e/harness"
)

var (
	// step matches "> tool {arguments}" and the result under it. Each may go on in indented lines.
	step = regexp.MustCompile(`(?m)^> (\w+) (.*(?:\n .*)*)\n(\{.*(?:\n .*)*)$`)
	// earlier matches an argument that comes from a result.
	earlier = regexp.MustCompile(`"<([\w.]+)>"`)
	// elided matches a text of which only a part, or nothing, is shown.
	elided = regexp.MustCompile(`"…((?:[^"\\…]|\\.)*)…?"`)
)

func TestTheRecipesWork(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "recipes.md"))
	harness.Must(t, err)
	steps := step.FindAllStringSubmatch(string(page), -1)
	if calls := strings.Count(string(page), "\n> "); calls == 0 || calls != len(steps) {
		t.Fatalf("the page has %d calls, of which %d have a result", calls, len(steps))
	}
	sandbox := harness.StartSandbox(t)
	client := harness.Endpoint{URL: sandbox.URL + "/mcp", Token: sandbox.Tokens.User}.Connect(t)

	var results []string
	for _, parts := range steps {
		tool, arguments, want := parts[1], parts[2], parts[3]
		arguments = earlier.ReplaceAllStringFunc(arguments, func(reference string) string {
			for _, result := range slices.Backward(results) {
				if value := gjson.Get(result, strings.Trim(reference, `"<>`)); value.Exists() {
					return value.Raw
				}
			}
			t.Fatalf("no result before %s has %s", tool, reference)
			return ""
		})
		pattern := strings.ReplaceAll(elided.ReplaceAllString(want, `"~$1"`), "%", "%%")
		results = append(results, client.Call(t, tool, harness.Decode[harness.Args](t, arguments)).Has(pattern).Text)
	}
}
