package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// mayBeEmpty are the flags whose emptiness lifts no restriction.
var mayBeEmpty = []string{"allow-host", "allow-origin", "attachment-hosts", "auth-url", "commit-author", "git-url", "metrics-listen", "scopes", "url"}

// refuseEmpty refuses any other flag that is given, or whose variable is set,
// without a value. That is usually an unset shell variable, and must not lift the
// restriction that it was to name.
func refuseEmpty(flags []*kong.Flag) error {
	for _, flag := range flags {
		if flag.Set && isBlank(flag) && !slices.Contains(mayBeEmpty, flag.Name) {
			return fmt.Errorf("--%s is empty: give it a value, or leave it out and unset %s", flag.Name, strings.Join(flag.Envs, ", "))
		}
	}
	return nil
}

func isBlank(flag *kong.Flag) bool {
	switch value := flag.Target.Interface().(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case []string:
		return strings.TrimSpace(strings.Join(value, "")) == ""
	}
	return false
}
