package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/cli/clientconfig"
	"origin-mcp/internal/server"
)

type completionCommand struct {
	Shell string `arg:"" optional:"" predictor:"shell" help:"bash, zsh or fish (default: the one that SHELL names)."`
}

func (*completionCommand) Help() string {
	return `Add this to the shell's start-up file:

	eval "$(origin-mcp completion)"`
}

// Each script has the shell run this program with the unfinished command in
// COMP_LINE, as bash's complete -C does, and offer the lines that it prints.
const (
	bashScript = "complete -o default -C origin-mcp origin-mcp\n"
	zshScript  = "autoload -U +X bashcompinit && bashcompinit\n" + bashScript
	fishScript = `complete -c origin-mcp -f -a '(env COMP_LINE=(commandline -cp) origin-mcp)'` + "\n"
)

var scripts = map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}

func (c *completionCommand) Run(system System) error {
	shell := cmp.Or(c.Shell, filepath.Base(os.Getenv("SHELL")))
	if scripts[shell] == "" {
		return usageError{fmt.Errorf("cannot complete in the shell %q: name bash, zsh or fish", shell)}
	}
	_, err := fmt.Fprint(system.Stdout, scripts[shell])
	return err
}

// complete returns what the last word of line may become. bash gives args, the
// second of which is the part of that word that it will replace.
func complete(app *kong.Node, line string, args []string) []string {
	words := strings.Fields(line + "|") // The mark keeps a word that is not yet begun.
	if len(words) < 2 {
		return nil
	}
	last := strings.TrimSuffix(words[len(words)-1], "|")

	node, position := app, 0
	var open *kong.Value // The flag that awaits its value.
	for _, word := range words[1 : len(words)-1] {
		command := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word })
		switch {
		case open != nil:
			open = nil
		case strings.HasPrefix(word, "-"):
			open = flagWithValue(node, word)
		case command >= 0:
			node = node.Children[command]
		default:
			position++
		}
	}

	var choices []string
	switch flag, value, joined := strings.Cut(last, "="); {
	case open != nil:
		choices = values(open, last)
	case joined:
		for _, choice := range values(flagWithValue(node, flag), value) {
			choices = append(choices, flag+"="+choice)
		}
	case strings.HasPrefix(last, "-"):
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			choices = append(choices, "--"+flag.Name)
		}
	case position < len(node.Positional):
		choices = values(node.Positional[position], last)
	default:
		for _, command := range node.Children {
			choices = append(choices, command.Name)
		}
	}
	choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, last) })
	if len(args) > 1 && strings.HasSuffix(last, args[1]) {
		for i := range choices {
			choices[i] = choices[i][len(last)-len(args[1]):]
		}
	}
	return choices
}

func flagWithValue(node *kong.Node, word string) *kong.Value {
	for _, flag := range node.Flags {
		if word == "--"+flag.Name && !flag.IsBool() {
			return flag.Value
		}
	}
	return nil
}

// values returns what may follow the items that a list has already.
func values(value *kong.Value, typed string) (choices []string) {
	if value == nil {
		return nil
	}
	items := typed[:strings.LastIndex(typed, ",")+1]
	for _, choice := range predict(value, typed) {
		choices = append(choices, items+choice)
	}
	return choices
}

func predict(value *kong.Value, typed string) []string {
	switch kind := value.Tag.Get("predictor"); kind {
	case "file":
		files, _ := filepath.Glob(typed + "*") // A bad pattern matches nothing.
		return files
	case "shell":
		return []string{"bash", "zsh", "fish"}
	case "client":
		return clientconfig.Names()
	case "tool", "toolset":
		s, err := server.New(server.Defaults())
		if err != nil {
			return nil
		} else if kind == "tool" {
			return s.Catalog.ToolNames()
		}
		return s.Catalog.ToolsetNames()
	}
	return strings.FieldsFunc(value.Enum, func(r rune) bool { return r == ',' })
}

// unfinishedLine returns the command up to the cursor, if a shell asks for its endings.
func unfinishedLine() (line string, asked bool) {
	typed := []rune(os.Getenv("COMP_LINE"))
	cursor := len(typed)
	_, _ = fmt.Sscan(os.Getenv("COMP_POINT"), &cursor) // fish gives none.
	return string(typed[:min(max(cursor, 0), len(typed))]), len(typed) > 0
}
