// Package manifest reads tools.yaml into values that remember where they were
// written. It checks form only; package resolve checks meaning.
//
// The struct tags here are the format's one definition: they drive the reader,
// the schema for editors and the reference page.
package manifest

import "origin-mcp/gen/diag"

// A Manifest is the whole of tools.yaml.
type Manifest struct {
	diag.Pos   `json:"-"`
	Rename     Map[Text]    `json:"rename,omitzero" doc:"What callers call the spec's parameters, in every tool where the new name is free."`
	Aliases    Map[Text]    `json:"aliases,omitzero" doc:"Other names that every tool accepts for a parameter, without listing them."`
	Repository Repository   `json:"repository,omitzero" doc:"The spec's path parameters that name a repository, which --repos checks."`
	Params     Params       `json:"params,omitzero" doc:"Options for every tool's parameter of that name, unless it has a type. A tool's own options win."`
	Toolsets   Map[Text]    `json:"toolsets,omitzero" doc:"The opt-in toolsets, each with its description."`
	Safe       []Text       `json:"safe,omitzero" doc:"The POSTs that only read."`
	Barred     Map[Text]    `json:"barred,omitzero" doc:"Operations that no tool may reach, each with the reason."`
	Shapes     Map[Members] `json:"shapes,omitzero" doc:"Named lists of result members."`
	Calls      Map[Call]    `json:"calls,omitzero" doc:"Named requests that hooks may make."`
	Groups     Map[[]Text]  `json:"groups,omitzero" doc:"Named lists of calls, for uses and mayUse. Each is a Go interface, for code that several hooks share."`
	Tools      []Tool       `json:"tools" doc:"The tools, in listing order."`
}

// Repository lists the parameters that hold each half of a repository's name.
type Repository struct {
	Owner []Text `json:"owner,omitzero" doc:"Path parameters that hold a namespace."`
	Name  []Text `json:"name,omitzero" doc:"Path parameters that hold a repository's name."`
}

// A Call is one operation, with what goes in and what comes out.
type Call struct {
	diag.Pos  `json:"-"`
	Keys      Written `json:"-"`
	Operation Text    `json:"operation,omitzero" doc:"The operationId, with or without its service prefix. A hook needs none."`
	Params    Params  `json:"params,omitzero" doc:"The parameters to offer, besides those of the path and of paging. Default: all of the operation's."`
	Result    Shape   `json:"result,omitzero" doc:"A shape's name, or a list of members. Default: the whole reply."`
	Unscoped  Flag    `json:"unscoped,omitzero" doc:"Allows the request under --repos although it names no repository. Its result must hold none, or be filtered."`
}

// A View is a call that a tool serves, perhaps through a hook.
type View struct {
	Call
	Hook    Flag    `json:"hook,omitzero" doc:"Runs a Go method in place of the plain request. The method can still send that request."`
	Uses    []Text  `json:"uses,omitzero" doc:"Calls or groups that the hook makes, whose scopes count toward the tool's. git.fetch and git.push are calls too."`
	MayUse  []Text  `json:"mayUse,omitzero" doc:"Calls that the hook makes only sometimes. Their scopes do not count, and a refusal names them."`
	Example Example `json:"example,omitzero" doc:"A call that succeeds on the sandbox's demo data. The reference shows it, and the tests and the benchmark run it."`
}

// A Tool is one entry of the tools list.
type Tool struct {
	Name        Text `json:"name" doc:"A letter, then up to 63 letters, digits, underscores and hyphens."`
	Description Text `json:"description" doc:"What the tool is for, and when another fits better."`
	View
	Views       Map[View] `json:"views,omitzero" empty:"no" doc:"Operations to choose among with a view parameter, in place of operation. The first is the default."`
	Scopes      []Text    `json:"scopes,omitzero" doc:"The scopes that a caller needs. Default: those of the operations that every call needs."`
	Readonly    Flag      `json:"readonly,omitzero" doc:"The tool can reach no write, and is served in read-only mode. Default: true if that is so, unless destructive is true."`
	Destructive Flag      `json:"destructive,omitzero" doc:"The tool may destroy or overwrite something. Default: true unless readonly."`
	Confirm     Flag      `json:"confirm,omitzero" doc:"Clients should ask a person first. Default: as destructive."`
	OpenWorld   Flag      `json:"openWorld,omitzero" doc:"The tool reaches outside Origin. Default: false."`
	Image       Flag      `json:"image,omitzero" doc:"The hook may also return an image, so the tool has no outputSchema."`
	Toolset     OneOrMore `json:"toolset,omitzero" empty:"no" doc:"One of the toolsets, or several, which may include default. Default: default."`
	ExactlyOne  []Text    `json:"exactlyOne,omitzero" empty:"no" doc:"Parameters of which a call must give exactly one."`
	AtLeastOne  []Text    `json:"atLeastOne,omitzero" empty:"no" doc:"Parameters of which a call must give one or more. An empty text or list does not count."`
}

