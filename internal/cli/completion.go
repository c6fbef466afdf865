package cli

import (
	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"origin-mcp/internal/cli/clientconfig"
	"origin-mcp/internal/server"
	"origin-mcp/internal/tool/catalog"
)

type completionCommand struct{}

func (*completionCommand) Help() string {
	return `The shell is the one that SHELL names. Add this to its start-up file:

	eval "$(origin-mcp completion)"`
}

func (*completionCommand) Run(command *kong.Context) error {
	return new(kongplete.InstallCompletions).BeforeApply(command)
}

// predictors complete the values whose tags name them.
var predictors = map[string]complete.Predictor{
	"file":    complete.PredictFiles("*"),
	"client":  complete.PredictSet(clientconfig.Names()...),
	"tool":    fromCatalog((*catalog.Catalog).ToolNames),
	"toolset": fromCatalog((*catalog.Catalog).ToolsetNames),
}

func fromCatalog(names func(*catalog.Catalog) []string) complete.PredictFunc {
	return func(complete.Args) []string {
		s, err := server.New(server.Defaults())
		if err != nil {
			return nil
		}
		return names(s.Catalog)
	}
}
