package hooks

import (
	"context"
	"errors"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

const maxNamespacePages = 10

// CreateRepository finds the caller's personal namespace if no owner is given.
func (*Hooks) CreateRepository(ctx context.Context, origin tools.CreateRepositoryCalls, args *tools.CreateRepositoryArgs) (*tools.Repository, error) {
	if args.Owner == "" {
		var err error
		if args.Owner, err = personalNamespace(ctx, origin); err != nil {
			return nil, err
		}
	}
	return origin.Send(ctx, args)
}

func personalNamespace(ctx context.Context, origin tools.ListNamespacesCaller) (string, error) {
	namespaces, complete, err := origin.ListNamespacesPages(ctx, &tools.ListNamespacesRequest{}).All(maxNamespacePages)
	if fault.Is(err, fault.PermissionDenied) {
		return "", fault.Prefix(err, "give owner, since your namespaces cannot be listed")
	}
	if err != nil {
		return "", err
	}

	var personal, choices []string
	for _, namespace := range namespaces {
		if namespace.ViewerCanCreateRepositories {
			choices = append(choices, namespace.Slug)
			if namespace.Type == "user" {
				personal = append(personal, namespace.Slug)
			}
		}
	}
	switch {
	case len(personal) == 1 && complete:
		return personal[0], nil
	case len(choices) == 0:
		return "", fault.New(fault.InvalidArgument, "give owner: no namespace was found in which you may create repositories, "+
			"and finding one takes the scope namespace:repositories:read")
	}
	return "", fault.New(fault.InvalidArgument, "give owner, since you do not have exactly one personal namespace to create it in; the choices are %s",
		strings.Join(choices, ", "))
}

// SyncMirror reports a sync that outlasts the wait as pending.
func (*Hooks) SyncMirror(ctx context.Context, origin tools.SyncMirrorCalls, args *tools.SyncMirrorArgs) (*tools.SyncMirrorResult, error) {
	reply, err := origin.SyncMirror(ctx, &tools.SyncMirrorRequest{Owner: args.Owner, Name: args.Name, Ref: args.Ref, SHA: wire.NonZero(args.SHA)})
	failure, failed := errors.AsType[*fault.Failure](err)
	switch {
	case failed && failure.MayHaveApplied && errors.Is(ctx.Err(), context.DeadlineExceeded):
		// Origin may wait longer than we can, and the sync goes on without us.
	case err != nil:
		return nil, err
	case reply.Synced:
		return &tools.SyncMirrorResult{Status: "completed"}, nil
	}
	return &tools.SyncMirrorResult{Status: "pending"}, nil
}
