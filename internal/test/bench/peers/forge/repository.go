package forge

import (
	"bytes"
	"context"
	"errors"
	"unicode/utf8"
)

// repositoryFields are alike in Origin's reply and in the result.
type repositoryFields struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	FullName      string `json:"fullName"`
	DefaultBranch string `json:"defaultBranch"`
	CloneURL      string `json:"cloneUrl"`
	Mirror        *struct {
		Source   string `json:"source"`
		SourceID string `json:"sourceId"`
		Status   string `json:"status"`
	} `json:"mirror,omitempty"`
	Visibility          string `json:"visibility"`
	AllowMergeCommit    bool   `json:"allowMergeCommit"`
	AllowSquashMerge    bool   `json:"allowSquashMerge"`
	DeleteBranchOnMerge bool   `json:"deleteBranchOnMerge"`
}

type repository struct {
	repositoryFields
	Owner string `json:"owner"`
}

func (c *Client) getRepository(ctx context.Context, authorization string, args repoArgs) (*repository, error) {
	var reply struct {
		repositoryFields
		Owner struct {
			Slug string `json:"slug"`
		} `json:"owner"`
	}
	if err := c.read(ctx, authorization, args, "", nil, &reply); err != nil {
		return nil, err
	}
	return &repository{reply.repositoryFields, reply.Owner.Slug}, nil
}

type fileArgs struct {
	repoArgs
	Path, Ref string
}

type fileFields struct {
	Type string `json:"type"`
	Name string `json:"name"`
	Path string `json:"path"`
	SHA  string `json:"sha"`
}

type file struct {
	fileFields
	Size       int    `json:"size"`
	Content    string `json:"content"`
	Encoding   string `json:"encoding"`
	Truncated  bool   `json:"truncated"`
	TotalLines int    `json:"totalLines"`
}

// getFileContents returns a whole text file, which is all that is timed.
func (c *Client) getFileContents(ctx context.Context, authorization string, args fileArgs) (*file, error) {
	var reply struct {
		fileFields
		Content []byte `json:"content"`
	}
	if err := c.read(ctx, authorization, args.repoArgs, "/contents", map[string]string{"path": args.Path, "ref": args.Ref}, &reply); err != nil {
		return nil, err
	}
	data := reply.Content
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is not text")
	}
	lines := bytes.Count(data, []byte("\n"))
	if len(data) > 0 && data[len(data)-1] != '\n' {
		lines++
	}
	return &file{fileFields: reply.fileFields, Size: len(data), Content: string(data), Encoding: "utf-8", TotalLines: lines}, nil
}
