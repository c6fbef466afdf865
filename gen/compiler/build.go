package compiler

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"origin-mcp/gen/emit"
)

// Build runs `go build` with the arguments in root, as if [Write] had put the
// files there. It changes nothing under root.
func Build(ctx context.Context, root string, files emit.Files, arguments ...string) error {
	root, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	// The go command knows the folder by its real path.
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return err
	}
	stale, err := staleFiles(root, files)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "origin-mcp-build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	replace := map[string]string{}
	for _, path := range stale {
		replace[path] = ""
	}
	for name, content := range files {
		standIn := filepath.Join(dir, strconv.Itoa(len(replace))+"_"+filepath.Base(name))
		replace[filepath.Join(root, filepath.FromSlash(name))] = standIn
		if err := os.WriteFile(standIn, content, 0o600); err != nil {
			return err
		}
	}
	overlay := filepath.Join(dir, "overlay.json")
	data, _ := json.Marshal(map[string]map[string]string{"Replace": replace}) // Strings always encode.
	if err := os.WriteFile(overlay, data, 0o600); err != nil {
		return err
	}

	build := exec.CommandContext(ctx, "go", append([]string{"build", "-overlay", overlay}, arguments...)...)
	build.Dir = root
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, bytes.TrimSpace(output))
	}
	return nil
}
