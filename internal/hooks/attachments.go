package hooks

import (
	"context"
	"slices"
	"strings"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/hooks/attachment"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
)

const maxMentionPages = 20

// GetPullRequestAttachment fetches an upload that the pull request links to.
func (h *Hooks) GetPullRequestAttachment(ctx context.Context, origin tools.GetPullRequestAttachmentCalls, args *tools.GetPullRequestAttachmentArgs) (*tools.GetPullRequestAttachmentResult, *tool.Image, error) {
	if err := h.attachments.Check(args.URL); err != nil {
		return nil, nil, err
	}
	if err := findMention(ctx, origin, args); err != nil {
		return nil, nil, err
	}
	file, err := h.attachments.Fetch(ctx, args.URL)
	if err != nil {
		return nil, nil, err
	}

	result := &tools.GetPullRequestAttachmentResult{URL: args.URL, Kind: "image", Delivery: "inline", ContentType: file.ContentType, ByteLength: file.Size}
	switch {
	case file.Data != nil:
		return result, &tool.Image{MIMEType: file.ContentType, Data: file.Data}, nil
	case file.Viewable || file.Size > attachment.MaxImage && strings.HasPrefix(file.ContentType, "image/"):
		result.Reason = "too_large"
	case strings.HasPrefix(file.ContentType, "video/"):
		result.Kind, result.Reason = "video", "video"
	default:
		result.Kind, result.Reason = "file", "not_an_image"
	}
	result.Delivery, result.FetchURL = "url", file.URL.String()
	if expiry, signed := attachment.Expiry(file.URL); signed {
		result.ExpiresAt = expiry.Format(time.RFC3339)
	}
	return result, nil, nil
}

// findMention refuses an address that the pull request does not hold, so that
// the tool cannot be pointed at whatever a caller likes.
func findMention(ctx context.Context, origin tools.GetPullRequestAttachmentCalls, args *tools.GetPullRequestAttachmentArgs) error {
	description, err := origin.GetDescription(ctx, &tools.GetDescriptionRequest{Owner: args.Owner, Name: args.Name, Number: args.Number})
	if err != nil || attachment.Mentions(description.Body, args.URL) {
		return err
	}
	var (
		p                   = pull{repo.Of(args), args.Number}
		inReview, inComment mention
	)
	err = fanout.Together(
		func() error {
			return lookFor(&inReview, p.reviews(ctx, origin), func(r tools.Review) bool { return attachment.Mentions(r.Body, args.URL) })
		},
		func() error {
			return lookFor(&inComment, p.comments(ctx, origin), func(c tools.Comment) bool { return attachment.Mentions(c.Body, args.URL) })
		},
	)
	switch {
	case inReview.found || inComment.found:
		return nil
	case err != nil:
		return err
	case inReview.unread != "" || inComment.unread != "":
		return fault.New(fault.InvalidArgument, "url is not in the description of #%d, or its first %d reviews and comments, which is as far as this looks",
			args.Number, maxMentionPages*fanout.FullPage)
	}
	return fault.New(fault.InvalidArgument, "url does not occur in the description, reviews or comments of #%d", args.Number)
}

// A mention is the outcome of a search through one list.
type mention struct {
	found bool
	// unread is the token of the pages that the search did not reach.
	unread string
}

func lookFor[Page, Item any](m *mention, list fanout.Pager[Page, Item], mentions func(Item) bool) (err error) {
	m.unread, err = list.Walk(maxMentionPages, func(_ *Page, items []Item) bool {
		m.found = slices.ContainsFunc(items, mentions)
		return !m.found
	})
	return err
}