// ParamOptions say where an argument goes and what it may be.
type ParamOptions struct {
	Keys        Written   `json:"-"`
	To          Text      `json:"to,omitzero" doc:"The operation's parameter, or a dotted path into its body. Start with path., query. or body. if two share a name. Default: the parameter's own name."`
	Type        Text      `json:"type,omitzero" doc:"Makes a parameter that only the hook reads: string, integer, number, boolean or object, with [] for a list."`
	Fields      Params    `json:"fields,omitzero" empty:"no" doc:"The members of an object, or of a list's objects. Default: all that the spec gives it."`
	Description Text      `json:"description,omitzero" doc:"Default: the start of the spec's."`
	Required    Flag      `json:"required,omitzero" doc:"Default: as in the spec."`
	Default     Scalar    `json:"default,omitzero" doc:"The value when a caller gives none. For a member of an optional object, it makes every call send that object."`
	Value       Scalar    `json:"value,omitzero" doc:"A constant to send. Callers do not see the parameter."`
	Hidden      Flag      `json:"hidden,omitzero" doc:"The hook sets it. Callers do not see the parameter."`
	Enum        []Scalar  `json:"enum,omitzero" empty:"no" doc:"The allowed values, accepted in any letter case."`
	Map         Map[Text] `json:"map,omitzero" empty:"no" doc:"The allowed values, each with what is sent for it."`
	Min         Int       `json:"min,omitzero" doc:"The least integer."`
	Max         Int       `json:"max,omitzero" doc:"The greatest integer."`
	Clamp       Flag      `json:"clamp,omitzero" doc:"Lowers an integer above max instead of refusing it."`
	MinLength   Int       `json:"minLength,omitzero" doc:"The fewest characters."`
	MaxLength   Int       `json:"maxLength,omitzero" doc:"The most characters."`
	MaxBytes    Int       `json:"maxBytes,omitzero" doc:"The most bytes of UTF-8."`
	Pattern     Text      `json:"pattern,omitzero" doc:"A regular expression that the text must match."`
	MinItems    Int       `json:"minItems,omitzero" doc:"The fewest items in a list."`
	MaxItems    Int       `json:"maxItems,omitzero" doc:"The most items in a list."`
	Trim        Flag      `json:"trim,omitzero" doc:"Removes surrounding space."`
	TrimPrefix  Text      `json:"trimPrefix,omitzero" doc:"Removes this from the start, if it is there."`
	Prepend     Text      `json:"prepend,omitzero" doc:"Goes in front of the text as it is sent, even if none was given."`
	KeepEmpty   Flag      `json:"keepEmpty,omitzero" doc:"Gives the hook a pointer, so that it can tell empty from absent."`
	Implies     Map[Text] `json:"implies,omitzero" empty:"no" doc:"Values that other parameters take, unless given, when this one is given."`
	Repository  Text      `json:"repository,omitzero" doc:"owner or name: the parameter holds that half of a repository's name, though not in the path."`
}

// MemberOptions say where a result's member comes from and when it is written.
type MemberOptions struct {
	Keys        Written   `json:"-"`
	From        OneOrMore `json:"from,omitzero" empty:"no" doc:"A dotted path into the reply, or several, of which the one that is set counts. A path through a list gives a list, and . is the whole object. Default: the member's own name."`
	Shape       Shape     `json:"shape,omitzero" doc:"The members of an object, or of a list's objects. Default: all of them."`
	Type        Text      `json:"type,omitzero" doc:"Makes a member that the hook fills: string, integer, number, boolean or object, with [] for a list."`
	Write       Text      `json:"write,omitzero" doc:"always, nonEmpty, asSent (if Origin or the hook set it) or never (only the hook reads it). Default: nonEmpty for text, asSent for objects, else always."`
	Which       []Text    `json:"which,omitzero" empty:"no" doc:"The name of whichever of these members the reply has."`
	Present     Text      `json:"present,omitzero" doc:"Whether the reply has anything at this path."`
	Count       Text      `json:"count,omitzero" doc:"The length of the list at this path."`
	Equals      Text      `json:"equals,omitzero" doc:"Whether the text is this."`
	Map         Map[Text] `json:"map,omitzero" empty:"no" doc:"Replacements for values. Others pass unchanged."`
	Otherwise   Text      `json:"otherwise,omitzero" doc:"The replacement for values that map lacks."`
	TrimPrefix  Text      `json:"trimPrefix,omitzero" doc:"Removes this from the start, if it is there."`
	Limit       Int       `json:"limit,omitzero" doc:"The most items to keep. A cut sets the members truncated and note."`
	Rest        Text      `json:"rest,omitzero" doc:"The note after a cut: how to reach the rest."`
	OnlyAllowed Text      `json:"onlyAllowed,omitzero" doc:"Drops the items that --repos rules out, judged by this member, which holds owner/name or an owner."`
}
