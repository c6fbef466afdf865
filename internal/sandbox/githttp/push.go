package githttp

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const flush = "0000"

// push is a receive-pack request: see gitprotocol-pack(5).
type push struct {
	updates  []git.Update
	pack     *io.SectionReader
	sideband bool
}

var errMalformed = status.Invalid("body", "is not a git push")

func readPush(body *io.SectionReader) (p push, err error) {
	offset := int64(len(flush))
	for {
		line, err := readPacket(body)
		if err != nil {
			return p, errMalformed
		}
		if line == "" {
			p.pack = io.NewSectionReader(body, offset, body.Size()-offset)
			return p, nil
		}
		offset += int64(len(packet(line)))
		command, capabilities, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		p.sideband = p.sideband || slices.Contains(strings.Fields(capabilities), "side-band-64k")
		switch f := strings.Split(command, " "); {
		case f[0] == "shallow":
		case len(f) == 3 && git.IsFullSHA(f[0]) && git.IsFullSHA(f[1]):
			p.updates = append(p.updates, git.Update{Old: unlessZero(f[0]), New: unlessZero(f[1]), Ref: f[2]})
		default:
			return p, errMalformed
		}
	}
}

func unlessZero(sha string) string {
	if strings.Trim(sha, "0") == "" {
		return ""
	}
	return strings.ToLower(sha)
}

// readPacket returns a pkt-line's payload, or "" for a flush.
func readPacket(r io.Reader) (string, error) {
	header := make([]byte, len(flush))
	if _, err := io.ReadFull(r, header); err != nil || string(header) == flush {
		return "", err
	}
	size, err := strconv.ParseUint(string(header), 16, 16)
	if err != nil || int(size) <= len(header) {
		return "", errMalformed
	}
	payload := make([]byte, int(size)-len(header))
	_, err = io.ReadFull(r, payload)
	return string(payload), err
}

func packet(payload string) string { return fmt.Sprintf("%04x%s", len(flush)+len(payload), payload) }

// check refuses the whole push if the forge forbids any part of it.
func (p push) check(repo *forge.Repo, c *forge.Caller) error {
	return repo.Git.Preview(p.pack, func(objects *git.Repo) error {
		for _, u := range p.updates {
			if present, _ := repo.Git.Ref(u.Ref); present.Object.SHA != u.Old {
				return status.Aborted.Errorf("%s has moved: fetch first", u.Ref)
			}
			if err := repo.CheckPush(c, objects, u); err != nil {
				return err
			}
		}
		return nil
	})
}

// refuse reports every ref as rejected, which git shows with the reason.
func (p push) refuse(w http.ResponseWriter, reason error) {
	report := []string{packet("unpack ok\n")}
	for _, u := range p.updates {
		report = append(report, packet(fmt.Sprintf("ng %s %.500s\n", u.Ref, strings.ReplaceAll(reason.Error(), "\n", " "))))
	}
	report = append(report, flush)
	if p.sideband {
		report = append(forge.Map(report, func(data string) string { return packet("\x01" + data) }), flush)
	}
	w.Header().Set("Content-Type", "application/x-git-receive-pack-result")
	_, _ = io.WriteString(w, strings.Join(report, "")) // the client may have left
}
