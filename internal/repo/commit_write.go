package repo

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
)

// ModeNames has Origin's names for the modes that a commit can give.
var ModeNames = map[edit.Mode]string{edit.Regular: "file", edit.Executable: "executable", edit.Symlink: "symlink"}

// undoPatience bounds the removal of a branch whose commit has failed.
const undoPatience = 5 * time.Second

// Commit writes a draft that has a parent. Origin refuses it if the branch has moved since.
func (r Repo) Commit(ctx context.Context, origin tools.CommittingCalls, draft *Draft, message string, author tool.Identity) (*tools.CreateCommitReply, error) {
	request := &tools.CreateCommitRequest{
		Owner: r.Owner, Name: r.Name, Message: message, Author: tools.CommitSignatureInput{Name: author.Name, Email: author.Email},
		// In full, so that Origin cannot read it as another branch than was checked.
		TargetBranch: BranchPrefix + draft.Branch, ExpectedHeadSHA: draft.Parent,
	}
	for _, write := range draft.Writes() {
		request.Files = append(request.Files, fileChange(write))
	}
	if !draft.NewBranch {
		return origin.CreateCommit(ctx, request)
	}

	if _, err := origin.CreateRef(ctx, &tools.CreateRefRequest{Owner: r.Owner, Name: r.Name, Ref: request.TargetBranch, SHA: draft.Parent}); err != nil {
		return nil, fault.Prefix(err, "nothing was committed, since creating the branch failed")
	}
	made, err := origin.CreateCommit(ctx, request)
	if failure, ok := errors.AsType[*fault.Failure](err); ok && !failure.MayHaveApplied {
		if r.removeBranch(ctx, origin, draft) {
			failure.Message += ". The new branch has been removed again"
		} else {
			failure.Message += fmt.Sprintf(". The new branch %s remains, without this commit", draft.Branch)
		}
	}
	return made, err
}

// removeBranch deletes a draft's new branch, unless someone has committed to it.
func (r Repo) removeBranch(ctx context.Context, origin tools.CommittingCalls, draft *Draft) (removed bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoPatience)
	defer cancel()
	if head, _, err := r.head(ctx, origin, draft.Branch); err != nil || head != draft.Parent {
		return false
	}
	_, err := origin.DeleteRef(ctx, &tools.DeleteRefRequest{Owner: r.Owner, Name: r.Name, Ref: "heads/" + draft.Branch})
	return err == nil
}

func fileChange(write edit.Write) tools.CommitFileChangeInput {
	if write.Mode == 0 {
		return tools.CommitFileChangeInput{Path: write.Path, Delete: new(true)}
	}
	change := tools.CommitFileChangeInput{Path: write.Path, Content: &write.Content}
	if write.Mode != edit.Regular {
		change.Mode = new(ModeNames[write.Mode])
	}
	if !IsText(write.Content) {
		change.Content, change.Encoding = new(base64.StdEncoding.EncodeToString([]byte(write.Content))), new(EncodingBase64)
	}
	return change
}
